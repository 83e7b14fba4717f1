"""The settings of an experiment, and the seeded data sets that are drawn from them."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from llpverify.arrays import Bools, Floats
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.limits import Workload
from llpverify.problems import (
    Bags,
    Problem,
    fixed_count_bags,
    flipped_bags,
    random_problem,
    shaped_problem,
)
from llpverify.problems.instances import Family
from llpverify.scoring import exact_error
from llpverify.workers.clock import clock

TEST_ROWS = 1000
"""The size of the paper's test sets."""

BATCH_VALUES = 2**23
"""The most floats (64 MiB) that are drawn at once."""

SCORES = ("error", "accuracy", "signed_error")

MISTAKES, MOST_SAMPLED_ROWS = 1000, 10**6
"""A classifier that is not linear has no exact error. It is tested until it has made this many
mistakes, which gives its error to 3% of itself, or until it has seen this many rows."""


class Cell(NamedTuple):
    """m bags of q rows with k positives in d dimensions, each label flipped with chance ``flip``.

    The family "shaped" has the given ``ell`` and ``condition``; the others are those of
    ``random_problem``. ``offset`` says whether the plane may miss the origin.
    """

    family: Family | Literal["shaped"]
    offset: bool
    d: int
    q: int
    k: int
    m: int
    flip: float = 0.0
    ell: float = 0.0
    condition: float = 1.0

    @property
    def up_to_flip(self) -> bool:
        """Appendix F scores balanced and noisy cells by the better of h and 1 - h."""
        return 2 * self.k == self.q or self.flip > 0

    @property
    def key(self) -> str:
        """The same text for equal cells, whichever number types they were made from."""
        return " ".join([self.family, *(f"{value + 0.0:.17g}" for value in map(float, self[1:]))])

    @property
    def values(self) -> float:
        return self.m * self.q * (self.d + 10)

    @property
    def workload(self) -> Workload:
        """A shaped problem has its mean at the origin, so with ell = 0 its plane passes there."""
        is_shaped, balanced = self.family == "shaped", 2 * self.k == self.q
        offset = self.ell != 0 if is_shaped else self.offset
        standard = self.condition == 1 if is_shaped else self.family == "standard"
        return Workload(self.d, self.m, self.m * self.q, self.q, True, balanced, offset, standard)

    def draw(self, repeat: int, seed: int) -> CellData:
        return CellData(self, repeat, seed)

    def generator(self, *purpose: int | str) -> Generator:
        """A random stream that no other cell or purpose shares."""
        text = " ".join(map(str, [self.key, *purpose]))
        return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))


class CellData:
    """One problem with its training bags and test rows: a function of the three arguments alone."""

    def __init__(self, cell: Cell, repeat: int, seed: int) -> None:
        self.cell, self._name = cell, (seed, repeat)
        self.fit_intercept, self.drawing_seconds = cell.offset, 0.0
        self._batch = max(1, BATCH_VALUES // (cell.q * cell.d))
        self.is_large = cell.m > self._batch
        rng = self.generator("problem")
        self.problem: Problem = (
            shaped_problem(cell.d, rng, ell=cell.ell, condition=cell.condition)
            if cell.family == "shaped"
            else random_problem(cell.family, cell.d, rng, offset=cell.offset)
        )

    def generator(self, purpose: str) -> Generator:
        return self.cell.generator(*self._name, purpose)

    def batches(self) -> Iterator[Floats]:
        """The training bags, a bounded number at a time. Each call draws the same ones again."""
        cell, problem, rng = self.cell, self.problem, self.generator("bags")
        for start in range(0, cell.m, self._batch):
            started, size = clock(), min(self._batch, cell.m - start)
            if cell.flip:
                sample = flipped_bags(problem, size, cell.q, cell.k, cell.flip, rng)
            else:
                sample = fixed_count_bags(problem, size, cell.q, cell.k, rng)
            self.drawing_seconds += clock() - started
            yield sample.rows

    @cached_property
    def array(self) -> Floats:
        """All training bags, in shape (m, q, d)."""
        if not self.is_large:
            return next(self.batches())
        bags = np.empty((self.cell.m, self.cell.q, self.cell.d))
        for index, batch in enumerate(self.batches()):
            bags[index * self._batch :][: len(batch)] = batch
        return bags

    @property
    def bags(self) -> Bags:
        """The training bags with the label sum that a learner is told, which is k despite flips."""
        return Bags.from_array(self.array, self.cell.k)

    @property
    def labels(self) -> Bools:
        """The true label of each training row."""
        return self.problem.target.labels(self.bags.rows)

    @cached_property
    def test_rows(self) -> Floats:
        return self._fresh_rows(TEST_ROWS, self.generator("test"))

    def score(self, fitted: Fitted) -> dict[str, float]:
        """The error under the Gaussian and the test accuracy, by the rule of ``Cell.up_to_flip``.

        ``signed_error`` is that of the classifier as it was returned.
        """
        problem, rows, halfspace = self.problem, self.test_rows, fitted.halfspace
        labels = fitted.labels(rows)
        if halfspace is None or not np.array_equal(halfspace.labels(rows), labels):
            error = self._sampled_error(fitted)
        elif halfspace.normal.any():
            error = exact_error(problem, halfspace)
        else:
            error = float(ndtr(problem.ell if halfspace.offset > 0 else -problem.ell))
        right = int(np.count_nonzero(labels == problem.target.labels(rows)))
        scores = error, right / len(rows), error
        if self.cell.up_to_flip:
            scores = min(error, 1 - error), max(right, len(rows) - right) / len(rows), error
        return dict(zip(SCORES, scores, strict=True))

    def _sampled_error(self, fitted: Fitted) -> float:
        rng, size = self.generator("error"), min(10 * TEST_ROWS, BATCH_VALUES // self.cell.d)
        wrong = seen = 0
        while min(wrong, seen - wrong) < MISTAKES and seen < MOST_SAMPLED_ROWS:
            rows = self._fresh_rows(size, rng)
            wrong += int(np.count_nonzero(fitted.labels(rows) != self.problem.target.labels(rows)))
            seen += size
        return wrong / seen

    def _fresh_rows(self, count: int, rng: Generator) -> Floats:
        """Independent rows of the Gaussian itself."""
        return rng.standard_normal((count, self.cell.d)) @ self.problem.factor.T + self.problem.mean
