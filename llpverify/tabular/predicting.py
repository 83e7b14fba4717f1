"""From a ``Model`` and a table to a label for each row."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.files import AnyPath, check_writable
from llpverify.problems.arrays import Floats, Ints
from llpverify.tabular.dates import read_dates
from llpverify.tabular.model import Levels, Model, Slope
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, fold_category, listing, quote
from llpverify.tabular.writing import write_table

MANY_ROWS = 20
"""From this many rows on, a column that is mostly unseen categories is taken for a mistake."""

FAR = 100
"""A number this many standard deviations from the training mean gets a note."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of the input, in its order."""

    labels: Ints
    probabilities: Floats
    notes: list[str]
    warning: str | None
    """Why the model cannot be trusted, or None."""
    _source: Source
    _table: Table
    _numeric: set[int]

    def to_pandas(self) -> pd.DataFrame:
        """The input's columns, and then those of the prediction. A CSV file's cells stay text."""
        frame: pd.DataFrame = self._table.data.to_pandas()
        if isinstance(self._source, pd.DataFrame):
            frame.index = self._source.index
        return frame

    def save(self, path: AnyPath) -> list[str]:
        """Write CSV, or Parquet if the name ends in .parquet; return notes for the user."""
        if not isinstance(self._source, pd.DataFrame):
            check_writable([path], inputs=[self._source])
        return write_table(self._table, path, self._numeric)


def predict(
    model: Model, rows: Source, *, decimal: str | None = None, encoding: str | None = None
) -> Predictions:
    """Label each row. Columns are matched by name; others than the model's are passed on."""
    table = read_table(rows, [term.column for term in model.terms], decimal, encoding)
    columns = [table.find(term.column) for term in model.terms]
    for term, column in zip(model.terms, columns, strict=True):
        if columns.count(column) > 1 and table.names[column] != term.column:
            raise ValueError(f"{table.origin} has no column {quote(term.column)}")

    def evaluate(term: Slope | Levels, column: int) -> tuple[Floats, list[str]]:
        if isinstance(term, Slope):
            return _slope(term, table, column)
        return _levels(term, table, column)

    scores, notes = np.full(len(table), model.intercept), []
    if table.blank_rows:
        notes.append(f"skipped {counted(table.blank_rows, 'row')} in which every cell is empty")
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        results = pool.map(evaluate, model.terms, columns)
        for term, (addend, remarks) in zip(model.terms, results, strict=True):
            scores += addend
            notes += [f"column {quote(term.column)}: {remark}" for remark in remarks]
    labels, probabilities = (scores > 0).astype(np.int64), 0.5 + 0.5 * np.tanh(scores / 2)
    added = {"prediction": labels, "prediction_probability": probabilities.round(6)}
    if model.warning:
        added["prediction_warning"] = pa.repeat(model.warning, len(table))
    for name, cells in added.items():
        table = _append(table, name, cells, notes)
    numeric = {j for j, term in zip(columns, model.terms, strict=True) if isinstance(term, Slope)}
    return Predictions(labels, probabilities, notes, model.warning, rows, table, numeric)


def _slope(term: Slope, table: Table, column: int) -> tuple[Floats, list[str]]:
    if term.kind == "date":
        values, percent = read_dates(table, column), False
    else:
        values, percent = read_numbers(table, column)
    if percent != (term.kind == "percent") and (nonzero := np.abs(values) > 0).any():
        had = "had no % signs" if percent else "were percentages, such as 35%"
        raise table.fault(int(nonzero.argmax()), column, f"but in training its cells {had}")
    centered, notes = values - term.mean, []
    addend, empty = centered * term.weight, np.isnan(values)
    if empty.any():
        addend[empty] = term.empty
        fate = "the weight learned for empty cells" if term.empty else "the training mean"
        notes.append(f"{counted(int(empty.sum()), 'empty cell')}, given {fate}")
    if far := int((np.abs(centered) > FAR * term.deviation).sum()):
        notes.append(f"{counted(far, 'value')} far outside those in training; check the unit")
    return addend, notes


def _levels(term: Levels, table: Table, column: int) -> tuple[Floats, list[str]]:
    codes, texts = table.distinct(column)
    weights = np.array([term.weights.get(fold_category(text), np.nan) for text in texts])
    unseen, notes = np.isnan(weights), []
    if unseen.any():
        rows, names = int(unseen[codes].sum()), [texts[j] for j in np.flatnonzero(unseen)]
        if not term.pooled and len(table) >= MANY_ROWS and rows > len(table) / 2:
            raise ValueError(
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


def _append(table: Table, name: str, cells: Any, notes: list[str]) -> Table:
    """Add a column. One of the input's that has this name is kept under another."""
    while taken := table.matches(name):
        names, number = table.data.column_names, 1
        while table.matches(f"{name}_{number}"):
            number += 1
        old, names[taken[0]] = names[taken[0]], f"{name}_{number}"
        notes.append(f"the input's column {quote(old)} is kept as {quote(names[taken[0]])}")
        table = replace(table, data=table.data.rename_columns(names))
    return replace(table, data=table.data.append_column(name, pa.array(cells)))
