"""From a file or a data frame to a ``Table``."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.errors import InputError
from llpverify.files import AnyPath
from llpverify.tabular.delimited import read_delimited
from llpverify.tabular.table import Table
from llpverify.tabular.workbook import read_sheet


class ArrowFrame(Protocol):
    """A polars frame, an Arrow table, or any other that Arrow can take."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


type Source = AnyPath | pd.DataFrame | ArrowFrame

MOST_BYTES = 4 * 10**9
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
UNREADABLE = {".zip", ".zst", ".7z", ".numbers"}


def read_table(
    source: Source,
    wanted: Sequence[str],
    decimal: str | None = None,
    encoding: str | None = None,
    *,
    taller: int = 0,
    percents: bool = True,
) -> Table:
    """Read a table. In a CSV file or a sheet, the header is the line with the ``wanted`` names."""
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', got {decimal!r}")
    if not isinstance(source, str | os.PathLike):
        return Table("the DataFrame", _from_frame(source), decimal=decimal)
    path = Path(source)
    content = _content(path)
    if path.suffix.lower() in WORKBOOKS:
        origin, text, notes = read_sheet(path, content, wanted, decimal or ".", taller, percents)
        table = read_delimited(origin, text.encode(), wanted, "utf-8")
        return replace(table, decimal=decimal, notes=(*table.notes, *notes))
    if path.suffix.lower() != ".parquet" and not content[:4] == content[-4:] == b"PAR1":
        return replace(read_delimited(str(path), content, wanted, encoding), decimal=decimal)
    try:
        frame = pd.read_parquet(io.BytesIO(content), dtype_backend="pyarrow")
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from error
    if frame.index.names == [None] and not isinstance(frame.index, pd.RangeIndex):
        frame.index.name = "__index_level_0__"  # Its name in the file. It may hold the rows' ids.
    return Table(str(path), _from_frame(frame), decimal=decimal)


def _content(path: Path) -> bytes:
    if path.suffix.lower() in UNREADABLE:
        raise InputError(f"{path} is a compressed file of a kind that cannot be read; unpack it")
    content = io.BytesIO()
    with COMPRESSED.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            while max(content.tell(), path.stat().st_size) <= MOST_BYTES:
                if not content.write(file.read(2**24)):
                    return content.getvalue()
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{path} cannot be read to its end: {error}") from error
    raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 10**9} GB")


def _from_frame(frame: pd.DataFrame | ArrowFrame) -> Any:
    if isinstance(frame, pd.DataFrame):
        named = [name for name in frame.index.names if name is not None and name not in frame]
        frame = frame.reset_index(named) if named else frame
        data = pa.table([_from_series(s) for _, s in frame.items()], list(map(str, frame.columns)))
    elif hasattr(frame, "__arrow_c_stream__"):
        data = pa.table(frame)
    else:
        raise TypeError(f"a table must be a path or a data frame, not {type(frame).__name__}")
    return pa.table(list(map(_without_views, data.columns)), data.column_names)


def _from_series(series: pd.Series[Any]) -> Any:
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.categories.dtype.kind == "O":
        series = series.map(str, na_action="ignore").astype("category")  # Such as pd.cut's.
    elif series.dtype in (object, complex):  # Arrow has no type for these, so read them as text.
        is_float = np.array([isinstance(cell, float) for cell in series], bool)
        series = series.astype("string")
        series = series.mask(is_float, series.str.removesuffix(".0"))
    return pa.array(series, from_pandas=True)


def _without_views(cells: Any) -> Any:
    """Few of Arrow's functions take its newer layout for text."""
    if getattr(cells.type, "value_type", cells.type) != pa.string_view():
        return cells
    if pa.types.is_dictionary(cells.type):
        return cells.cast(pa.dictionary(pa.int32(), pa.string()))
    return cells.cast(pa.string()) if cells.type == pa.string_view() else cells
