"""Dates as people write them, read as days since 1970."""

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.problems.arrays import Floats
from llpverify.tabular.numbers import mostly, tidy
from llpverify.tabular.table import Cells, Table

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d|\d\d?\.?[- ]\D{{3,16}}[- ]\d{{4}}|\D*{_MONTH} \d\d?,? \d{{4}}"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)($|[ t]\d\d?:)"
)
"""Wider than ``FORMATS``, so that a date in another spelling is an error and not a category."""

_DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%b-%y"]
_DAYS += ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
_DAYS += ["%m/%d/%y", "%d/%m/%y", "%y/%m/%d"]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
FORMATS = ["ISO8601", *(day + time for day in _DAYS for time in _TIMES)]

OPEN_CENTURY = 21_915
"""2030-01-01. Spreadsheets read the years 30 to 68 as 1930 to 1968, and C as 2030 to 2068."""


def is_typed(cells: Cells) -> bool:
    return bool(pa.types.is_date(cells.type) or pa.types.is_timestamp(cells.type))


def look_like_dates(cells: Cells) -> bool:
    return len(cells) > 0 and mostly(cells, DATE)


def read_dates(table: Table, column: int, advice: str = "") -> Floats:
    """One spelling must fit every cell, and no second one. A time without a zone counts as UTC."""
    if is_typed(table.data.column(column)):
        return _days(table.data.column(column).to_pandas(date_as_object=False), "ISO8601")
    encoded = tidy(table.text(column)).dictionary_encode().combine_chunks()
    texts = encoded.dictionary.to_pandas().str.upper()
    codes = encoded.indices.fill_null(len(texts)).to_numpy()
    if texts.empty:
        return np.full(len(table), np.nan)
    texts = texts.where(texts.str.match(DATE, case=False), "?")  # 2024 alone is no date.
    fitting = [form for form in FORMATS if not np.isnan(_days(texts[:1], form)[0])] or FORMATS[:1]
    readings = sorted((_days(texts, form) for form in fitting), key=lambda d: np.isnan(d).sum())
    best, unclear = readings[0], np.isnan(readings[0])
    complaint = "which is not a date in a known spelling, the same on every row"
    if not unclear.any():
        unclear = np.any([days != best for days in readings if not np.isnan(days).any()], axis=0)
        complaint = "and nothing shows whether the day, the month or the year comes first"
    if not unclear.any() and (best >= OPEN_CENTURY).any():
        unclear = (best >= OPEN_CENTURY) & ~texts.str.contains(r"\d{4}").to_numpy(bool)
        complaint = "and nothing shows its century"
    if unclear.any():
        row = int((codes == unclear.argmax()).argmax())
        raise table.fault(row, column, f"{complaint}. Write dates as 2024-01-31{advice}")
    return np.asarray(np.append(best, np.nan)[codes], dtype=np.float64)


def _days(cells: "pd.Series[str]", form: str) -> Floats:
    moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    seconds = moments.to_numpy().astype("datetime64[ms]") - np.datetime64(0, "ms")
    return np.asarray(seconds / np.timedelta64(1, "D"), dtype=np.float64)
