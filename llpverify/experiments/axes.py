"""What ``scaling`` varies, and what the paper and the sharp law predict along each axis."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from llpverify.errors import InputError
from llpverify.experiments.cells import BATCH_VALUES, Cell
from llpverify.experiments.learners import Learner
from llpverify.problems.arrays import positives, whole
from theory import as_printed, sample_sizes, sharp


class Axis(NamedTuple):
    """The default values, and the exponent of the bags in Theorems 1.4 and 1.5, and in 1.3."""

    symbol: str
    values: tuple[float, ...]
    spectral_exponent: float
    mean_exponent: float


AXES = {
    "error": Axis("ε", (0.08, 0.04, 0.02, 0.01), -4, -2),
    "dim": Axis("d", (5, 10, 20, 40), 1, 1),
    "bag_size": Axis("q", (4, 8, 16, 32), 8, 0),
    "ell": Axis("ℓ", (0.25, 0.5, 1, 1.5), 2, math.nan),
    "condition": Axis("λmax/λmin", (1, 10, 100, 1000), 6, math.nan),
}


@dataclass(frozen=True)
class Point:
    """A target error, and the problems on which to reach it.

    Parameters
    ----------
    error : float, default=0.02
        ε, the share of new rows that may be labelled wrongly.
    dim : int, default=10
        d, the number of features.
    bag_size, positives : int, default=4 and 1
        q and k: the rows in a bag, and how many of them are positive.
    ell : float, default=0
        ℓ, the distance from the Gaussian's mean to the plane, in standard deviations.
    condition : float, default=1
        The covariance's largest eigenvalue over its smallest.

    Examples
    --------
    >>> Point(bag_size=4, positives=1).moved("bag_size", 32).positives
    8
    """

    error: float = 0.02
    dim: int = 10
    bag_size: int = 4
    positives: int = 1
    ell: float = 0.0
    condition: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.error < 0.5:
            raise InputError(f"error must be a share between 0 and 0.5, got {self.error:g}")
        if not abs(self.ell) <= 30:
            raise InputError(f"ell must be in -30..30, got {self.ell:g}")
        if not 1 <= self.condition <= 1e12:
            raise InputError(f"condition must be in 1..1e12, got {self.condition:g}")
        d = whole("dim", self.dim, 2, 4096)
        positives(self.positives, whole("bag size", self.bag_size, 2, BATCH_VALUES // d))

    def moved(self, axis: str, value: float) -> Point:
        """Another bag size keeps the share of positives, as nearly as 1 <= k < q allows."""
        if axis != "bag_size":
            return replace(self, **{axis: value})  # type: ignore[arg-type]
        q = whole("bag size", value, 2)
        k = min(max(round(q * self.positives / self.bag_size), 1), q - 1)
        return replace(self, bag_size=q, positives=k)

    @property
    def cell(self) -> Cell:
        d, q, k = int(self.dim), int(self.bag_size), int(self.positives)
        return Cell("shaped", True, d, q, k, 0, 0.0, float(self.ell), float(self.condition))


BASE = Point()


def paper_exponent(learner: Learner, axis: str) -> float:
    return AXES[axis].mean_exponent if learner.algorithm == 3 else AXES[axis].spectral_exponent


def paper_bound(learner: Learner, point: Point, delta: float) -> float:
    """The algorithm's theorem with its constant set to 1; other learners meet Theorem 1.5."""
    shared = point.error, delta, point.dim, point.bag_size
    if learner.algorithm == 3:
        return float(as_printed.sample_sizes.lemma_a_1(point.error, delta, point.dim))
    if learner.algorithm == 2:
        return float(sample_sizes.theorem_1_4(*shared, point.condition))
    return float(sample_sizes.theorem_1_5(*shared, point.condition, point.ell))


def sharp_law(learner: Learner, point: Point, delta: float) -> float:
    """The bags that the learner's law asks for. One without a law meets pooled Algorithm 4's."""
    problem = point.dim, point.bag_size, point.positives, point.ell
    method = learner.law or 4, learner.pooled
    try:
        return float(sharp.bags_needed(point.error, *problem, *method, confidence=1 - delta))
    except ValueError:  # Outside the law's range; the measurement stands without it.
        return math.nan
