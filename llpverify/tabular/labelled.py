"""A user's table with a label on every row, as ``llpverify compare`` needs it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from llpverify.errors import InputError
from llpverify.problems.arrays import Bools
from llpverify.problems.labelled import LabelledRows
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.impostors import refuse_summary
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.schema import infer, read_categories
from llpverify.tabular.selection import candidates, select_features
from llpverify.tabular.table import Table
from llpverify.tabular.text import fold_category, listing, quote
from llpverify.tabular.totals import BagTotals


def read_labelled(
    source: Source,
    *,
    label: str,
    positive: str | None = None,
    groups: Sequence[str] = (),
    columns: Sequence[str] = (),
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[LabelledRows, list[str]]:
    """The data, and notes for the user. Features are read and chosen as ``fit`` does it.

    The columns ``groups`` hold bags' ids. They are no features, unless ``columns`` lists them.
    """
    table = read_table(source, [label, *groups], decimal, encoding)
    refuse_summary(table)
    if not len(table):
        raise InputError(f"{table.origin} has a header but no rows")
    labels = _labels(table, table.find(label), positive)
    if table.find(label) in (bagged := table.find_all(groups)):
        raise InputError(f"bags made from {quote(label)} would give every label away")
    chosen, as_text = table.find_all(columns), table.find_all(categorical)
    if table.find(label) in chosen:
        raise InputError(f"column {quote(label)} holds the labels, so it cannot be a feature")
    reserved = {table.find(label), *bagged} - set(chosen)
    usable = candidates(table, reserved, chosen, table.find_all(exclude))

    # With each row as a bag of its own, a column that repeats the totals is one that leaks labels.
    counts, ones = labels.astype(np.float64), np.ones(len(table))
    singles = Grouping(np.arange(len(table)), [""] * len(table), ones)
    totals = BagTotals(counts, counts, ones, counts, 0 * ones, noisy=False, notes=[])
    features, notes = select_features(table, usable, chosen, as_text, singles, totals)
    notes = [note.replace("the bag's total", "the label") for note in notes]
    if not features:
        raise InputError("; ".join([f"{table.origin} has no column to learn from", *notes[:10]]))
    frame = pd.DataFrame(
        {
            f.schema.column: pd.Categorical.from_codes(f.values.astype(int), pd.Index(f.levels))
            if f.levels
            else f.values
            for f in features
        }
    )
    ids = {name: Grouping.of(table, [name]).codes for name in groups}
    return LabelledRows.from_frame(frame.sort_index(axis=1), labels, ids), notes


def _labels(table: Table, column: int, positive: str | None) -> Bools:
    """Of two values the later one is positive by default, as are 1, true and yes."""
    feature = infer(table, column) or read_categories(table, column)
    table.refuse(feature.empty, column, "but every row needs a label")
    values, codes = np.unique(feature.values, return_inverse=True)
    if positive is None:
        if len(values) == 2:
            return np.asarray(codes == 1)
        problem = f"has {len(values):,} different values, where labels have two"
        advice = ". Name the positive one with --positive" * (len(values) > 2)
    else:
        spellings, texts = table.distinct(column)
        named = np.array([fold_category(text) == fold_category(positive) for text in texts])
        if named.any():  # 1 also stands for 1.0.
            return np.isin(codes, codes[named[spellings]])
        problem, advice = f"has no label {quote(positive)}", ""
    found = listing(sorted(table.distinct(column)[1]))
    raise InputError(f"{table.describe(column)} {problem}: {found}{advice}")
