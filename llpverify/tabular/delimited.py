"""CSV as spreadsheets save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from llpverify.errors import InputError
from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, fold, quote

HEADER_LINES = 100
"""How far down the header may be."""

LONGEST_LINE = 2**24


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    last_line: int
    width: int
    """How many of its cells are filled."""


def read_delimited(
    origin: str, content: bytes, wanted: Sequence[str], encoding: str | None
) -> Table:
    """Arrow reads the rows. The slower ``csv`` finds the header, and line numbers for messages."""
    marked = content.startswith(BOM_UTF8) or encoding is not None
    if encoding or not content.isascii():
        content = _as_utf8(origin, content, encoding or "utf-8")
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = content[: 2**20].splitlines(keepends=True)[:HEADER_LINES]
    header = _find_header(origin, lines, wanted)
    body = content[sum(map(len, lines[: header.last_line])) :]
    saved = _read_body(origin, body, header)
    data = _without_blanks(saved)
    starts = cache(lambda: list(_row_starts(origin, body, header, strict=False)))
    blank = len(saved) - len(data)
    notes = (f"skipped {counted(blank, 'row')} in which every cell is empty",) if blank else ()
    marked = marked and not content.isascii()
    return Table(
        origin, data, lambda row: f"line {starts()[row]}", header.separator, None, marked, notes
    )


def _as_utf8(origin: str, content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode().removeprefix(BOM_UTF8)
    except LookupError as error:
        raise InputError(f"there is no text encoding named {quote(encoding)}") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{origin}, line {line}: this is not {encoding} text. Save the file as CSV UTF-8, or "
            "name its encoding, such as --encoding cp1252 or --encoding utf-16"
        ) from error


def _find_header(origin: str, lines: list[bytes], wanted: Sequence[str]) -> _Header:
    """The line and the separator that give most of the wanted names; the first, among equals."""
    names, candidates = set(map(fold, wanted)), []
    texts = [line.decode(errors="replace") for line in lines]
    for separator in [",", *(mark for mark in ";\t|" if mark in "".join(texts))]:
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                width = sum(bool(cell.strip()) for cell in cells)
                candidates.append(_Header(cells, separator, reader.line_num, width))

    def merit(line: _Header) -> tuple[int, int, int]:
        # A title may repeat a name, but seldom fills three cells.
        return len(names.intersection(map(fold, line.cells))), min(line.width, 3), -line.last_line

    header = max(candidates, key=merit, default=None)
    if header is None or not header.width:
        raise InputError(f"{origin} is empty, or has no header in its first {HEADER_LINES} lines")
    for line in candidates:
        is_above = line.separator == header.separator and line.last_line < header.last_line
        is_full = is_above and line.width >= max(header.width, 3)
        if is_full and any(re.fullmatch(r"-?[\d.,]+", cell) for cell in line.cells):
            raise InputError(
                f"{origin}: line {line.last_line} looks like a row, but the header is on line "
                f"{header.last_line}. Move the header up, or delete the lines above it"
            )
    return header


def _read_body(origin: str, body: bytes, header: _Header) -> Any:
    keys, separator, quoted = (
        list(map(str, range(len(header.cells)))),
        header.separator,
        b'"' in body,
    )
    try:
        data = pyarrow.csv.read_csv(
            pa.py_buffer(body or b"\n"),
            pyarrow.csv.ReadOptions(column_names=keys, block_size=LONGEST_LINE),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                invalid_row_handler=lambda row: (
                    "error" if row.text.replace(separator, "").strip() else "skip"
                ),
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(keys, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        list(_row_starts(origin, body, header, strict=True))
        raise InputError(f"{origin} is not readable CSV: {quote(str(error))}") from error
    # Arrow lets an unclosed quote swallow the lines below it.
    if quoted and max(map(body.count, (b"\n", b"\r"))) >= len(data) + (body[-1:] in b"\r\n"):
        list(_row_starts(origin, body, header, strict=True))
    return data.rename_columns(header.cells)


def _row_starts(origin: str, body: bytes, header: _Header, *, strict: bool) -> Iterator[int]:
    """The line on which each row starts. If ``strict``, a malformed row is an error."""
    text = io.TextIOWrapper(io.BytesIO(body), "utf-8", newline="")
    reader = csv.reader(text, delimiter=header.separator, strict=strict)
    line = first = header.last_line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                if strict and len(cells) != len(header.cells):
                    raise InputError(
                        f"{origin}, line {line}: {quote(header.separator.join(cells))} has "
                        f"{counted(len(cells), 'cell')}, but the header on line {first - 1} has "
                        f"{len(header.cells)}. Delete the line if it is no row, and put quotes "
                        f"around a cell with {header.separator!r} in it"
                    )
                yield line
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{origin}, line {line}: a quotation mark is unclosed or misplaced ({error})"
        ) from error


def _without_blanks(data: Any) -> Any:
    """Drop the rows with nothing in them, and the columns with neither a name nor a cell."""

    def blank(cells: Any) -> Any:
        return pc.utf8_is_space(cells).fill_null(True)

    rows = pa.scalar(True)
    for cells in data.columns:
        rows = pc.and_(rows, blank(cells))
        if not pc.any(rows).as_py():
            break
    else:
        data = data.filter(pc.invert(rows))
    named = enumerate(data.column_names)
    return data.select(
        [j for j, name in named if name.strip() or not pc.all(blank(data[j])).as_py()]
    )
