"""The usual table of ecological inference: one line an area, and one column a group."""

from dataclasses import replace

import numpy as np
import pandas as pd

from llpverify.errors import InputError
from llpverify.problems.arrays import Floats
from llpverify.tabular.grouping import ROUNDING, Grouping
from llpverify.tabular.inputs import Inputs
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.text import listing, quote
from llpverify.tabular.totals import Kind

OTHERS = "(others)"


def read_areas(
    inputs: Inputs, kind: Kind | None
) -> tuple[Grouping, pd.DataFrame, list[str], list[str]]:
    """A bag for each line; the heads of each line and group; the groups' names; and notes."""
    table, columns, notes = inputs.table, inputs.groups, []
    names = [table.names[column] for column in columns]
    if inputs.key or not len(table):
        bags = Grouping.of(table, inputs.key)
        bags.refuse((bags.rows > 1, lambda j: f"has {bags.rows[j]} lines, but an area has one"))
    else:
        lines = np.arange(len(table))
        bags = Grouping(lines, list(map(table.place, lines.tolist())), np.ones(len(table)))
    read = [read_numbers(table, column, people=True) for column in columns]
    for column, (values, _, unit) in zip(columns, read, strict=True):
        is_wrong = ~(values >= 0) | (unit == "%" and kind == "count")
        table.refuse(is_wrong, column, "but a head count must be 0 or more")
    cells = np.column_stack([each.values for each in read])
    signed = np.array([each.unit == "%" for each in read])
    sizes = inputs.sizes(bags)[bags.codes] if inputs.size else None

    is_fraction = signed.any() or (cells.max() <= 1 and (cells % 1).any())
    if kind is None and not is_fraction and _may_be_percentages(cells, sizes):
        raise InputError(
            f"{listing(names)} may be percentages or head counts. Say which: --groups-as percent, "
            "with --size for the area's head count, or --groups-as count"
        )
    if kind == "percent" and cells.max() <= 1 and not signed.any():
        raise InputError(f"{listing(names)} have no value above 1. Use --groups-as proportion")
    is_shares = is_fraction if kind is None else kind != "count"
    if sizes is not None:
        if is_shares:
            cells *= sizes[:, None] / np.where(signed | (kind != "percent"), 1, 100)
        # Shares that were rounded to whole percentages may miss 100 by half a point each.
        slack = sizes * (ROUNDING + 0.005 * len(columns) * is_shares)
        rest = sizes - cells.sum(axis=1)
        advice = ". If they are percentages, use --groups-as percent" * (kind is None)
        table.refuse(
            rest < -slack, columns[0], f"so its groups exceed {quote(inputs.size)}{advice}"
        )
        if (rest > slack).any():
            cells, names = np.column_stack([cells, rest.clip(0)]), [*names, OTHERS]
            notes.append(f"{rest.clip(0).sum():,.0f} people are in no group but {OTHERS}")
        cells *= (sizes / cells.sum(axis=1).clip(ROUNDING))[:, None]
    elif is_shares:
        raise InputError(f"{listing(names)} are shares. Name the area's head count with --size")
    line, group = np.nonzero(cells)
    long = pd.DataFrame({"line": line, "group": group, "heads": cells[line, group]})
    return replace(bags, heads=cells.sum(axis=1)), long, names, notes


def _may_be_percentages(cells: Floats, sizes: Floats | None) -> bool:
    """Whether the arithmetic leaves that reading open. A tenth of the lines may have mistakes."""
    sums = cells.sum(axis=1)
    if np.mean(sums <= 100 + cells.shape[1]) < 0.9:
        return False
    if sizes is None:  # The groups are then all the people, so as percentages they are most.
        return bool(np.median(sums) > 50 or (cells % 1).any())
    heads = cells * sizes[:, None] / 100  # 3 can be 3 of 7 people, but not 3% of them.
    is_whole = np.abs(heads - heads.round()) <= sizes[:, None] / 200 + ROUNDING
    return bool(np.mean(is_whole) >= 0.9 and not np.allclose(sums, sizes))
