"""A user's table with a label on every row, as ``llpverify compare`` needs it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from llpverify.arrays import Bools
from llpverify.errors import InputError
from llpverify.problems.labelled import LabelledRows
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.numbers import MISSING, matching
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.schema import infer, read_categories
from llpverify.tabular.selection import candidates, read_features, select_features
from llpverify.tabular.sums import SumLines
from llpverify.tabular.table import Codes, Table
from llpverify.tabular.text import counted, fold_category, listing, quote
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
    code: Codes = (),
    sum_lines: SumLines | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[LabelledRows, list[str]]:
    """The data, and notes for the user. Features are read and chosen as ``fit`` does it.

    The columns ``groups`` hold bags' ids. They are no features, unless ``columns`` lists them.
    """
    table = read_table(source, [label, *groups], decimal, encoding)
    column, bagged, notes = table.find(label), table.find_all(groups), []
    if column in bagged:
        raise InputError(f"bags made from {quote(label)} would give every label away")
    table = table.recoded(column, code)
    unknown = matching(table.text(column), "^unknown$")
    if unknown.any() and "unknown" in dict(code).values():
        table = table.without(unknown)
        notes.append(f"left out {counted(int(unknown.sum()), 'row')} whose label is unknown")
    if not len(table):
        raise InputError(f"{table.origin} has a header but no rows")
    reserved = {column, *set(bagged) - set(table.find_all(columns))}
    usable = candidates(table, reserved, columns, exclude, categorical)
    table, found = read_features(table, usable, sum_lines, np.zeros(len(table), bool))
    labels = _labels(table, column, positive)

    # With each row as a bag of its own, a column that repeats the totals is one that leaks labels.
    counts, ones = labels.astype(np.float64), np.ones(len(table))
    singles = Grouping(np.arange(len(table)), [""] * len(table), ones)
    totals = BagTotals(counts, counts, ones, counts, 0 * ones, noisy=False, notes=[])
    features, remarks = select_features(found, singles, totals, table.origin)
    notes += [*table.notes, *(note.replace("the bag's total", "the label") for note in remarks)]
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
    spellings, texts = table.distinct(column)
    words = list(map(fold_category, texts))
    missing = set(MISSING) - ({"-"} if "+" in words else set()) | {"unknown", "missing"}
    if len(set(words)) > 2:  # Beside 0 and 1, a negative number may be a code.
        missing |= {word for word in words if re.fullmatch(r"-\d+", word)}
    wrong = np.array([word in missing for word in words])[spellings]
    cell = quote(texts[spellings[wrong.argmax()]])
    advice = f"Use --code {cell} unknown to leave such rows out, or --code {cell} LABEL"
    table.refuse(wrong, column, f"but every row needs a label. {advice}")
    feature = infer(table, column) or read_categories(table, column)
    values, codes = np.unique(feature.values, return_inverse=True)
    if positive is None:
        if len(values) == 2:
            return np.asarray(codes == 1)
        problem = f"has {len(values):,} different values, where labels have two"
        advice = ". Name the positive one with --positive" * (len(values) > 2)
    else:
        named = np.array(words) == fold_category(positive)
        if named.any():  # 1 also stands for 1.0.
            return np.isin(codes, codes[named[spellings]])
        problem, advice = f"has no label {quote(positive)}", ""
    found = listing(sorted(texts))
    raise InputError(f"{table.describe(column)} {problem}: {found}{advice}")
