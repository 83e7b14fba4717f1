"""``rates``: from a table of people, cells or areas to a table of its groups' rates."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.errors import InputError
from llpverify.files import AnyPath
from llpverify.problems.arrays import Ints
from llpverify.tabular.areas import read_areas
from llpverify.tabular.inputs import Inputs
from llpverify.tabular.reading import Source
from llpverify.tabular.schema import read_categories
from llpverify.tabular.selection import candidates, select_features
from llpverify.tabular.subgroups import ASSUMPTION, estimate
from llpverify.tabular.table import Table, as_list
from llpverify.tabular.text import fold, fold_category, listing
from llpverify.tabular.totals import Published, read_sizes, read_totals, which_total
from llpverify.tabular.writing import write_table

MOST_GROUPS = 1000


@dataclass(frozen=True, eq=False)
class Rates:
    """What ``rates`` returns.

    Attributes
    ----------
    table : DataFrame
        One line a ``group``: its ``rate``, the ends ``low`` and ``high`` of a 95% interval, the
        ``least`` and the ``most`` that the counts alone allow, and its number of ``people``.
    bags : int
        The number of bags.
    notes : list of str
        What was left out, filled in or assumed.
    assumption : str
        What the interval rests on.

    Examples
    --------
    >>> areas = pd.DataFrame({"a": [90, 10, 50], "b": [10, 90, 50], "yes": [80, 20, 50]})
    >>> rates(areas, groups=["a", "b"], count="yes").table.least.round(3).tolist()
    [0.467, 0.067]
    """

    table: pd.DataFrame
    bags: int
    notes: list[str]
    _sources: Sequence[Source]
    assumption: str = ASSUMPTION

    def save(self, path: AnyPath) -> list[str]:
        """Write the table as CSV, or as Parquet; return notes for the user."""
        data = pa.Table.from_pandas(self.table, preserve_index=False)
        return write_table(Table("the rates", data), path, self._sources)


def rates(
    rows: Source,
    *,
    by: str | Sequence[str] = (),
    groups: Sequence[str] = (),
    bag: str | Sequence[str] = (),
    proportion: str | None = None,
    percent: str | None = None,
    count: str | None = None,
    totals: Source | None = None,
    weight: str | None = None,
    size: str | None = None,
    published: Published | None = None,
    covariates: Sequence[str] = (),
    categorical: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> Rates:
    """Estimate the share of each subgroup that is positive.

    Parameters
    ----------
    rows : path or data frame
        One line a person or a cell, with ``by`` and ``bag``; or one line an area, with ``groups``.
    by : str or list of str
        The column of the row's group. Several columns are crossed.
    groups : list of str
        The columns with each group's head count in the area, or with its share of ``size``.
    size : str, optional
        With ``groups``, the column of all the area's people. Those in no group form one more.
        With ``by``, the people of the whole bag, where the rows are only a sample of them.
    covariates : list of str
        Further columns that may explain the totals. By default there are none.
    bag, proportion, percent, count, totals, weight, published
        The bags and their totals, as for ``fit``.
    categorical, decimal, encoding, seed, progress
        As for ``fit``.

    Returns
    -------
    Rates

    Examples
    --------
    >>> young = np.random.default_rng(0).integers(0, 501, 80)
    >>> areas = pd.DataFrame({"young": young, "old": 500 - young})
    >>> areas["voted"] = (0.4 * areas.young + 0.7 * areas.old).round()
    >>> found = rates(areas, groups=["young", "old"], count="voted").table
    >>> bool(found.rate[0] < found.rate[1])
    True
    """
    kind, total = which_total(proportion, percent, count)
    is_long = bool(by and bag) and not groups
    if not is_long and (not groups or by or weight or (totals is not None and not bag)):
        raise InputError(
            "give --by and --bag for one line a person (or a cell, with --weight), or --groups "
            "for one line an area (with --size if they leave people out, and --bag for --totals)"
        )
    others = [*as_list(by or groups), *filter(None, [weight])]
    inputs = Inputs.read(rows, totals, as_list(bag), total, others, decimal, encoding)
    table, columns = inputs.table, inputs.table.find_all(by or groups)
    if is_long:
        bags = inputs.bags(weight, total)
        codes, names, notes = _crossed(table, columns)
        cells = pd.DataFrame({"line": np.arange(len(table)), "group": codes, "heads": bags.heads})
    else:
        bags, cells, names, notes = read_areas(inputs, columns, size)
    cells = cells[cells.heads > 0]
    if not 2 <= cells.group.nunique() <= MOST_GROUPS:
        needs = f"rates needs from 2 to {MOST_GROUPS:,} groups with people in them"
        raise InputError(f"{needs}, and {table.origin} has {listing(names)}")
    where = inputs.bag_column(total, bags)
    if where.table is table and where.column in columns:
        raise InputError(f"{where} cannot hold both a group and the totals")
    sizes = read_sizes(inputs.bag_column(size, bags, anywhere=True)) if size and is_long else None
    known = read_totals(where, kind, bags.people if sizes is None else sizes, published)

    as_text = table.find_all(categorical)
    chosen = table.find_all(covariates) + as_text
    reserved = inputs.reserved(total, weight, size) | set(columns)
    usable = candidates(table, reserved, chosen) if chosen else []
    features, remarks = select_features(table, usable, chosen, as_text, bags, known)
    found, last = estimate(cells, features, bags, known, seed, progress)
    result = pd.DataFrame({"group": names}).join(found).fillna({"people": 0})
    notes = inputs.notes + notes + known.notes + remarks + last
    return Rates(result, len(bags.ids), notes, [rows] if totals is None else [rows, totals])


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
