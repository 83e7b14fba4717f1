"""From a ``Model`` and a table to a label for each row."""

from dataclasses import replace

import numpy as np

from llpverify.algorithms.contract import counted_chance
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.tabular import numbers
from llpverify.tabular.model import Levels, Model, Slope
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.schema import is_respelled, obey
from llpverify.tabular.sums import SumLines, among_features, without_sums
from llpverify.tabular.table import Table, each
from llpverify.tabular.text import counted, fold_category, listing, quote
from llpverify.tabular.writing import Predictions, annotate

MANY_ROWS = 20
"""From this many rows on, a column that is mostly unseen categories is taken for a mistake."""

FAR = 100
"""A number this many standard deviations from the training mean gets a note."""


def predict(
    model: Model,
    rows: Source,
    *,
    sum_lines: SumLines | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Predictions:
    """Label each row of a file or a frame, reading each column as ``fit`` did.

    >>> import pandas as pd
    >>> age = Slope(column="age", kind="number", weight=0.1, mean=40, deviation=12, empty=0)
    >>> model = Model(0.0, [age], {"status": "determined"}, {}, [])
    >>> predict(model, pd.DataFrame({"age": [25, 70]})).labels.tolist()
    [0, 1]
    """
    names = [term.column for term in model.terms]
    # Before format 3, a workbook's 35% was learned as a plain 0.35.
    table = read_table(rows, names, decimal, encoding, percents=model.format >= 3)
    columns = [table.find(term.column) for term in model.terms]
    for term, column in zip(model.terms, columns, strict=True):
        if columns.count(column) > 1 and table.names[column] != term.column:
            raise InputError(f"{table.origin} has no column {quote(term.column)}")
    # Training's decimal marks hold, unless this file plainly has others.
    marks = {term.decimal for term in model.terms} - {None}
    usual = marks.pop() if len(marks) == 1 else None
    is_new = table.decimal or any(
        map(is_respelled, model.terms, [table] * len(columns), columns, strict=True)
    )

    def mark(term: Slope | Levels) -> str | None:
        return None if is_new else term.decimal or usual

    def read(term: Slope | Levels, column: int) -> Floats:
        if isinstance(term, Levels):
            return np.empty(0)
        return obey(term, replace(table, decimal=mark(term) or decimal), column)

    read_values = each(read, model.terms, columns, rows=len(table))
    sums = among_features(filter(len, read_values), len(table), searched=0)
    table = without_sums(table, sums, sum_lines)
    scores, notes = np.full(len(table), model.intercept), []
    for term, column, values in zip(model.terms, columns, read_values, strict=True):
        if isinstance(term, Levels):
            addend, remarks = _levels(term, table, column)
        else:
            addend, remarks = _slope(term, table, column, mark(term), values[table.kept])
        scores += addend
        notes += [f"column {quote(term.column)}: {remark}" for remark in remarks]
    probabilities = counted_chance(scores, model.chance_limits)
    table = replace(table, notes=(*table.notes, *notes))
    return annotate(table, [rows], "prediction", scores > 0, probabilities, model.warning)


def _slope(
    term: Slope, table: Table, column: int, mark: str | None, values: Floats
) -> tuple[Floats, list[str]]:
    centered = values - term.mean
    addend, empty, notes = centered * term.weight, np.isnan(centered), []
    if empty.any():
        addend[empty] = term.empty
        fate = "the weight learned for empty cells" if term.empty else "the training mean"
        notes.append(f"{counted(int(empty.sum()), 'empty cell')}, given {fate}")
    if (far := np.abs(centered) > FAR * term.deviation).any():
        if mark and far.mean() > 0.5 and not numbers.is_typed(table.data.column(column)):
            unclear = far & numbers.matching(table.text(column), rf"\d[^{mark}\d]\d\d\d\b")
            complaint = f"which under training's decimal mark {mark!r} is far from all it saw"
            table.refuse(unclear, column, f"{complaint}. Name this file's mark with --decimal")
        notes.append(
            f"{counted(int(far.sum()), 'value')} far outside those in training; check the unit"
        )
    return addend, notes


def _levels(term: Levels, table: Table, column: int) -> tuple[Floats, list[str]]:
    codes, texts = table.distinct(column)
    weights = np.array(
        [term.weights.get(fold_category(text, term.match_case), np.nan) for text in texts]
    )
    unseen, notes = np.isnan(weights), []
    if unseen.any():
        rows, names = int(unseen[codes].sum()), [texts[j] for j in np.flatnonzero(unseen)]
        if not term.pooled and len(table) >= MANY_ROWS and rows > len(table) / 2:
            raise InputError(
                f"{table.origin}: most rows of column {quote(term.column)} have categories unseen "
                f"in training, {listing(names)}; the model knows {listing(list(term.weights))}. "
                f"Spell them as in training, or fit again with --exclude {quote(term.column)}"
            )
        fate = "the weight of rare ones" if term.pooled else "the average weight"
        seen = "rare or unseen" if term.pooled else "unseen"
        notes.append(
            f"{counted(rows, 'row')} with a category {seen} in training ({listing(names)}), "
            f"given {fate}"
        )
    return np.where(unseen, term.other, weights)[codes], notes
