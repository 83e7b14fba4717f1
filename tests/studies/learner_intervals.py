"""How often `coef_interval(0.95)` covers, on simulated bags (docs/learner.md)."""

import argparse
import warnings

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from llpverify import LLPClassifier

# Bags, rows a bag, how far the bags' means differ, and the scale of their effects.
CASES = {
    "random bags of 2": (1000, 2, 0, 0),
    "random bags of 10": (400, 10, 0, 0),
    "random bags of 50": (300, 50, 0, 0),
    "groups without effects": (400, 10, 0.5, 0),
    "groups with effects": (200, 20, 0.5, 0.4),
    "few large groups with effects": (40, 200, 0.5, 0.3),
}
D = 4


def covers(rng, m, q, between, effect):
    """Half of the effects' variance goes with the bags' means. Then the truth is a supervised fit."""
    ids, weights = np.arange(m * q) // q, rng.standard_normal(D) / D**0.5
    means = between * rng.standard_normal((m, D))
    X = means[ids] + rng.standard_normal((m * q, D))
    context = means @ rng.standard_normal(D) / (between * D**0.5) if effect else 0
    effects = effect * (rng.standard_normal(m) + context) / 2**0.5
    labels = rng.random(m * q) < expit(X @ weights - 0.5 + effects[ids])
    if effect:
        weights = LogisticRegression(C=1e7).fit(X, labels).coef_[0]
    model = LLPClassifier().fit(X, np.bincount(ids, labels)[ids] / q, bags=ids)
    low, high = model.coef_interval(0.95).T
    return np.mean((low <= weights) & (weights <= high))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for number, (name, case) in enumerate(CASES.items()):
        seeds = ([arguments.seed, number, r] for r in range(2 if arguments.smoke else arguments.repeats))
        shares = [covers(np.random.default_rng(seed), *case) for seed in seeds]
        error = np.std(shares, ddof=1) / len(shares) ** 0.5
        print(f"| {name} | {np.mean(shares):.1%} ± {error:.1%} |", flush=True)
