"""Count how many of twenty everyday slips `verify --range ordinary` catches.

The slips were written from the paper's algorithms and the manual's table of functions alone, by a
model that had not read the claims. No claim is tuned on them: keep it so.

    python tests/studies/slips.py [--smoke] [NAME...]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import linalg, stats

from llpverify.engine import search
from llpverify.workers.loading import load_module

SLIPS = {}
build = SLIPS.get


def slip(function):
    def register(code):
        SLIPS[code.__name__] = {function: code}
        return code

    return register


# Correct pieces, of which each slip spoils one.


def unit(vector):
    return vector / np.linalg.norm(vector)


def covariances(bags):
    m, q, d = bags.shape
    within = (bags - bags.mean(axis=1, keepdims=True)).reshape(-1, d)
    total = np.atleast_2d(np.cov(bags.reshape(-1, d), rowvar=False))
    return total, 2 * within.T @ within / (m * (q - 1))


def direction(bags):
    sigma_b, sigma_d = covariances(bags)
    return unit(linalg.eigh(sigma_d, sigma_b)[1][:, -1])


def inverse_root(matrix):
    values, vectors = np.linalg.eigh(matrix)
    return vectors / np.sqrt(values) @ vectors.T


def bag_error(bags, k, normal, offset=0.0):
    return np.mean((bags @ normal + offset > 0).sum(axis=1) != k)


def signed(bags, k, normal):
    return min((unit(normal), -unit(normal)), key=lambda r: bag_error(bags, k, r))


def best_cut(projections, k):
    ordered = np.sort(projections, axis=1)
    low, high = np.sort(ordered[:, -k - 1]), np.sort(ordered[:, -k])
    satisfied = np.arange(1, len(low) + 1) - np.searchsorted(high, low, side="right")
    return low[np.argmax(satisfied)]


def with_offset(bags, k, normal, cut=best_cut):
    options = [(r, -cut(bags @ r, k)) for r in (unit(normal), -unit(normal))]
    return min(options, key=lambda option: bag_error(bags, k, *option))


def ordered_bags(mean, cov, normal, ell, m, q, k, rng):
    root = np.linalg.cholesky(cov)
    axis = unit(root.T @ normal)
    rows = rng.standard_normal((m, q, len(mean)))
    along = np.hstack(
        [
            stats.truncnorm.rvs(ell, np.inf, size=(m, k), random_state=rng),
            stats.truncnorm.rvs(-np.inf, ell, size=(m, q - k), random_state=rng),
        ]
    )
    return mean + (rows + (along - rows @ axis)[..., None] * axis) @ root.T


def threshold(mean, cov, normal, offset):
    return -(normal @ mean + offset) / np.sqrt(normal @ cov @ normal)


def shuffled(bags, rng):
    order = rng.random(bags.shape[:2]).argsort(axis=1)
    return np.take_along_axis(bags, order[..., None], axis=1)


# Samplers


@slip("sample_bags")
def cholesky_transposed(mean, cov, normal, offset, m, q, k, rng):
    root = np.linalg.cholesky(cov)
    wrong = root.T @ root  # The covariance of z @ root, where z @ root.T was meant.
    ell = threshold(mean, wrong, normal, offset)
    return shuffled(ordered_bags(mean, wrong, normal, ell, m, q, k, rng), rng)


@slip("sample_bags")
def one_shuffle_for_all_bags(mean, cov, normal, offset, m, q, k, rng):
    bags = ordered_bags(mean, cov, normal, threshold(mean, cov, normal, offset), m, q, k, rng)
    rng.shuffle(bags, axis=1)
    return bags


@slip("sample_bags")
def rows_reused_from_a_pool(mean, cov, normal, offset, m, q, k, rng):
    ell = threshold(mean, cov, normal, offset)
    pool = ordered_bags(mean, cov, normal, ell, 10_000, 2, 1, rng)
    side = np.arange(q) >= k
    return shuffled(pool[rng.integers(len(pool), size=(m, q)), side.astype(int)], rng)


@slip("sample_bags")
def threshold_over_the_variance(mean, cov, normal, offset, m, q, k, rng):
    ell = -(normal @ mean + offset) / (normal @ cov @ normal)
    return shuffled(ordered_bags(mean, cov, normal, ell, m, q, k, rng), rng)


# Algorithm 1


@slip("estimate_moments")
def pair_with_replacement(bags, rng):
    m, q, _ = bags.shape
    row, first, second = (bags[np.arange(m), rng.integers(q, size=m)] for _ in range(3))
    pairs = first - second
    return row.mean(axis=0), np.atleast_2d(np.cov(row.T)), pairs.T @ pairs / m


@slip("estimate_moments")
def pairs_across_bags(bags, rng):
    rows = bags.reshape(-1, bags.shape[2])
    pairs = np.diff(rows, axis=0)
    return rows.mean(axis=0), covariances(bags)[0], pairs.T @ pairs / len(pairs)


@slip("estimate_moments")
def diagonal_jitter_left_in(bags, rng):
    sigma_b, sigma_d = covariances(bags)
    jitter = 0.05 * np.eye(bags.shape[2])
    return bags.mean(axis=(0, 1)), sigma_b + jitter, sigma_d + jitter


# Algorithm 2


@slip("learn_centered")
def eigh_of_an_asymmetric_matrix(bags, k, rng):
    sigma_b, sigma_d = covariances(bags)
    return signed(bags, k, np.linalg.eigh(np.linalg.solve(sigma_b, sigma_d))[1][:, -1])


@slip("learn_centered")
def left_in_whitened_coordinates(bags, k, rng):
    sigma_b, sigma_d = covariances(bags)
    whiten = inverse_root(sigma_b)
    return signed(bags, k, np.linalg.eigh(whiten @ sigma_d @ whiten)[1][:, -1])


@slip("learn_centered")
def fixed_shrinkage(bags, k, rng):
    sigma_b, sigma_d = covariances(bags)
    target = np.trace(sigma_b) / len(sigma_b) * np.eye(len(sigma_b))
    return signed(bags, k, linalg.eigh(sigma_d, 0.99 * sigma_b + 0.01 * target)[1][:, -1])


@slip("learn_centered")
def majority_by_floor_division(bags, k, rng):
    normal = direction(bags)
    towards_mean = normal * np.sign(normal @ bags.mean(axis=(0, 1)))
    return towards_mean if k >= bags.shape[1] // 2 else -towards_mean


@slip("learn_centered")
def whitening_cached_by_dimension(bags, k, rng, cache={}):  # noqa: B006
    sigma_b, sigma_d = covariances(bags)
    whiten = cache.setdefault(len(sigma_b), inverse_root(sigma_b))
    return signed(bags, k, whiten @ np.linalg.eigh(whiten @ sigma_d @ whiten)[1][:, -1])


# Algorithm 3


@slip("learn_mean")
def median_for_mean(bags, k, rng):
    return np.sign(2 * k - bags.shape[1]) * unit(np.median(bags, axis=(0, 1)))


@slip("learn_mean")
def moving_average_of_batches(bags, k, rng):
    mean = np.zeros(bags.shape[2])
    for start in range(0, len(bags), 256):
        mean = 0.9 * mean + 0.1 * bags[start : start + 256].mean(axis=(0, 1))
    return np.sign(2 * k - bags.shape[1]) * unit(mean)


@slip("learn_mean")
def outliers_clipped(bags, k, rng):
    return np.sign(2 * k - bags.shape[1]) * unit(np.clip(bags, -2, 2).mean(axis=(0, 1)))


# Algorithm 4


@slip("learn_general")
def median_of_the_kth_projections(bags, k, rng):
    return with_offset(bags, k, direction(bags), lambda p, k: np.median(np.sort(p)[:, -k]))


@slip("learn_general")
def grid_of_100_offsets(bags, k, rng):
    def cut(projections, k):
        ordered = np.sort(projections, axis=1)
        low, high = ordered[:, -k - 1], ordered[:, -k]
        grid = np.linspace(projections.min(), projections.max(), 100)
        return max(grid, key=lambda t: np.count_nonzero((low <= t) & (t < high)))

    return with_offset(bags, k, direction(bags), cut)


@slip("learn_general")
def centring_not_undone(bags, k, rng):
    centred = bags - bags.mean(axis=(0, 1))
    return with_offset(centred, k, direction(centred))


@slip("learn_general")
def small_components_dropped(bags, k, rng):
    values, vectors = np.linalg.eigh(covariances(bags)[0])
    kept = vectors[:, np.cumsum(values) > 0.01 * values.sum()]  # 99% of the variance.
    return with_offset(bags, k, kept @ direction(bags @ kept))


# Formulas


@slip("eta")
def pi_outside_the_root(q, k):
    return (2 * k / q - 1) * np.sqrt(2) / np.pi


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(SLIPS))
    parser.add_argument("--smoke", action="store_true")
    options = parser.parse_args()
    planting = load_module(str(Path(__file__).parents[1] / "faults" / "planting.py"))
    search.SHRINKS = dict.fromkeys(search.SHRINKS, 0)
    names, caught = ["pi_outside_the_root"] if options.smoke else options.names, 0
    with TemporaryDirectory() as folder:
        for name in names:
            module = planting.variant(folder, "../studies/slips", name, SLIPS[name])
            found = planting.first_refuted(module, range="ordinary")
            caught += found is not None
            print(name, f"{found.id}: {found.counterexample.finding}" if found else "MISSED")
    print(f"{caught} of {len(names)} caught")


if __name__ == "__main__":
    main()
