"""Losses that depend on the code and a seed alone: error, sample complexity and power.

A change of random stream moves each by its sampling error. Each tolerance leaves at least three
standard errors of the ratio for that, and ``tests/studies/gate.py seeds`` measures them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .algorithms import PAPER
from .estimators import FAMILIES
from .support import Call, Case, feature, fit_arguments, grid, loss, positives, sample
from .verification import verifier

SEARCHES = {
    "algorithm3": {"delta": 0.5, "repeats": 100, "max_bags": 8000},
    "algorithm4": {"delta": 0.5, "repeats": 100, "max_bags": 8000},
    "llp": {"delta": 0.5, "repeats": 30, "max_bags": 500},
}
"""Each search ends at about ten times the bags needed, so that a broken learner fails quickly."""

AXES = {"error": [0.16, 0.06], "dim": [8, 32], "bag_size": [4, 16], "condition": [1, 100]}
SHAPES = {
    "LLPClassifier": (40, 300, 6, 10),
    "SpectralClassifier": (100, 1000, 3, 10),
    "MeanClassifier": (100, 1000, 3, 10),
    "RandomSearchClassifier": (200, 100, 3, 2),
    "SDPClassifier": (40, 30, 3, 3),
}
"""The data sets, m, q and d on which each estimator learns, and has an error that can double."""


class Seeded(Case):
    seed = 0

    def mean_error(
        self, learn: Callable[[Any], Any], sets: int, m: int, q: int, d: int, family: str
    ) -> float:
        """The mean exact error over so many data sets. ``learn`` takes the bags."""
        exact_error = feature("llpverify.scoring", "exact_error")
        samples = (sample(m, q, d, family, self.seed * sets + index) for index in range(sets))
        return float(np.mean([exact_error(problem, learn(bags)) for problem, bags in samples]))


class Algorithms(Seeded):
    """1000 bags of 3 rows in 10 dimensions."""

    param_names, params = grid(algorithm=list(PAPER), pooled=[True, False])

    def prepare(self, algorithm: str, pooled: bool) -> Call:
        learner, rng = feature("llpverify.reference", algorithm), np.random.default_rng(self.seed)

        def learn(bags: Any) -> Any:
            learned = learner(bags, positives(3), rng, pooled=pooled)
            return learned if algorithm == "learn_general" else (learned, 0.0)

        return partial(self.mean_error, learn, 100, 1000, 3, 10, PAPER[algorithm])

    @loss("error", 1.25)
    def track_error(self, algorithm: str, pooled: bool) -> float:
        return float(self.call())


class Estimators(Seeded):
    param_names, params = grid(estimator=list(SHAPES))

    def prepare(self, estimator: str) -> Call:
        model = feature("llpverify", estimator)(random_state=self.seed)

        def learn(bags: Any) -> Any:
            model.fit(*fit_arguments(bags))
            return np.ravel(model.coef_), np.ravel(model.intercept_)[0]

        return partial(self.mean_error, learn, *SHAPES[estimator], FAMILIES[estimator])

    @loss("error", 1.5)
    def track_error(self, estimator: str) -> float:
        return float(self.call())


class BagsNeeded(Seeded):
    """The bags for a median error of 4%, at d = 10, q = 4 and k = 1."""

    param_names, params = grid(learner=["algorithm3", "algorithm4", "llp"])

    def prepare(self, learner: str) -> Call:
        point = feature("llpverify.experiments.axes", "Point")(error=0.04)
        bags_needed = feature("llpverify.experiments.scaling", "bags_needed")
        return partial(bags_needed, learner, point, **SEARCHES[learner], seed=self.seed)

    @loss("bags", 1.5)
    def track_bags(self, learner: str) -> float:
        return float(self.call())


class _Scaling(Seeded):
    """The slope, on log-log scales, of the bags that Algorithm 4 needs along one axis."""

    def prepare(self, axis: str) -> Call:
        base = feature("llpverify.experiments.axes", "Point")(error=0.12)
        scaling = feature("llpverify.experiments.scaling", "scaling")
        run = partial(scaling, ["algorithm4"], {axis: AXES[axis]}, base=base)
        return lambda: run(**SEARCHES["algorithm4"], seed=self.seed).exponent(axis)


class Exponents(_Scaling):
    """The powers of 1/ε and of d."""

    param_names, params = grid(axis=["error", "dim"])

    @loss("exponent", 1.5)
    def track_exponent(self, axis: str) -> float:
        return float(self.call()) * (-1 if axis == "error" else 1)


class FlatExponents(_Scaling):
    """These exponents are near 0, so 2 to their power is tracked: the price of a doubling."""

    param_names, params = grid(axis=["bag_size", "condition"])

    @loss("times the bags", 1.35)
    def track_doubling(self, axis: str) -> float:
        return float(2 ** self.call())


class Power(Seeded):
    """The smallest relative error that the quick level would detect in a sampled moment."""

    param_names, params = grid(claim=["mean-of-a-bag", "kappas-sampled", "algorithm-1"])

    def prepare(self, claim: str) -> Call:
        return partial(verifier(claim), seed=self.seed)

    @loss("relative error", 1.25)
    def track_detectable(self, claim: str) -> float:
        (result,) = self.call().results
        if not result.as_expected:
            raise ValueError(f"{claim} came out {result.verdict}")
        return float(result.detectable)
