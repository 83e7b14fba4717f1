"""CSV as spreadsheets save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, fold, quote

SEPARATORS = ",;\t|"
HEADER_LINES = 100
"""How far down the header may be."""

SUMMARY = re.compile(
    r"((.+ )?((sub)?totals?|average)|sum|mean|overall|totale|totaal|total général"
    r"|summe|gesamt(summe|ergebnis)?|suma|somme|итого|合计|总计|合計):?"
)


class Header(NamedTuple):
    cells: list[str]
    separator: str
    last_line: int

    @property
    def width(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def read_delimited(
    origin: str, content: bytes, wanted: Sequence[str], encoding: str | None
) -> Table:
    marked = content.startswith(BOM_UTF8) or encoding is not None
    if encoding or not content.isascii():
        content = _as_utf8(origin, content, encoding or "utf-8")
    lines = content[: 2**20].splitlines(keepends=True)[:HEADER_LINES]
    header = _find_header(origin, lines, wanted)
    body = _Body(origin, content, sum(map(len, lines[: header.last_line])), header)
    saved = body.read()
    data = _without_blanks(saved)
    marked = marked and not content.isascii()
    blank_rows = len(saved) - len(data)
    table = Table(origin, data, body.place, header.separator, marked=marked, blank_rows=blank_rows)
    _refuse_summary(table)
    return table


def _as_utf8(origin: str, content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode().removeprefix(BOM_UTF8)
    except LookupError as error:
        raise ValueError(f"there is no text encoding named {quote(encoding)}") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{origin}, line {line}: this is not {encoding} text. Save the file as CSV UTF-8, or "
            "name its encoding, such as --encoding cp1252 or --encoding utf-16"
        ) from error


def _find_header(origin: str, lines: list[bytes], wanted: Sequence[str]) -> Header:
    """The line and the separator that give most of the wanted names; the first, among equals."""
    names, candidates = set(map(fold, wanted)), []
    texts = [line.decode(errors="replace") for line in lines]
    for separator in SEPARATORS:
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                candidates.append(Header(cells, separator, reader.line_num))

    def merit(line: Header) -> tuple[int, int, int]:
        # A title may repeat a name, but seldom fills three cells.
        return len(names.intersection(map(fold, line.cells))), min(line.width, 3), -line.last_line

    header = max(candidates, key=merit, default=None)
    if header is None or not header.width:
        raise ValueError(f"{origin} is empty, or has no header in its first {HEADER_LINES} lines")
    for line in candidates:
        is_above = line.separator == header.separator and line.last_line < header.last_line
        is_full = is_above and line.width >= max(header.width, 3)
        if is_full and any(re.fullmatch(r"-?[\d.,]+", cell) for cell in line.cells):
            raise ValueError(
                f"{origin}: line {line.last_line} looks like a row, but the header is on line "
                f"{header.last_line}. Move the header up, or delete the lines above it"
            )
    return header


@dataclass(frozen=True)
class _Body:
    """What lies below the header. Arrow reads it; the slower ``csv`` finds lines for messages."""

    origin: str
    content: bytes
    start: int
    header: Header

    def read(self) -> Any:
        names, separator = self.header.cells, self.header.separator
        keys, quoted = list(map(str, range(len(names)))), b'"' in self.content
        if self.start == len(self.content):
            return pa.table([pa.array([], pa.string())] * len(names), names=names)
        try:
            data = pyarrow.csv.read_csv(
                pa.py_buffer(self.content).slice(self.start),
                pyarrow.csv.ReadOptions(column_names=keys, block_size=2**22),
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
            self._refuse_malformed()
            raise ValueError(f"{self.origin} is not readable CSV: {quote(str(error))}") from error
        breaks = max(self.content.count(end, self.start) for end in (b"\n", b"\r")) if quoted else 0
        if breaks >= data.num_rows + self.content.endswith((b"\n", b"\r")) and quoted:
            self._refuse_malformed()  # Arrow lets an unclosed quote swallow the rows below it.
        return data.rename_columns(names)

    def place(self, row: int) -> str:
        return f"line {next(islice(self._records(strict=False), row, None))[0]}"

    def _records(self, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not blank, and the line that it starts on."""
        text = io.TextIOWrapper(io.BytesIO(self.content[self.start :]), "utf-8", newline="")
        reader = csv.reader(text, delimiter=self.header.separator, strict=strict)
        line = first = self.header.last_line + 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield line, cells
                line = first + reader.line_num
        except csv.Error as error:
            raise ValueError(
                f"{self.origin}, line {line}: a quotation mark is unclosed or misplaced ({error})"
            ) from error

    def _refuse_malformed(self) -> None:
        for line, cells in self._records(strict=True):
            if len(cells) != len(self.header.cells):
                raise ValueError(
                    f"{self.origin}, line {line}: {quote(self.header.separator.join(cells))} has "
                    f"{counted(len(cells), 'cell')}, but the header on line "
                    f"{self.header.last_line} has {len(self.header.cells)}. Delete the line if it "
                    f"is no row, and put quotes around a cell with {self.header.separator!r} in it"
                )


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


def _refuse_summary(table: Table) -> None:
    """A row of totals would pass for a bag of one row, and its sums for that row's features."""
    for row in range(max(len(table) - 3, 1), len(table)):
        for column, cells in enumerate(table.data.columns):
            cell = cells[row].as_py() or ""
            if SUMMARY.fullmatch(fold(cell)) and pc.sum(pc.equal(cells, cell)).as_py() == 1:
                raise table.fault(row, column, "so this looks like a row of totals. Delete it")
            if cell.strip():
                break
