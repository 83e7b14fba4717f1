"""Which rows make each bag, how many people they stand for, and columns of one value a bag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.arrays import Bools, Floats, Ints
from llpverify.errors import InputError
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.table import Table, merge
from llpverify.tabular.text import fold, listing, quote

ROUNDING = 1e-6
"""Totals this close, relatively, are the same: float32 moves a number by less."""

MOST_LISTED = 1000
"""How many bags an error names."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """Row i lies in the bag ``ids[codes[i]]``, and stands for ``heads[i]`` people."""

    codes: Ints
    ids: list[str]
    heads: Floats

    @classmethod
    def of(cls, table: Table, key: Sequence[str], weight: str | None = None) -> Grouping:
        """Ids are text, so 007 and 7 are two bags. They are sorted, whatever the rows' order."""
        columns = table.find_all(key)
        if not len(table):
            raise InputError(f"{table.origin} has a header but no rows")
        parts = []
        for column in columns:
            codes, texts = table.distinct(column)
            codes, ids = merge(
                codes, [normalize("NFC", text).strip().strip("\0") for text in texts]
            )
            if ids[0] == "":
                raise table.fault(codes.argmin(), column, "but every row needs the id of its bag")
            parts.append(pc.replace_substring(pa.array(ids), "/", "//").take(codes))
        if len(parts) > 1:
            joined = pc.binary_join_element_wise(*parts, " / ").dictionary_encode()
            codes, ids = merge(joined.indices.to_numpy(), joined.dictionary.to_pylist())
        if weight is None:
            return cls(codes, ids, np.ones(len(table)))
        heads, _, unit = read_numbers(table, column := table.find(weight), people=True)
        table.refuse(~(heads >= 0) | (unit == "%"), column, "but a head count must be 0 or more")
        return cls(codes, ids, heads)

    @cached_property
    def rows(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def people(self) -> Floats:
        return self.sums(1.0)

    @cached_property
    def order(self) -> Ints:
        """The rows, one bag after another."""
        return np.argsort(self.codes.astype(np.min_scalar_type(len(self.ids))), kind="stable")

    def sums(self, values: Floats | Bools | float) -> Floats:
        """The sum over each bag's people."""
        return np.bincount(self.codes, values * self.heads, len(self.ids)).astype(np.float64)

    def extremes(self, values: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest value in each bag; NaN only where it has none."""
        values, starts = values[self.order], np.cumsum(self.rows) - self.rows
        return np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)

    def refuse(self, *faults: tuple[Bools, Callable[[int], str]]) -> None:
        """Raise one error for all faults. Each tells of its first bag, and lists the others."""
        lines = []
        for wrong, complaint in faults:
            if names := [self.ids[j] for j in np.flatnonzero(wrong)]:
                others = (
                    f". The same goes for {listing(names[1:], MOST_LISTED)}" if names[1:] else ""
                )
                lines.append(f"bag {quote(names[0])} {complaint(int(wrong.argmax()))}{others}")
        if lines:
            raise InputError("\n".join(lines))


@dataclass(frozen=True, eq=False)
class BagColumn:
    """A column with one value a bag. ``lines`` groups its table: the rows' own, or a second."""

    table: Table
    column: int
    lines: Grouping
    bags: Grouping

    def __str__(self) -> str:
        return self.table.describe(self.column)

    def gather(self, values: Floats) -> Floats:
        """From one value a line to one a bag. It may stand on one line only, as in merged cells."""
        lines, bags = self.lines, self.bags
        low, high = lines.extremes(values)
        if lines is bags:
            has_both = "has rows that disagree: {} has both {:.10g} and {:.10g}, for one whole bag"
            differ = ~np.isclose(low, high, ROUNDING, 0, equal_nan=True)
            bags.refuse((differ, lambda j: has_both.format(self, low[j], high[j])))
            return low
        lines.refuse((lines.rows > 1, lambda j: f"has {lines.rows[j]} totals in {self}"))
        found = pd.Index(lines.ids).get_indexer(pd.Index(bags.ids))
        bags.refuse((found < 0, lambda j: f"has rows but no total in {self}{self._hint(j)}"))
        return low[found]

    def cell(self, bag: int) -> str:
        """A bag's cell as it is written."""
        line = (self.lines.codes == self.lines.ids.index(self.bags.ids[bag])).argmax()
        return str(self.table.text(self.column)[line].as_py() or "").strip()

    def _hint(self, bag: int) -> str:
        def loosely(name: str) -> str:
            return fold(name).removesuffix(".0").lstrip("0")

        unused = sorted(set(self.lines.ids) - set(self.bags.ids))
        alike = [name for name in unused if loosely(name) == loosely(self.bags.ids[bag])]
        return f". That file has {quote(alike[0])}, but ids must match as text" if alike else ""
