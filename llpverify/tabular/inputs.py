"""The first steps of ``fit`` and ``rates``: read the tables, then the features, then the bags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.tabular.grouping import ROUNDING, BagColumn, Grouping
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.selection import candidates, read_features
from llpverify.tabular.sums import SumLines, among_counts, without_sums
from llpverify.tabular.table import Codes, Table, as_list
from llpverify.tabular.text import counted, quote
from llpverify.tabular.totals import BagTotals, Kind, Published, read_ends, read_totals


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords that ``fit`` and ``rates`` share. Each is the command's option of that name."""

    bag: str | Sequence[str] = ()
    proportion: str | None = None
    percent: str | None = None
    count: str | None = None
    totals: Source | None = None
    weight: str | None = None
    size: str | int | None = None
    published: Published | None = None
    code: Codes = ()
    sum_lines: SumLines | None = None
    categorical: Sequence[str] = ()
    decimal: str | None = None
    encoding: str | None = None
    seed: int = 0
    progress: Callable[[float, float], None] | None = None


class Inputs:
    """A ``table`` of rows with its ``features``, and perhaps a ``second`` with one line a bag.

    ``groups`` are further columns with a role: the head counts of areas if ``is_areas``. The
    features are the ``chosen`` columns, or else all but the ``excluded``, or else none.
    """

    def __init__(
        self,
        rows: Source,
        options: Options,
        chosen: Sequence[str],
        excluded: Sequence[str] | None = None,
        groups: Sequence[str] = (),
        is_areas: bool = False,
    ) -> None:
        kinds: list[Kind] = ["proportion", "percent", "count"]
        kinds = [kind for kind in kinds if getattr(options, kind) is not None]
        if len(kinds) != 1:
            raise InputError("name the totals with exactly one of proportion, percent and count")
        self.options, self.kind, self.total = options, kinds[0], getattr(options, kinds[0])
        self.key, self.size = as_list(options.bag), str(options.size or "")
        totals, spelling = options.totals, (options.decimal, options.encoding)
        self.sources = [rows] if totals is None else [rows, totals]
        weights = as_list(options.weight or [])
        wanted = [*self.key, *groups, *chosen, *weights, *[self.total] * (totals is None)]
        is_one_file = (
            totals is not None and isinstance(rows, str | Path) and str(rows) == str(totals)
        )
        table = read_table(rows, wanted, *spelling, taller=int(is_one_file))
        self.second = None
        if totals is not None:
            second = read_table(totals, [*self.key, self.total], *spelling, taller=-is_one_file)
            self.second = without_sums(second, self._sums(second, []), options.sum_lines)

        self.groups, key, heads = map(table.find_all, (groups, self.key, weights))
        total = [table.find(self.total)] if totals is None else []
        if set(heads) & {*key, *total}:
            raise InputError(f"{table.describe(heads[0])} holds ids or totals, not head counts")
        if set(total) & set(self.groups):
            raise InputError(f"{table.describe(total[0])} cannot hold both a group and the totals")
        reserved = {*key, *heads, *self.groups, *table.matches(self.total)}
        if self.size and excluded is not None:  # For `rates`, an area's size may be a covariate.
            reserved |= set(table.matches(self.size))
        columns = candidates(table, reserved, chosen, excluded, options.categorical)
        sums = self._sums(table, self.groups) if is_areas else np.zeros(len(table), bool)
        if heads:
            people = read_numbers(table, heads[0], people=True).values
            sums = among_counts([people], (table.distinct(column)[0] for column in key))
        self.table, self.features = read_features(table, columns, options.sum_lines, sums)
        self.notes = [*self.table.notes, *(self.second.notes if self.second else [])]

    def _sums(self, table: Table, groups: Sequence[int]) -> Bools:
        """The lines of totals in a table of one line a bag. Shares do not add up."""
        sizes = table.matches(self.size) if self.size else []
        counts = [read_numbers(table, column, people=True).values for column in [*groups, *sizes]]
        if sizes and not any((heads > 100).any() for heads in counts[: len(groups)]):
            del counts[: len(groups)]
        if self.kind == "count" and self.options.published in (None, "exact"):
            for column in table.matches(self.total):
                ends = read_ends(table.recoded(column, self.options.code), column, True)
                counts.append(np.where(ends.low == ends.high, ends.low, np.nan))
        if not counts:
            return np.zeros(len(table), bool)
        plain = [j for j, cells in enumerate(table.data.columns) if not cells.type.num_fields]
        others = [j for j in plain if j not in groups][:10]  # One of them may name the county.
        return among_counts(counts, (table.distinct(j)[0] for j in others))

    def sizes(self, bags: Grouping) -> Floats:
        """The people in each whole bag: a column of either table, or one number for all."""
        table = self.second if self.second and self.second.matches(self.size) else self.table
        if self.size.isdecimal() and not table.matches(self.size):
            return np.full(len(bags.ids), float(self.size))
        where = self._bag_column(table, self.size, bags)
        sizes = where.gather(read_numbers(table, where.column, people=True).values)
        bags.refuse((~(sizes >= 0), lambda j: f"has no size in {where}"))
        return sizes

    def bags(self, areas: Grouping | None = None) -> tuple[Grouping, BagTotals]:
        """The bags, unless they are the given ``areas``, and what is known of their totals."""
        options = self.options
        bags = areas or Grouping.of(self.table, self.key, options.weight)
        sizes = self.sizes(bags) if self.size and not areas else bags.people
        too_many = sizes < bags.people * (1 - ROUNDING)
        bags.refuse((too_many, lambda _: f"has more rows than its size, {quote(self.size)}"))
        table = self.table if self.second is None else self.second
        table = table.recoded(table.find(self.total), options.code)
        where = self._bag_column(table, self.total, bags, self.second is None)
        return bags, read_totals(where, self.kind, sizes.clip(bags.people), options.published)

    def _bag_column(self, table: Table, name: str, bags: Grouping, own: bool = False) -> BagColumn:
        if table.find(name) in table.find_all(self.key):
            raise InputError(
                f"column {quote(name)} cannot hold both the bags' ids and their totals"
            )
        lines = bags if own or table is self.table else Grouping.of(table, self.key)
        return BagColumn(table, table.find(name), lines, bags)

    def refuse_fractions(self, bags: Grouping, totals: BagTotals) -> None:
        """Totals that are no whole numbers of rows show that the rows are not the bags' people."""
        if self.size or self.options.weight or self.options.published:
            return
        odd = np.abs(totals.stated - totals.stated.round()) > totals.rounding + ROUNDING
        if odd.any():
            j = odd.argmax()
            raise InputError(
                f"the total of bag {quote(bags.ids[j])} comes to {totals.stated[j]:.4g} of its "
                f"{counted(bags.rows[j], 'row')}, which is no whole number. If the rows are a "
                "sample, give the bags' sizes with --size, as a column or one number. If a row "
                "stands for several people, use --weight, or `llpverify rates --groups` for one "
                "line an area. If the totals are right as they are, use --published exact"
            )
