"""The tables that ``fit`` and ``rates`` learn from, and the roles of their columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from llpverify.errors import InputError
from llpverify.tabular.grouping import BagColumn, Grouping
from llpverify.tabular.impostors import refuse_summary
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.table import Table
from llpverify.tabular.text import quote


@dataclass(frozen=True, eq=False)
class Inputs:
    """A table of rows, and perhaps a ``second`` with one line a bag. Both have the ``key``."""

    table: Table
    second: Table | None
    key: list[str]

    @classmethod
    def read(
        cls,
        rows: Source,
        totals: Source | None,
        key: list[str],
        total: str,
        others: Sequence[str],
        decimal: str | None,
        encoding: str | None,
    ) -> Inputs:
        """``others`` are further columns of the rows, which help to find the header."""
        table = read_table(rows, [*key, *others, *[total] * (totals is None)], decimal, encoding)
        second = None if totals is None else read_table(totals, [*key, total], decimal, encoding)
        for each in (table, second):
            if each is not None:
                refuse_summary(each)
        return cls(table, second, key)

    def bags(self, weight: str | None, total: str) -> Grouping:
        taken = self.reserved(total if self.second is None else None)
        if weight is not None and self.table.find(weight) in taken:
            raise InputError(
                f"column {quote(weight)} holds the bags' ids or totals, not head counts"
            )
        return Grouping.of(self.table, self.key, weight)

    @property
    def notes(self) -> list[str]:
        tables = [self.table] if self.second is None else [self.table, self.second]
        return [note for table in tables for note in table.notes if note.startswith("read")]

    def bag_column(self, name: str, bags: Grouping, *, anywhere: bool = False) -> BagColumn:
        """A column of the second table, if there is one; or of the rows, if it may be anywhere."""
        is_own = self.second is None or (anywhere and not self.second.matches(name))
        table = self.table if is_own or self.second is None else self.second
        if table.find(name) in table.find_all(self.key):
            raise InputError(
                f"column {quote(name)} cannot hold both the bags' ids and their totals"
            )
        return BagColumn(
            table, table.find(name), bags if is_own else Grouping.of(table, self.key), bags
        )

    def reserved(self, *names: str | None) -> set[int]:
        """The columns of the rows that hold the key or have these names."""
        named = (j for name in names if name is not None for j in self.table.matches(name))
        return {*self.table.find_all(self.key), *named}
