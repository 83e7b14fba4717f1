"""How often the learner is confident, and how often confidently wrong (docs/evidence.md)."""

import argparse
from collections import Counter

import numpy as np

from llpverify.algorithms.likelihood import learn_likelihood
from llpverify.problems import Bags, fixed_count_bags, iid_bags, mixed_count_bags, random_problem
from llpverify.scoring import exact_error

WRONG = 0.25
STATUSES = ("determined", "assumed", "up_to_flip", "undetermined")


def noise(counts, grouped=0.0):
    """Counts that have nothing to do with the rows. ``grouped`` makes a bag's rows alike."""

    def draw(rng):
        m, d, q = rng.choice([20, 60, 300]), rng.choice([1, 3, 10]), rng.choice([2, 10, 40])
        rows = rng.standard_normal((m, q, d)) + grouped * rng.standard_normal((m, 1, d))
        return Bags.from_array(rows, counts(m, q, rng)), None

    return draw


def gaussian(d, sample):
    def draw(rng):
        problem = random_problem("general", d, rng, offset=True)
        drawn = sample(problem, rng)
        return Bags.from_array(drawn.rows, drawn.counts), problem

    return draw


def fixed(d, m, q, k):
    return gaussian(d, lambda problem, rng: fixed_count_bags(problem, m, q, k, rng))


def nearly_balanced(share):
    weights = np.bincount([5, 6], [1 - share, share], minlength=11)
    return gaussian(10, lambda problem, rng: mixed_count_bags(problem, 500, 10, weights, rng))


def miscounted(rng):
    """Balanced bags, of which three report one positive too many."""
    bags, problem = fixed(10, 500, 10, 5)(rng)
    bags.counts[:3] += 1
    return bags, problem


def one_of_each_kind(rng):
    """One row of each of four kinds, and one positive row: any kind might be the positive one."""
    rows = np.eye(4)[np.tile(np.arange(4), (200, 1))] @ rng.standard_normal((4, 5))
    return Bags.from_array(rows + 0.1 * rng.standard_normal(rows.shape), 1), None


CASES = {
    "noise, equal counts": noise(lambda m, q, rng: rng.integers(1, q)),
    "noise, binomial counts": noise(lambda m, q, rng: rng.binomial(q, 0.3, m)),
    "noise, skewed counts, grouped rows": noise(
        lambda m, q, rng: rng.binomial(q, rng.beta(0.5, 2, m)), grouped=1
    ),
    "noise, one-label bags, grouped rows": noise(
        lambda m, q, rng: q * (np.arange(m) % 3 == 0), grouped=1
    ),
    "one row of each kind in every bag": one_of_each_kind,
    "(10, 8), m = d = 20": fixed(20, 20, 10, 8),
    "(10, 8), m = 2d = 40": fixed(20, 40, 10, 8),
    "(10, 8), m = 3d = 60": fixed(20, 60, 10, 8),
    "(10, 8), m = 5d = 100": fixed(20, 100, 10, 8),
    "(3, 1), m = 3d = 60": fixed(20, 60, 3, 1),
    "(50, 35), m = 4d = 40": fixed(10, 40, 50, 35),
    "i.i.d. bags of 50, m = 2d = 40": gaussian(20, lambda p, rng: iid_bags(p, 40, 50, rng)),
    "(10, 5), m = 500": fixed(10, 500, 10, 5),
    "(10, 5), but 0.4% are (10, 6)": nearly_balanced(0.004),
    "(10, 5), but 3 are miscounted": miscounted,
    "(10, 5), but 10% are (10, 6)": nearly_balanced(0.1),
    "(50, 24), m = 5d = 50": fixed(10, 50, 50, 24),
    "(200, 99), m = 100": fixed(10, 100, 200, 99),
}


def study(repeats, seed):
    print("| bags |", " | ".join(STATUSES), "| confident and wrong |")
    for number, (name, draw) in enumerate(CASES.items()):
        statuses, wrong = Counter(), 0
        for repeat in range(repeats):
            rng = np.random.default_rng([seed, number, repeat])
            bags, problem = draw(rng)
            halfspace, diagnosis = learn_likelihood(bags, rng)
            statuses[diagnosis.status] += 1
            if diagnosis.status != "undetermined":
                flip = diagnosis.status == "up_to_flip"
                wrong += not problem or exact_error(problem, halfspace, up_to_flip=flip) > WRONG
        print("|", name, *(f"| {statuses[each]}" for each in STATUSES), f"| {wrong} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    study(1 if arguments.smoke else arguments.repeats, arguments.seed)
