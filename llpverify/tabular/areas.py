"""The usual table of ecological inference: one line an area, and one column a group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from llpverify.errors import InputError
from llpverify.tabular.grouping import ROUNDING, Grouping, read_heads
from llpverify.tabular.impostors import refuse_subtotals, refuse_sum
from llpverify.tabular.inputs import Inputs
from llpverify.tabular.text import listing

OTHERS = "(others)"


def read_areas(
    inputs: Inputs, columns: Sequence[int], size: str | None
) -> tuple[Grouping, pd.DataFrame, list[str], list[str]]:
    """A bag for each line; the heads of each line and group; the groups' names; and notes."""
    table, names = inputs.table, [inputs.table.names[column] for column in columns]
    if inputs.key or not len(table):
        bags = Grouping.of(table, inputs.key)
        bags.refuse((bags.rows > 1, lambda j: f"has {bags.rows[j]} lines, but an area has one"))
    else:
        lines = np.arange(len(table))
        bags = Grouping(lines, list(map(table.place, lines.tolist())), np.ones(len(table)))
    refuse_subtotals(table)
    cells = np.column_stack([read_heads(table, column, shares=True) for column in columns])
    for column, heads in zip(columns, cells.T, strict=True):
        refuse_sum(table, column, heads)

    # Shares that were rounded to whole percentages may miss 100 by half a point each.
    slack, is_fractional = 0.005 * len(columns), (cells % 1).any()
    is_percent = np.allclose(cells.sum(axis=1), 100, slack) and (is_fractional or size)
    whole = 100 if is_percent else 1 if is_fractional and cells.max() <= 1 else None
    notes = []
    if size is not None:
        where = inputs.bag_column(size, bags, anywhere=True)
        sizes = where.gather(read_heads(where.table, where.column))[bags.codes]
        if not whole and is_fractional and cells.sum(axis=1).max() <= 100 < np.median(sizes):
            raise InputError(
                f"{listing(names)} may be percentages. Write 35%, 0.35, or whole head counts"
            )
        cells, slack = (cells * sizes[:, None] / whole, slack) if whole else (cells, ROUNDING)
        rest = sizes - cells.sum(axis=1)
        table.refuse(rest < -slack * sizes, columns[0], f"so its groups exceed {where}")
        if (rest > slack * sizes).any():
            cells, names = np.column_stack([cells, rest.clip(0)]), [*names, OTHERS]
            notes.append(
                f"{rest.sum() / sizes.sum():.1%} of the people are in no group but {OTHERS}"
            )
        cells *= (sizes / cells.sum(axis=1).clip(ROUNDING))[:, None]
    elif whole:
        raise InputError(f"{listing(names)} seem to be shares. Name the head count with --size")
    line, group = np.nonzero(cells)
    long = pd.DataFrame({"line": line, "group": group, "heads": cells[line, group]})
    return replace(bags, heads=cells.sum(axis=1)), long, names, notes
