"""Writing a ``Table`` with its cells as they came, and none that a spreadsheet would run."""

import csv
import io
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from llpverify.files import AnyPath, replacing
from llpverify.tabular import dates, numbers
from llpverify.tabular.reading import OTHER_FORMATS
from llpverify.tabular.table import Cells, Table
from llpverify.tabular.text import counted

FORMULA = r"^\s*([=@]|[-+][-+\s]*[^-+\s])"


def write_table(table: Table, path: AnyPath, numeric: set[int]) -> list[str]:
    """Write atomically, and return notes. The ``numeric`` columns are known to hold no formula."""
    suffix = Path(path).suffix.lower()
    if other := OTHER_FORMATS.get(suffix):
        raise ValueError(f"cannot write {path}, {other}; end the name in .csv or .parquet")
    with replacing(path) as scratch:
        if suffix == ".parquet":
            from pyarrow import parquet

            parquet.write_table(table.data, scratch)
            return []
        guarded = _write_csv(table, scratch, "\t" if suffix == ".tsv" else ",", numeric)
    note = (
        f"put ' before {counted(guarded, 'cell')} that a spreadsheet would run as a formula; "
        "a .parquet file would keep the text as it is"
    )
    return [note] if guarded else []


def _write_csv(table: Table, path: Path, separator: str, numeric: set[int]) -> int:
    names, guarded = _guard(pa.array(table.data.column_names))
    columns = table.data.columns
    for j, cells in enumerate(columns):
        if j not in numeric and not numbers.is_typed(cells) and not dates.is_typed(cells):
            columns[j], more = _guard(table.text(j))
            guarded += more
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(names.to_pylist())
    with path.open("wb") as file:
        line = header.getvalue().removesuffix("\r\n") + "\n"
        file.write(line.encode("utf-8-sig" if table.marked else "utf-8"))
        for batch in pa.table(columns, names=table.names).to_batches(2**16):
            file.write(_lines(batch, separator))
    return guarded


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


def _guard(cells: Cells) -> tuple[Cells, int]:
    """Put an apostrophe before each formula. A signed number is none."""
    risky = numbers.matching(cells, FORMULA)
    if risky.any():
        suspects = cells.filter(risky)
        risky[risky] = ~numbers.matching(
            numbers.tidy(suspects), "|".join(numbers.GRAMMARS.values())
        )
    if not risky.any():
        return cells, 0
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells), int(risky.sum())
