"""``rates``: from a table of people, cells or areas to a table of its groups' rates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.errors import InputError
from llpverify.files import AnyPath
from llpverify.problems.arrays import Ints
from llpverify.tabular.areas import read_areas
from llpverify.tabular.inputs import Inputs, Options
from llpverify.tabular.reading import Source
from llpverify.tabular.schema import read_categories
from llpverify.tabular.selection import select_features
from llpverify.tabular.subgroups import ASSUMPTION, estimate
from llpverify.tabular.table import Table, as_list
from llpverify.tabular.text import fold, fold_category, listing
from llpverify.tabular.totals import Kind
from llpverify.tabular.writing import write_table

MOST_GROUPS = 1000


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
        areas, cells, names, notes = read_areas(inputs, groups_as)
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
