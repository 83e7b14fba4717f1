"""Dates as people write them, read as days since 1970, and durations, read as seconds."""

import numpy as np
import pandas as pd
import pyarrow as pa

from llpverify.arrays import Floats
from llpverify.tabular.numbers import NUMBER, matching, tidy
from llpverify.tabular.table import Cells, Table

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d|\d\d?\.?[- ]\D{{3,16}}[- ]\d{{4}}|\D*{_MONTH} \d\d?,? \d{{4}}"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)($|[ t]\d\d?:)"
)
"""Wider than ``FORMATS``, so that a date in another spelling is an error and not a category."""

DURATION = r"^-?\d+ days?,? \+?\d+:\d\d"

_DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%b-%y"]
_DAYS += ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%m/%d/%y", "%d/%m/%y", "%y/%m/%d"]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
FORMATS = {"ISO8601": "ISO8601"} | {day + time: day for day in _DAYS for time in _TIMES}
"""Each spelling, and that of its date alone."""

OPEN_CENTURY = 21_915
"""2030-01-01. Spreadsheets read the years 30 to 68 as 1930 to 1968, and C as 2030 to 2068."""


def is_typed(cells: Cells) -> bool:
    is_period = getattr(cells.type, "extension_name", "") == "pandas.period"
    return bool(is_period or pa.types.is_date(cells.type) or pa.types.is_timestamp(cells.type))


def read_dates(
    table: Table, column: int, advice: str = "", usual: str | None = None
) -> tuple[Floats, str | None]:
    """The days, and their spelling if only one fits. A time without a zone counts as UTC.

    One spelling must fit every cell. If several do and they disagree, one must be the ``usual``.
    """
    if is_typed(table.data.column(column)):
        moments = table.data.column(column).to_pandas(date_as_object=False)
        is_period = isinstance(moments.dtype, pd.PeriodDtype)
        return _days(moments.dt.start_time if is_period else moments, "ISO8601"), None
    encoded = tidy(table.text(column)).dictionary_encode().combine_chunks()
    texts = encoded.dictionary.to_pandas().str.upper()
    codes = encoded.indices.fill_null(len(texts)).to_numpy()
    if texts.empty:
        return np.full(len(table), np.nan), None
    texts = texts.where(matching(encoded.dictionary, DATE + r"|^\d{4}-\d\d$"), "?")  # Not 2024.
    marks = set(texts[0] + "%")  # Trying a spelling is slow, so pass over those with other marks.
    forms = [form for form in FORMATS if all(c in marks or c.isalnum() or c == " " for c in form)]
    forms = [form for form in forms if not np.isnan(_days(texts[:1], form)[0])] or ["ISO8601"]
    readings = {FORMATS[form]: _days(texts, form) for form in forms}
    whole = {form: days for form, days in readings.items() if not np.isnan(days).any()}
    whole = {usual: whole[usual]} if usual is not None and usual in whole else whole
    best = min((whole or readings).values(), key=lambda days: np.isnan(days).sum())
    is_short = ~texts.str.contains(r"\d{4}").to_numpy(bool)
    for unclear, complaint in (
        (np.isnan(best), "which is not a date in a known spelling, the same on every row"),
        (
            np.any([days != best for days in (best, *whole.values())], axis=0),
            "and nothing shows whether the day, the month or the year comes first",
        ),
        ((best >= OPEN_CENTURY) & is_short, "and nothing shows its century"),
    ):
        wrong = np.append(unclear, False)[codes]
        table.refuse(wrong, column, f"{complaint}. Write dates as 2024-01-31{advice}")
    return np.append(best, np.nan)[codes], next(iter(whole)) if len(whole) == 1 else None


def _days(cells: pd.Series[str], form: str) -> Floats:
    moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    seconds = moments.to_numpy().astype("datetime64[ms]") - np.datetime64(0, "ms")
    return np.asarray(seconds / np.timedelta64(1, "D"), dtype=np.float64)


def read_durations(table: Table, column: int) -> Floats:
    cells = table.data.column(column)
    if pa.types.is_duration(cells.type):
        return np.asarray(cells.to_pandas().dt.total_seconds(), dtype=np.float64)
    cells = tidy(table.text(column))
    seconds = np.asarray(pd.to_timedelta(cells.to_pandas(), errors="coerce").dt.total_seconds())
    wrong = matching(cells, NUMBER) | (np.asarray(cells.is_valid()) & np.isnan(seconds))
    table.refuse(wrong, column, "which is not a duration like '2 days 03:00:00' or '90 min'")
    return seconds
