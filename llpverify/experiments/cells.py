"""The settings of an experiment, and the seeded data sets that are drawn from them."""

import hashlib
import time
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.problems import (
    Bags,
    Problem,
    fixed_count_bags,
    flipped_bags,
    random_problem,
    shaped_problem,
)
from llpverify.problems.arrays import Floats
from llpverify.problems.instances import Family

TEST_ROWS = 1000
"""The size of the paper's test sets."""

BATCH_VALUES = 2**23
"""The most floats (64 MiB) that are drawn at once."""

HELD_VALUES = 2**27
"""The most floats (1 GiB) for a learner that needs all of its bags in memory."""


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

    def generator(self, *purpose: int | str) -> Generator:
        """A random stream that no other cell or purpose shares."""
        text = " ".join(map(str, [self.key, *purpose]))
        return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))


class DataSet:
    """One problem with its training bags and test rows: a function of the three arguments alone."""

    def __init__(self, cell: Cell, repeat: int, seed: int) -> None:
        self.cell, self._name = cell, (seed, repeat)
        self.drawing_seconds = 0.0
        self._batch = max(1, BATCH_VALUES // (cell.q * cell.d))
        self.is_large = cell.m > self._batch

    def generator(self, purpose: str) -> Generator:
        return self.cell.generator(*self._name, purpose)

    @cached_property
    def problem(self) -> Problem:
        cell, rng = self.cell, self.generator("problem")
        if cell.family == "shaped":
            return shaped_problem(cell.d, rng, ell=cell.ell, condition=cell.condition)
        return random_problem(cell.family, cell.d, rng, offset=cell.offset)

    def batches(self) -> Iterator[Floats]:
        """The training bags, a bounded number at a time. Each call draws the same ones again."""
        cell, problem, rng = self.cell, self.problem, self.generator("bags")
        for start in range(0, cell.m, self._batch):
            started, size = time.perf_counter(), min(self._batch, cell.m - start)
            if cell.flip:
                sample = flipped_bags(problem, size, cell.q, cell.k, cell.flip, rng)
            else:
                sample = fixed_count_bags(problem, size, cell.q, cell.k, rng)
            self.drawing_seconds += time.perf_counter() - started
            yield sample.rows

    @cached_property
    def array(self) -> Floats:
        """All training bags, in shape (m, q, d)."""
        if not self.is_large:
            return next(self.batches())
        m, q, d = self.cell.m, self.cell.q, self.cell.d
        if m * q * d > HELD_VALUES:
            raise ValueError(f"m·q·d = {m * q * d:,} is past the {HELD_VALUES:,} held in memory")
        bags = np.empty((m, q, d))
        for index, batch in enumerate(self.batches()):
            bags[index * self._batch :][: len(batch)] = batch
        return bags

    @property
    def bags(self) -> Bags:
        """The training bags with the label sum that a learner is told, which is k despite flips."""
        return Bags.from_array(self.array, self.cell.k)

    @cached_property
    def test_rows(self) -> Floats:
        """Independent rows of the Gaussian itself."""
        z = self.generator("test").standard_normal((TEST_ROWS, self.cell.d))
        return z @ self.problem.factor.T + self.problem.mean
