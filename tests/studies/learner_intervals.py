"""How often `coef_interval(0.95)` covers, on simulated bags (docs/evidence.md)."""

import argparse
import warnings

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from llpverify import LLPClassifier

# Bags, rows a bag, how far the bags' means differ, and the scales of three parts of their effects:
# one that is random, one that is linear in the bag's mean, and one that is a curve in it. Then, if
# they are not all of them and 0.9, the rows seen of each bag and the scale of the rows' log-odds.
CASES = {
    "random bags of 2": (1000, 2, 0, 0, 0, 0),
    "random bags of 10": (400, 10, 0, 0, 0, 0),
    "random bags of 50": (300, 50, 0, 0, 0, 0),
    "groups without effects": (400, 10, 0.5, 0, 0, 0),
    "groups with effects of the prior's usual sizes": (200, 20, 0.5, 0.3, 0.13, 0.27),
    "the same, few and large": (40, 200, 0.5, 0.3, 0.13, 0.27),
    "effects that are half linear in the bag's mean": (200, 20, 0.5, 0.3, 0.3, 0),
    "2 rows sampled from 100": (300, 100, 0.5, 0.3, 0, 0, 2),
    "5 rows sampled from 100": (300, 100, 0.5, 0.3, 0, 0, 5),
    "20 rows sampled from 100": (200, 100, 0.5, 0.3, 0, 0, 20),
    "2 rows sampled, slopes twice as steep": (300, 100, 0.5, 0, 0, 0, 2, 1.8),
    "5 rows sampled, slopes twice as steep": (300, 100, 0.5, 0, 0, 0, 5, 1.8),
}
D = 4


def covers(rng, m, q, between, own, linear, curved, n=None, scale=0.9):
    """The truth is the rows' weights or, if bags have effects, a fit to every row's label."""
    ids, weights = np.arange(m * q) // q, scale * rng.standard_normal(D) / D**0.5
    means = rng.standard_normal((m, D))
    X = between * means[ids] + rng.standard_normal((m * q, D))
    waves = np.cos(means @ rng.standard_normal((D, 16)) + rng.uniform(0, 2 * np.pi, 16))
    effects = own * rng.standard_normal(m) + linear * means @ rng.standard_normal(D) / D**0.5
    effects += curved * waves @ rng.standard_normal(16) / 8**0.5
    labels = rng.random(m * q) < expit(X @ weights - 0.5 + effects[ids])
    if own:
        weights = LogisticRegression(alpha=1e-7).fit(X, labels).coef_[0]
    seen, y = np.arange(m * q) % q < (n or q), np.bincount(ids, labels)[ids] / q
    model = LLPClassifier().fit(X[seen], y[seen], ids[seen], bag_size=n and np.full(m * n, q))
    low, high = model.coef_interval(0.95).T
    return np.mean((low <= weights) & (weights <= high))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--repeats", type=int, default=16)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for number, (name, case) in enumerate(CASES.items()):
        seeds = (
            [arguments.seed, number, r] for r in range(2 if arguments.smoke else arguments.repeats)
        )
        shares = [covers(np.random.default_rng(seed), *case) for seed in seeds]
        error = np.std(shares, ddof=1) / len(shares) ** 0.5
        print(f"| {name} | {np.mean(shares):.1%} ± {error:.1%} |", flush=True)
