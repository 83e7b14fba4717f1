"""From a column to the learner's features, and from their weights to a term of the model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.problems.arrays import Bools, Floats, Ints
from llpverify.tabular import dates, numbers
from llpverify.tabular.model import Levels, Slope
from llpverify.tabular.table import Table, merge
from llpverify.tabular.text import fold_category, listing, quote

MOST_LEVELS = 100
"""Past this many categories in a column, the rare ones share one weight."""

FEW_ROWS = 10
"""Fewer rows give no weight of their own to empty numbers, or to one of many categories."""

MEASURE = r"^(\D{0,4}\d[\d ]*[.,]\d[\d.,]*\D{0,8}|[-(]?\d+\D{1,8}|\d+:\d\d.*)$"
"""12.5 kg, USD 1,200, (35) or 10:45: an amount that is neither a plain number nor a category."""


@dataclass(frozen=True, eq=False)
class Quantity:
    """A column of numbers or dates. An empty cell is NaN, and counts as the mean."""

    name: str
    kind: Literal["number", "percent", "date"]
    values: Floats

    @cached_property
    def empty(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def present(self) -> Floats:
        return self.values[~self.empty] if self.empty.any() else self.values

    @cached_property
    def _scale(self) -> tuple[float, float]:
        if np.ptp(self.present) == 0:
            return float(self.present[0]), 1.0
        return float(self.present.mean()), float(self.present.std()) or 1.0

    @cached_property
    def width(self) -> int:
        """How many features the column makes; none if it is the same on every row."""
        flags_empty = len(self.present) > 0 and self.empty.sum() >= FEW_ROWS
        return 2 if flags_empty else int(len(self.present) > 0 and np.ptp(self.present) > 0)

    def encode(self, rows: Ints, out: Floats) -> None:
        """Write the features of these rows into ``out``, of shape (width, len(rows))."""
        mean, deviation = self._scale
        np.divide(self.values[rows] - mean, deviation, out=out[0])
        if len(self.present) < len(self.values):
            out[1:] = empty = self.empty[rows]
            out[0, empty] = 0

    def term(self, weights: Floats) -> tuple[Slope, float]:
        """The term, and what it adds to the intercept."""
        (mean, deviation), empty = self._scale, float(weights[1:].sum())
        return Slope(self.name, self.kind, float(weights[0] / deviation), mean, deviation, empty), 0


@dataclass(frozen=True, eq=False)
class Category:
    """A column of text. Row i has ``levels[codes[i]]``; an empty cell is the level ""."""

    name: str
    codes: Ints
    levels: list[str]

    @cached_property
    def empty(self) -> Bools:
        return np.asarray((self.codes == 0) & (self.levels[0] == ""))

    @cached_property
    def kept(self) -> Ints:
        """The levels that have a weight of their own, commonest first."""
        counts = np.bincount(self.codes)
        order = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
        return order if len(counts) <= MOST_LEVELS else order[counts[order] >= FEW_ROWS]

    @cached_property
    def _slots(self) -> Ints:
        slots = np.full(len(self.levels), len(self.kept))
        slots[self.kept] = np.arange(len(self.kept))
        return slots[self.codes]

    @property
    def pooled(self) -> bool:
        return len(self.kept) < len(self.levels)

    @property
    def width(self) -> int:
        """The commonest level makes no feature: the intercept stands for it."""
        return len(self.kept) + self.pooled - 1

    def encode(self, rows: Ints, out: Floats) -> None:
        out[:] = self._slots[rows] == np.arange(1, len(out) + 1)[:, None]

    def term(self, weights: Floats) -> tuple[Levels, float]:
        weights = np.append(0, weights)
        mean = float(np.average(weights, weights=np.bincount(self._slots)))
        own = {self.levels[j]: float(w - mean) for j, w in zip(self.kept, weights, strict=False)}
        other = float(weights[-1] - mean) if self.pooled else 0.0
        return Levels(self.name, "category", dict(sorted(own.items())), other, self.pooled), mean


Feature: TypeAlias = Quantity | Category


def read_feature(table: Table, column: int, as_text: bool) -> tuple[Feature | None, list[str]]:
    """Decide what a column holds and read it, with notes. Text that is mostly unique gives None."""
    name, cells = table.names[column], table.data.column(column)
    if as_text or pa.types.is_dictionary(cells.type):
        return _read_category(table, column)
    advice = f", or use --exclude {quote(name)} or --categorical {quote(name)}"
    some = numbers.sample(table, column)
    if dates.is_typed(cells) or dates.look_like_dates(some):
        return Quantity(name, "date", dates.read_dates(table, column, advice)), []
    if numbers.is_typed(cells) or numbers.look_like_numbers(some):
        values, percent = numbers.read_numbers(table, column, ". Correct or empty it" + advice)
        return Quantity(name, "percent" if percent else "number", values), []
    if len(pc.unique(some)) > 2 * FEW_ROWS and numbers.mostly(some, MEASURE):
        row = int(numbers.matching(numbers.tidy(table.text(column)), MEASURE).argmax())
        raise table.fault(row, column, "and many like it. Write plain numbers" + advice)
    filled = table.text(column).drop_null()
    if len(pc.unique(filled)) > max(len(filled) / 2, FEW_ROWS):
        return None, []
    return _read_category(table, column)


def _read_category(table: Table, column: int) -> tuple[Category, list[str]]:
    codes, texts = table.distinct(column)
    folded = list(map(fold_category, texts))
    feature, notes = Category(table.names[column], *merge(codes, folded)), []
    spellings: dict[str, set[str]] = {}
    for level, text in zip(folded, texts, strict=True):
        spellings.setdefault(level, set()).add(text.strip())
    if merged := [sorted(group) for group in spellings.values() if len(group) > 1]:
        notes.append(f"spellings such as {listing(merged[0])} count as one category")
    if feature.pooled and feature.width:
        notes.append(
            f"{len(feature.levels) - len(feature.kept):,} rare categories share one weight"
        )
    return feature, notes


def design(features: list[Feature], order: Ints) -> Floats:
    """All features side by side, for the rows in this order. Blocks keep the writes in cache."""
    ends = np.cumsum([feature.width for feature in features])
    matrix, step = np.empty((len(order), ends[-1])), max(2**18 // ends[-1], 2**11)
    for start in range(0, len(order), step):
        rows = order[start : start + step]
        block = np.empty((ends[-1], len(rows)))
        for feature, out in zip(features, np.split(block, ends[:-1]), strict=True):
            feature.encode(rows, out)
        matrix[start : start + step] = block.T
    return matrix
