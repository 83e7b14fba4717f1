"""From a CSV file, a Parquet file or a DataFrame to a ``Table``."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from llpverify.files import AnyPath
from llpverify.tabular.delimited import read_delimited
from llpverify.tabular.table import Table

Source: TypeAlias = AnyPath | pd.DataFrame

MOST_BYTES = 4 * 10**9
OTHER_FORMATS = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"], "a workbook"),
    **dict.fromkeys([".gz", ".bz2", ".xz", ".zst", ".zip"], "a compressed file"),
}


def read_table(
    source: Source, wanted: Sequence[str], decimal: str | None = None, encoding: str | None = None
) -> Table:
    """Read a table. In a CSV file, the header is the line that has the ``wanted`` names."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', got {decimal!r}")
    if isinstance(source, pd.DataFrame):
        table = Table("the DataFrame", _from_frame(source))
    else:
        table = _from_file(Path(source), wanted, encoding)
    return replace(table, decimal=decimal)


def _from_file(path: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    if other := OTHER_FORMATS.get(path.suffix.lower()):
        raise ValueError(f"{path} is {other}; save its table as plain CSV UTF-8, or as Parquet")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MOST_BYTES // 10**9} GB")
    content = path.read_bytes()
    if path.suffix.lower() != ".parquet" and not content[:4] == content[-4:] == b"PAR1":
        return read_delimited(str(path), content, wanted, encoding)
    from pyarrow.parquet import ParquetFile

    try:
        data = ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} is not a readable Parquet file: {error}") from error
    return Table(str(path), data.replace_schema_metadata())


def _from_frame(frame: pd.DataFrame) -> Any:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    return pa.table(
        [_from_series(series) for _, series in frame.items()], names=list(map(str, frame.columns))
    )


def _from_series(series: "pd.Series[Any]") -> Any:
    """Python objects may be of mixed types, so they are read as a CSV file's cells are."""
    return pa.array(series.astype("string") if series.dtype == object else series, from_pandas=True)
