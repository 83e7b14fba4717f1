"""What each number in the learner's `thresholds.py` is worth, on data that it was not chosen on.

Each line changes one number. The real sets need the extra `data`. WIDE_POWER matters only with more
features than bags, so it needs `--franco FOLDER`, as in learner_real.py.
"""

import argparse
import time
import warnings
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import learner_real
import numpy as np
import pandas as pd
from learner_accuracy import Case, geometric
from learner_diagnosis import CASES, WRONG
from scipy.special import expit

from llpverify import LLPClassifier
from llpverify.algorithms.likelihood import learn_likelihood, thresholds
from llpverify.scoring import exact_error

SEED = 2028
held_out = cache(lambda: [learner_real.fresh(*each) for each in learner_real.HELD_OUT])


def real():
    table = pd.DataFrame([learner_real.measure(*each) for each in held_out()])
    total = table.sum(numeric_only=True)
    share, covered = total.gain / total.supervised, total.covered / total.coefficients
    return (
        f"{share:.1%} of the gain, worst {table.gain.min():.3f}, {covered:.1%} covered, "
        f"score {total.score / total.coefficients:.2f}"
    )


def grid(m=1000, repeats=4):
    shapes = [(3, 1), (10, 8)] * repeats
    cases = [Case([SEED, r], "general", 10, q, k, m) for r, (q, k) in enumerate(shapes)]
    start, errors = time.process_time(), [case.learner() for case in cases]
    return f"error {geometric(errors):.3%}, {time.process_time() - start:.2f} CPU s"


def status(name):
    confident = wrong = 0
    for repeat in range(40):
        bags, problem = CASES[name](rng := np.random.default_rng([SEED, repeat]))
        halfspace, diagnosis = learn_likelihood(bags, rng)
        if diagnosis.status != "undetermined":
            confident += 1
            wrong += not problem or exact_error(problem, halfspace) > WRONG
    return f"{confident} of 40 confident, {wrong} wrongly"


def slope(seen=100, wild=False):
    """The true slope is 1. Sampled rows come without their bags' size."""
    rng, ids = np.random.default_rng(SEED), np.arange(20_000) // 100
    X = rng.standard_normal((20_000, 2)) + rng.standard_normal((200, 2))[ids]
    y = np.bincount(ids, rng.random(20_000) < expit(X @ [1, -0.5]))[ids] / 100
    X[0, 0], rows = 99999 if wild else X[0, 0], np.arange(20_000) % 100 < seen
    low, high = LLPClassifier().fit(X[rows], y[rows], ids[rows]).coef_interval()[0]
    return f"a slope of 1: {low:.2f} to {high:.2f}"


def franco():
    found = learner_real.franco(arguments.franco, "intermediate-small-equal-*")
    return f"accuracy {found.accuracy.iloc[0]:.3f}"


few = partial(grid, 40, 15)
ABLATIONS = {
    "WEAKEST": (1, grid),
    "SHARP": (1, few),
    "RACE_COST": (1, few),
    "PATIENCE": (0, few),
    "SETTLED": (0.4, grid),
    "SIGNAL": (0, partial(status, "noise, binomial counts")),
    "MOST_DOUBT": (0.49, partial(status, "(10, 8), m = 2d = 40")),
    "FAR": (np.inf, partial(slope, wild=True)),
    "LARGE_BAG": (1, partial(slope, seen=3)),
    "STAND_INS": (2, real),
    "SCALE_WIDTH": (2, real),
    "FEW_FEATURES": (0, real),
    "EFFECT": (3, real),
    "BEND": (0.1, real),
    "ROWS_OR_BAGS": (0, real),
    "WIDER": (1, real),
    "WIDE_POWER": (0, franco),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--franco", type=Path, metavar="FOLDER")
    parser.add_argument("--smoke", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    grid(50, 1)  # Loading the compiled code is no part of a timed fit.
    shipped = cache(lambda probe: probe())
    for name, (value, probe) in list(ABLATIONS.items())[: 1 if arguments.smoke else None]:
        if probe is not franco or arguments.franco:
            with patch.object(thresholds, name, value):
                changed = probe()
            print(f"| `{name}` | {value} | {shipped(probe)} | {changed} |", flush=True)
