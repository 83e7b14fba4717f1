"""The bags that `plan` gives LLPClassifier against those it needs: for docs/evidence.md.

Each setting gets runs at sizes spread around the plan, each on a new problem. A probit regression
of success on log m gives the size that succeeds with the asked confidence, and a bootstrap over
the runs gives its standard error. No setting here was used to fit the law's constants.
"""

import argparse

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtri

from llpverify.claims.beyond.planning import learner_errors
from theory import sharp

CONFIDENCE = 0.9

SETTINGS = [  # error, d, q, k (None for independent rows), positive rate
    (0.02, 50, 32, 3, 0.1),
    (0.01, 4, 3, 1, 0.5),
    (0.005, 8, 2, 1, 0.3),
    (0.01, 15, 6, 5, 0.5),
    (0.002, 6, 16, 4, 0.04),
    (0.005, 25, 12, 6, 0.7),
    (0.05, 7, 40, 28, 0.5),
    (0.05, 25, 16, 8, 0.5),
    (0.02, 12, 25, 5, 0.2),
    (0.1, 12, 3, 2, 0.4),
    (0.01, 4, 5, None, 0.5),
    (0.002, 15, 8, None, 0.05),
    (0.03, 25, 40, None, 0.4),
    (0.02, 7, 64, None, 0.15),
]


def need(sizes, met):
    """The size at which a probit curve in log m reaches the confidence."""
    x, sign = np.log(sizes), np.where(met, 1, -1)

    def loss(at):
        return -log_ndtr(sign * (ndtri(CONFIDENCE) + (x - at[0]) * np.exp(at[1]))).sum()

    return np.exp(minimize(loss, [x.mean(), 1], method="L-BFGS-B").x[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=150, help="fits for each setting")
    parser.add_argument("--smoke", action="store_true", help="one setting, and a few runs")
    given, rng = parser.parse_args(), np.random.default_rng(0)
    runs = 30 if given.smoke else given.runs
    print("error, d, q, k, positive rate: plan, measured need ± standard error, plan/need")
    for error, d, q, k, rate in SETTINGS[1:2] if given.smoke else SETTINGS:
        plan = sharp.plan(
            error, d, q, k, positive_rate=rate, algorithm="LLPClassifier", confidence=CONFIDENCE
        )
        sizes = np.round(plan.bags * np.geomspace(0.6, 1.5, runs)).astype(int)
        met = learner_errors(sizes, d, q, k, plan.ell, rng) <= error
        found = need(sizes, met)
        spread = np.std([need(sizes[i], met[i]) for i in rng.integers(runs, size=(40, runs))])
        print(
            f"{error}, {d}, {q}, {k}, {rate}: {plan.bags}, {found:.0f} ± {spread:.0f}, "
            f"{plan.bags / found:.2f}",
            flush=True,
        )
