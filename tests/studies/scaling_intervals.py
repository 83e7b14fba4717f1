"""How often the 95% intervals of ``scaling`` cover the truth, on learners whose truth is known.

Each learner is simulated: its error is drawn from a law that depends on the number of bags.
"""

import argparse
import sys
from contextlib import nullcontext

import numpy as np
from scipy import stats
from scipy.special import chdtri, expit, logit

from llpverify.experiments.axes import Point
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.sample_size import Goal, measure, slope
from llpverify.experiments.trials import TrialResult

EPSILON = 0.02


def smooth(degrees, power):
    """The error is (χ²/m)^power, rescaled."""
    return lambda x, delta, rng: (
        EPSILON * (rng.chisquare(degrees) / chdtri(degrees, delta) / x) ** power
    )


def all_or_nothing(chance_of_a_miss):
    """The learner finds the plane or it does not, as one with a local search may."""
    return lambda x, delta, rng: 0.45 if rng.random() < chance_of_a_miss(x, delta) else 0.004


LAWS = {
    "error falls as 1/√m": smooth(9, 0.5),
    "error falls as 1/m": smooth(40, 1),
    "heavy tail": smooth(1, 0.5),
    "steep cliff": all_or_nothing(lambda x, delta: expit(logit(delta) - 12 * np.log(x))),
    "gentle cliff": all_or_nothing(lambda x, delta: expit(logit(delta) - 3 * np.log(x))),
    "step": all_or_nothing(lambda x, delta: x < 1),
    "ledge, then a drop": all_or_nothing(lambda x, delta: 1 if x < 0.3 else 1.3 * delta * (x < 1)),
    "drop, then a ledge": all_or_nothing(lambda x, delta: 1 if x < 1 else 0.7 * delta * (x < 3)),
}
"""Functions of x, the bags over the bags needed. Each misses with chance δ or less from x = 1."""


class SimulatedRunner:
    """Stands in for a runner. A goal's seed is the index of its true number of bags."""

    def __init__(self, law, truths, delta, rng):
        self.results, self.truths = {}, truths
        self.error = lambda x: law(x, delta, rng)

    def start(self):
        return nullcontext(self)

    def run(self, trials, later):
        for trial in trials:
            if trial not in self.results:
                error = self.error(trial.source.m / self.truths[trial.seed])
                self.results[trial] = TrialResult({"error": error}, 1.0)


def simulate(law, count, delta=0.1, repeats=50, seed=0):
    """The true needs, a row (estimate, low, high) for each, and the trials that a search took."""
    rng = np.random.default_rng(seed)
    truths = np.rint(np.exp(rng.uniform(np.log(100), np.log(5000), count)))
    learner, cell = BUILT_IN["algorithm4"], Point().cell
    goals = [Goal(learner, cell, EPSILON, delta, repeats, 10**7, index) for index in range(count)]
    found, results = measure(goals, SimulatedRunner(law, truths, delta, rng))
    return truths, np.array([size.bags for size in found]), len(results) / count


def covers(intervals, truths):
    return (intervals[:, 1] <= truths) & (truths <= intervals[:, 2])


def slope_errors(truths, intervals):
    """The exponents of sets of four points, with their true needs divided out."""
    ratios = (intervals / truths[:, None]).reshape(-1, 4, 3)
    return np.array([slope(np.array([1.0, 2, 4, 8]), four) for four in ratios])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true", help="8 searches a law")
    parser.add_argument("--searches", type=int, default=1000, help="a multiple of 4")
    parser.add_argument("--delta", type=float, default=0.1)
    parser.add_argument("--repeats", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    count, is_short = 8 if given.smoke else given.searches, False
    sys.stdout.reconfigure(errors="replace")
    print(f"{'':22}  covers  high/low  trials  exponent covered")
    for name, law in LAWS.items():
        truths, intervals, trials = simulate(law, count, given.delta, given.repeats, given.seed)
        hits, width = covers(intervals, truths), np.median(intervals[:, 2] / intervals[:, 1])
        slopes = covers(slope_errors(truths, intervals), 0)
        print(f"{name:22}  {hits.mean():6.1%}  {width:8.2f}  {trials:6.0f}  {slopes.mean():6.1%}")
        is_short |= stats.binom.cdf(hits.sum(), count, 0.95) < 1e-3
    sys.exit(int(is_short))
