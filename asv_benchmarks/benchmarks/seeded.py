"""Losses that depend on the code and a seed alone: error, honesty, sample complexity and power.

The gate judges a ``Paired`` benchmark by a paired test. The others have a tolerance, which leaves
at least three standard errors for a change of random stream; ``tests/studies/gate.py seeds``
measures both.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from .algorithms import PAPER
from .estimators import FAMILIES
from .paired import Paired, Seeded, bag_shares, gaussian_bags, mean_loss
from .support import Call, feature, grid, loss, positives
from .verification import verifier

SEARCHES = {
    "algorithm3": {"delta": 0.5, "repeats": 100, "max_bags": 8000},
    "algorithm4": {"delta": 0.5, "repeats": 100, "max_bags": 8000},
    "llp": {"delta": 0.5, "repeats": 30, "max_bags": 500},
}
"""Each search ends at about ten times the bags needed, so that a broken learner fails quickly."""

AXES = {"error": [0.16, 0.06], "dim": [8, 32], "bag_size": [4, 16], "condition": [1, 100]}
SHAPES = {
    "LLPClassifier": (350, 200, 3, 20),
    "SpectralClassifier": (400, 600, 3, 12),
    "MeanClassifier": (300, 200, 3, 12),
    "RandomSearchClassifier": (600, 100, 3, 8),
    "SDPClassifier": (450, 30, 3, 10),
}
"""The data sets, m, q and d of each estimator: enough sets to see 10%, and an error with room."""

FIELD = {
    "naive": 60,
    "mean_map": 60,
    "invcal": 60,
    "easyllp": 60,
    "alter_svm": 140,
    "proportion_matching": 140,
    "square_matching": 140,
}
"""The data sets for each of the field's methods. One whose error varies more needs more."""


class Algorithms(Paired):
    """The exact error on bags of 3 rows in 12 dimensions."""

    param_names, params = grid(algorithm=list(PAPER), pooled=[True, False])

    def prepare(self, algorithm: str, pooled: bool) -> Call:
        learner, exact_error = feature("llpverify.reference", algorithm), _exact_error()
        sets, m = (400, 600) if pooled else (600, 2000)

        def error(data: Generator, rng: Generator) -> float:
            problem, bags, _ = gaussian_bags(m, 3, 12, PAPER[algorithm], data)
            learned = learner(bags, positives(3), rng, pooled=pooled)
            return exact_error(problem, learned if algorithm == "learn_general" else (learned, 0))

        return partial(self.losses, error, sets)

    @mean_loss("error")
    def track_error(self, algorithm: str, pooled: bool) -> Any:
        return self.call()


class Estimators(Paired):
    param_names, params = grid(estimator=list(SHAPES))

    def prepare(self, estimator: str) -> Call:
        kind, exact_error = feature("llpverify", estimator), _exact_error()
        # With one count in every bag, the baselines' errors vary too much to show 10%.
        (sets, m, q, d), independent = SHAPES[estimator], estimator.startswith(("SDP", "Random"))

        def error(data: Generator, rng: Generator) -> float:
            problem, bags, counts = gaussian_bags(
                m, q, d, FAMILIES[estimator], data, independent=independent
            )
            model = kind(random_state=int(rng.integers(2**31)))
            model.fit(bags.reshape(-1, d), counts.repeat(q) / q, np.arange(m * q) // q)
            return exact_error(problem, (model.coef_[0], model.intercept_[0]))

        return partial(self.losses, error, sets)

    @mean_loss("error")
    def track_error(self, estimator: str) -> Any:
        return self.call()


class Field(Paired):
    """The baselines of ``compare``. They need shares that differ, so the rows are independent.

    With pairs in many dimensions, the errors vary least from one data set to the next.
    """

    param_names, params = grid(method=list(FIELD))

    def prepare(self, method: str) -> Call:
        home = "llpverify.algorithms.baselines.field" + ".alter_svm" * (method == "alter_svm")
        learn = feature(home, f"learn_{method}")
        as_bags, exact_error = feature("llpverify.problems", "Bags").from_array, _exact_error()

        def error(data: Generator, rng: Generator) -> float:
            problem, bags, counts = gaussian_bags(70, 2, 30, "standard", data, independent=True)
            return exact_error(problem, learn(as_bags(bags, counts), rng).halfspace)

        return partial(self.losses, error, FIELD[method])

    @mean_loss("error")
    def track_error(self, method: str) -> Any:
        return self.call()


class RealGroups(Paired):
    """1 less the share of the supervised gain that ``LLPClassifier`` reaches on real groups.

    A gain is the fall in log-loss from that of the constant, and the share is a ratio of sums.
    """

    def prepare(self) -> Call:
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import log_loss
        from sklearn.preprocessing import scale

        names, load = (feature("llpverify.problems.real", n) for n in ("REAL_GROUPS", "load_real"))
        model = feature("llpverify", "LLPClassifier")(random_state=self.seed)

        def log_losses(name: str) -> list[float]:
            data = load(name)
            X, labels, (ids,) = scale(data.rows), data.labels, data.groups.values()
            fits = (
                model.fit(X, bag_shares(labels, ids), ids),
                LogisticRegression(alpha=1e-7).fit(X, labels),
            )
            chances = [*(fit.predict_proba(X) for fit in fits), np.full(len(X), labels.mean())]
            return [log_loss(labels, chance) for chance in chances]

        def shortfalls() -> Any:
            ours, supervised, constant = np.transpose([*map(log_losses, [*names][: self.most])])
            return np.maximum(ours - supervised, 0) / np.mean(constant - supervised)

        return shortfalls

    @mean_loss("share of the gain")
    def track_gain_missed(self) -> Any:
        return self.call()


class Intervals(Paired):
    """The share of true coefficients outside their 95% interval, under a logistic model."""

    def prepare(self) -> Call:
        kind = feature("llpverify", "LLPClassifier")
        if not hasattr(kind, "coef_interval"):
            raise NotImplementedError("this commit has no intervals")

        def missed(data: Generator, rng: Generator) -> float:
            ids, truth = np.arange(1000) // 5, data.normal(0, 0.5, 8)
            X = data.standard_normal((1000, 8)) + data.standard_normal((200, 8))[ids] / 2
            y = bag_shares(X @ truth > data.logistic(size=1000), ids)
            model = kind(random_state=int(rng.integers(2**31))).fit(X, y, ids)
            low, high = model.coef_interval(0.95).T
            return float(np.mean(~((low <= truth) & (truth <= high))))

        return partial(self.losses, missed, 60)

    @mean_loss("share")
    def track_not_covered(self) -> Any:
        return self.call()


class Noise(Paired):
    """The share of fits that are called determined when the labels ignore the rows.

    Half of the data sets have one count in every bag. In half, rows of one bag resemble each other.
    """

    def prepare(self) -> Call:
        kind = feature("llpverify", "LLPClassifier")

        def is_confident(data: Generator, rng: Generator) -> float:
            ids, (one_count, alike) = np.arange(400) // 4, data.integers(2, size=2)
            X = data.standard_normal((400, 4)) + alike * data.standard_normal((100, 4))[ids]
            labels = np.arange(400) % 4 == 0 if one_count else data.random(400) < 0.4
            model = kind(random_state=int(rng.integers(2**31)))
            model.fit(X, bag_shares(labels, ids), ids)
            return float(model.diagnosis_.status == "determined")

        return partial(self.losses, is_confident, 120)

    @mean_loss("share")
    def track_false_confidence(self) -> Any:
        return self.call()


def _exact_error() -> Callable[..., float]:
    return feature("llpverify.scoring", "exact_error")  # type: ignore[no-any-return]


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


class SteepExponents(_Scaling):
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
