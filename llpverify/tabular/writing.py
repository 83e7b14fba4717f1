"""A table with new columns, written with its cells as they came and none that would run."""

import csv
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from llpverify.arrays import Bools, Floats, Ints
from llpverify.errors import InputError
from llpverify.files import AnyPath, check_writable, replacing
from llpverify.spreadsheet import guard
from llpverify.tabular.reading import COMPRESSED, UNREADABLE, WORKBOOKS, Source
from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, quote


@dataclass(frozen=True, eq=False)
class Predictions:
    """For each row of the input, in its order: 0 or 1, and the probability of 1.

    ``notes`` say what was skipped or filled in, and ``warning`` why the model cannot be trusted.
    """

    labels: Ints
    probabilities: Floats
    notes: list[str]
    warning: str | None
    _sources: Sequence[Source]
    _table: Table

    def to_pandas(self) -> pd.DataFrame:
        """The input's columns, and then the new ones. A CSV file's cells stay text."""
        frame: pd.DataFrame = self._table.data.to_pandas()
        if isinstance(self._sources[0], pd.DataFrame):
            frame.index = self._sources[0].index[self._table.kept]
        return frame

    def save(self, path: AnyPath) -> list[str]:
        """Write CSV, or Parquet if the name ends in .parquet; return notes for the user."""
        return write_table(self._table, path, self._sources)


def annotate(
    table: Table,
    sources: Sequence[Source],
    name: str,
    labels: Bools,
    probabilities: Floats,
    warning: str | None,
) -> Predictions:
    """Add the new columns. One of the input's that has such a name is kept under another."""
    added: dict[str, Any] = {
        name: labels.astype(np.int64),
        f"{name}_probability": probabilities.round(6),
    }
    added |= {f"{name}_warning": pa.repeat(warning, len(table))} if warning else {}
    notes = list(table.notes)
    for new, cells in added.items():
        while taken := table.matches(new):
            names, number = table.data.column_names, 1
            while table.matches(f"{new}_{number}"):
                number += 1
            old, names[taken[0]] = names[taken[0]], f"{new}_{number}"
            notes.append(f"the input's column {quote(old)} is kept as {quote(names[taken[0]])}")
            table = replace(table, data=table.data.rename_columns(names))
        table = replace(table, data=table.data.append_column(new, pa.array(cells)))
    return Predictions(added[name], probabilities, notes, warning, sources, table)


def check_table_name(path: AnyPath) -> None:
    if Path(path).suffix.lower() in {*WORKBOOKS, *COMPRESSED, *UNREADABLE}:
        raise InputError(f"cannot write {path}; end the name in .csv, .tsv or .parquet")


def write_table(table: Table, path: AnyPath, sources: Sequence[Source]) -> list[str]:
    """Write atomically, over none of the ``sources``, and return notes."""
    check_table_name(path)
    check_writable([path], inputs=[s for s in sources if isinstance(s, str | os.PathLike)])
    suffix = Path(path).suffix.lower()
    with replacing(path) as scratch:
        if suffix == ".parquet":
            from pyarrow import parquet

            parquet.write_table(table.data, scratch)
            return []
        guarded = _write_csv(table, scratch, "\t" if suffix == ".tsv" else ",")
    note = (
        f"put ' before {counted(guarded, 'cell')} that a spreadsheet would run as a formula; "
        "a .parquet file would keep the text as it is"
    )
    return [note] if guarded else []


def _write_csv(table: Table, path: Path, separator: str) -> int:
    texts = [pa.array(table.data.column_names), *map(table.text, range(len(table.names)))]
    (names, *columns), guarded = zip(*map(guard, texts), strict=True)
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(names.to_pylist())
    with path.open("wb") as file:
        line = header.getvalue().removesuffix("\r\n") + "\n"
        file.write(line.encode("utf-8-sig" if table.marked else "utf-8"))
        for batch in pa.table(columns, names=table.names).to_batches(2**16):
            file.write(_lines(batch, separator))
    return int(sum(guarded))


def _lines(batch: Any, separator: str) -> Any:
    """Arrow quotes all text or none, so quote only the batches in which a cell needs it."""

    def render(style: str) -> Any:
        sink = pa.BufferOutputStream()
        options = {"include_header": False, "delimiter": separator, "quoting_style": style}
        pyarrow.csv.write_csv(batch, sink, pyarrow.csv.WriteOptions(**options))
        return sink.getvalue()

    try:
        return render("none")
    except pa.ArrowInvalid:
        return render("needed")
