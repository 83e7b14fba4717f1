"""What ``scaling`` varies, and what the paper and the sharp law predict along each axis."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from llpverify.algorithms.paper.stream import SEARCH_ROWS
from llpverify.arrays import positives, whole
from llpverify.errors import InputError
from llpverify.experiments.cells import BATCH_VALUES, Cell
from llpverify.experiments.learners import Learner
from theory import as_printed, sample_sizes, sharp
from theory._domain import DomainError
from theory.sharp.law import MAX_BAGS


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

    ``error`` is ε, ``dim`` is d, and ``bag_size`` and ``positives`` are q and k. ``ell`` is the
    distance from the mean to the plane in standard deviations, and ``condition`` is λmax/λmin.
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
    except DomainError:  # Outside the law's range; the measurement stands without it.
        return math.nan


def search_size(learner: Learner, point: Point, delta: float, law: float) -> int:
    """So many bags for the sign and the offset that, by the ``law``, they cost under 5% of m."""
    setting = point.dim, point.bag_size, point.positives, point.ell, learner.law or 4, False
    s, m = 100, min(1.05 * law, MAX_BAGS)
    if math.isnan(law):
        return max(s, 2**17 // point.bag_size)
    while 2 * s * point.bag_size <= SEARCH_ROWS and s < m:
        if sharp.failure_probability(point.error, m, *setting, search=s) <= delta:
            break
        s *= 2
    return s
