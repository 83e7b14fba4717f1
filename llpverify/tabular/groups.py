"""``rates``: from a table of people, cells or areas to a table of its groups' rates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.arrays import Floats, Ints
from llpverify.errors import InputError
from llpverify.files import AnyPath
from llpverify.tabular.grouping import ROUNDING, Grouping
from llpverify.tabular.inputs import Inputs, Options
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.reading import Source
from llpverify.tabular.schema import read_categories
from llpverify.tabular.selection import select_features
from llpverify.tabular.subgroups import ASSUMPTION, estimate
from llpverify.tabular.table import Table, as_list
from llpverify.tabular.text import fold, fold_category, listing, quote
from llpverify.tabular.totals import Kind
from llpverify.tabular.writing import write_table

MOST_GROUPS = 1000
OTHERS = "(others)"


@dataclass(frozen=True, eq=False)
class Rates:
    """One line a ``group``: its ``rate``, a 95% interval from ``low`` to ``high``, the ``least``
    and the ``most`` that the counts alone allow, and its number of ``people``.
    """

    table: pd.DataFrame
    bags: int
    notes: list[str]
    _sources: Sequence[Source]
    assumption: str = ASSUMPTION

    @property
    def axis(self) -> float:
        """Where a picture of the rates ends: at 1, or at a power of ten if they are all rare."""
        return float(10 ** np.ceil(np.log10(max(self.table.high.max(), 1e-9))))

    def save(self, path: AnyPath) -> list[str]:
        """Write the table as CSV, or as Parquet; return notes for the user."""
        data = pa.Table.from_pandas(self.table, preserve_index=False)
        return write_table(Table("the rates", data), path, self._sources)


def rates(
    rows: Source,
    *,
    by: str | Sequence[str] = (),
    groups: Sequence[str] = (),
    groups_as: Kind | None = None,
    covariates: Sequence[str] = (),
    **options: Any,
) -> Rates:
    """Estimate the share of each subgroup that is positive. The keywords are the command's options.

    >>> areas = pd.DataFrame({"a": [900, 100, 500], "b": [100, 900, 500], "yes": [800, 200, 500]})
    >>> rates(areas, groups=["a", "b"], count="yes").table.least.round(3).tolist()
    [0.467, 0.067]
    """
    given = Options(**options)
    is_long = bool(by and given.bag) and not (groups or groups_as)
    lacks_key = given.totals is not None and not given.bag
    if not is_long and (not groups or by or given.weight or lacks_key):
        raise InputError(
            "give --by and --bag for one line a person (or a cell, with --weight), or --groups "
            "for one line an area (with --size if they leave people out, and --bag for --totals)"
        )
    if groups_as not in (None, "count", "proportion", "percent"):
        raise InputError(f"groups_as must be 'count', 'proportion' or 'percent', got {groups_as!r}")
    chosen = as_list(covariates) + as_list(given.categorical)
    inputs = Inputs(rows, given, chosen, None, as_list(by or groups), not is_long)
    table, areas = inputs.table, None
    if is_long:
        codes, names, notes = _crossed(table, inputs.groups)
    else:
        areas, cells, names, notes = _areas(inputs, groups_as)
    bags, known = inputs.bags(areas)
    if is_long:
        inputs.refuse_fractions(bags, known)
        cells = pd.DataFrame({"line": np.arange(len(table)), "group": codes, "heads": bags.heads})
    cells = cells[cells.heads > 0]
    if not 2 <= cells.group.nunique() <= MOST_GROUPS:
        needs = f"rates needs from 2 to {MOST_GROUPS:,} groups with people in them"
        raise InputError(f"{needs}, and {table.origin} has {listing(names)}")
    features, remarks = select_features(inputs.features, bags, known)
    found, last = estimate(cells, features, bags, known, given.seed, given.progress)
    result = pd.DataFrame({"group": names}).join(found).fillna({"people": 0})
    notes = inputs.notes + notes + known.notes + remarks + last
    return Rates(result, len(bags.ids), notes, inputs.sources)


def _areas(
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


def _crossed(table: Table, columns: Sequence[int]) -> tuple[Ints, list[str], list[str]]:
    """Each row's group; the names, as first spelled and with 9 before 10; and notes."""
    codes, names, notes = [], [], []
    for column in columns:
        feature = read_categories(table, column)
        case, texts = feature.schema.match_case, table.distinct(column)[1]
        spelled = {fold_category(text, case): text.strip() for text in reversed(texts)}
        names.append([spelled[level] or "(empty)" for level in feature.levels])
        codes.append(feature.values.astype(np.int64))
        notes += [f"{table.describe(column)}: {note}" for note in feature.notes]
    group, combinations = pd.MultiIndex.from_arrays(codes).factorize(sort=True)
    labels = [
        " / ".join(own[j] for own, j in zip(names, each, strict=True)) for each in combinations
    ]
    order = np.argsort([re.sub(r"\d+", lambda n: n[0].zfill(20), fold(label)) for label in labels])
    return np.argsort(order)[group], [labels[j] for j in order], notes
