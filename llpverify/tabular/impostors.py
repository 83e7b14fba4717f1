"""Lines that would pass for rows and are none: sums, averages, and what a join leaves."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from llpverify.problems.arrays import Floats
from llpverify.tabular import numbers
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.schema import FEW_ROWS, Feature
from llpverify.tabular.table import Table
from llpverify.tabular.text import fold

_SUM = (
    "(.+ )?(sub)?totals?|sum|totale|totaal|total général|summe|gesamt(summe|ergebnis)?|suma|somme"
    "|итого|合计|总计|合計"
)
SUMMARY = re.compile(rf"({_SUM}|(?P<mean>(.+ )?average|mean|overall)):?")


def refuse_summary(table: Table) -> None:
    """One of the last lines starts with a word like Total, and its other cells bear that out."""
    texts = [j for j, kind in enumerate(table.data.schema.types) if "string" in str(kind)]
    for row in range(max(len(table) - 3, 1), len(table)):
        cells = {j: table.data.column(j)[row].as_py() for j in texts}
        column = next((j for j, cell in cells.items() if str(cell or "").strip()), None)
        if column is None or not (word := SUMMARY.fullmatch(fold(str(cells[column])))):
            continue
        is_alone = pc.sum(pc.equal(table.text(column), cells[column])).as_py() == 1
        others = range(len(table.names))
        if is_alone and any(_sums_up(table, row, j, bool(word["mean"])) for j in others):
            raise table.fault(row, column, "so this looks like a row of totals. Delete it")


def _sums_up(table: Table, row: int, column: int, is_mean: bool) -> bool:
    """Whether a cell is its column's only gap so far, or its sum or mean, or towers above it."""
    cells = table.data.column(column)
    if not cells[row].is_valid:
        return bool(cells[: max(len(table) - 3, 1)].null_count == 0)
    with suppress(ValueError):
        values = numbers.read_numbers(table, column).values
        value, above = values[row], values[:row][~np.isnan(values[:row])]
        if len(above) > 1 and np.ptp(above) > 0:
            expected = above.mean() if is_mean else above.sum()
            return bool(np.isclose(value, expected, 0.01) or value > 2 * np.abs(above).max())
    return False


def refuse_subtotals(table: Table) -> None:
    """Among areas, a line of totals anywhere would count its people twice."""
    for column, kind in enumerate(table.data.schema.types):
        if "string" in str(kind):
            named = numbers.matching(numbers.tidy(table.text(column)), r"^(.+ )?(sub)?totals?:?$")
            if named.mean() <= 0.5:
                table.refuse(named, column, "so this looks like a row of totals. Delete it")


def refuse_sum(table: Table, column: int, values: Floats) -> None:
    """A last line of totals shows by its arithmetic, whatever word stands before it."""
    last, above = values[-1], np.nan_to_num(values[:-1])
    if (
        len(table) >= FEW_ROWS
        and abs(last) > 2 * np.abs(above).max()
        and np.isclose(last, above.sum(), 1e-4, 0)
    ):
        complaint = "the sum of the rows above, so this is a row of totals. Delete it"
        raise table.fault(len(table) - 1, column, complaint)


def refuse_lone_lines(table: Table, features: Sequence[Feature], bags: Grouping) -> None:
    """A bag's only line may be a row of totals, or what an outer join gives a bag with no rows."""
    lone = (bags.rows == 1) & (bags.people > 0)
    for feature in features:
        if lone[bags.codes[-1]] and not feature.levels:
            refuse_sum(table, table.find(feature.schema.column), feature.values)
    rows = np.flatnonzero(lone[bags.codes])
    for feature in features:
        rows = rows[feature.take(rows).empty]
    if len(features) > 1:
        wrong = np.isin(np.arange(len(lone)), bags.codes[rows])
        bags.refuse(
            (
                wrong,
                lambda _: f"has no rows: its one line in {table.origin} has no features. Delete it",
            )
        )
