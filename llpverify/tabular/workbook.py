"""One sheet of a workbook, as the CSV text that holds its values in full."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from llpverify.errors import InputError
from llpverify.tabular.delimited import HEADER_LINES
from llpverify.tabular.text import fold, quote

_FORMULA = rb'<c\b(?![^>]*t="str")([^>]*)>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:%b)?\s*</c>'


def read_sheet(
    path: Path, content: bytes, wanted: Sequence[str], decimal: str, taller: int, percents: bool
) -> tuple[str, str, list[str]]:
    """The visible sheet with most of the wanted names in one line: its name, its text and notes.

    Among equals it is the first, or the tallest or the shortest if ``taller`` is 1 or -1.
    """

    def merit(sheet: CalamineSheet) -> tuple[int, int]:
        lines = ({fold(_spell(c)) for c in line} for line in sheet.to_python(nrows=HEADER_LINES))
        found = max((len(line.intersection(map(fold, wanted))) for line in lines), default=0)
        return found, taller * sheet.height

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if not names:
            raise InputError(f"{path} has only hidden sheets")
        sheet = max((book.get_sheet_by_name(n, load_merged_cells=False) for n in names), key=merit)
        origin = f"sheet {quote(sheet.name)} of {path}"
        is_xml = path.suffix.lower() in (".xlsx", ".xlsm") and content.startswith(b"PK")
        shown = _percent_cells(ZipFile(io.BytesIO(content)), sheet.name, origin) if is_xml else []
    except (CalamineError, BadZipFile, KeyError, ElementTree.ParseError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}") from error
    cells = sheet.to_python(skip_empty_area=False)
    lines = [[_spell(cell, decimal) for cell in line] for line in cells]
    for row, column in shown if percents else []:
        if type(cell := cells[row][column]) in (float, int):
            lines[row][column] = _spell(float(Decimal(str(cell)) * 100), decimal) + "%"
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return origin, text.getvalue(), [f"read only {origin}"] * (len(book.sheet_names) > 1)


def _spell(cell: Any, decimal: str = ".") -> str:
    """A float is spelled so that it reads one way only: 1.2340, as 1.234 might be 1234."""
    if not isinstance(cell, float):
        return f"{cell} 00:00:00" if type(cell) is date else str(cell)
    text = str(int(cell) if cell.is_integer() else cell)
    is_unclear = text[-4:-3] == "." and 1 <= abs(cell) < 1000
    return (text + "0" * is_unclear).replace(".", decimal)


def _percent_cells(archive: ZipFile, name: str, origin: str) -> list[tuple[int, int]]:
    """The row and column of each value shown as a percentage. A formula with no value is refused.

    Calamine tells of neither, and a reader that does would take ten times as long.
    """

    def elements(part: str, path: str) -> list[dict[str, str]]:
        found = ElementTree.fromstring(archive.read(part)).iterfind(path)
        return [{key.rpartition("}")[2]: text for key, text in e.attrib.items()} for e in found]

    link = {s["name"]: s["id"] for s in elements("xl/workbook.xml", ".//{*}sheet")}[name]
    part = {r["Id"]: r["Target"] for r in elements("xl/_rels/workbook.xml.rels", "*")}[link]
    xml = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    xml = re.sub(rb"(</?)\w+:", rb"\1", xml) if b":sheetData" in xml else xml
    # Some programs store 0 for every formula, and ask the spreadsheet to work them out.
    is_pending = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    unsolved = _FORMULA % (rb"<v\s*/>|<v></v>" + b"|<v>0</v>" * is_pending)
    if b"</f>" in xml and (cell := re.search(unsolved, xml)):
        place = b"".join(re.findall(rb'\br="(\w+)"', cell[1])).decode()
        raise InputError(
            f"{origin}: cell {place} is a formula with no stored value. Open the workbook in a "
            "spreadsheet program and save it, so that its formulas are worked out"
        )
    if "xl/styles.xml" not in archive.namelist():
        return []
    own = elements("xl/styles.xml", "{*}numFmts/*")
    codes = {"9": "0%", "10": "0.00%"} | {each["numFmtId"]: each["formatCode"] for each in own}
    styles = b"|".join(
        b"%d" % number
        for number, style in enumerate(elements("xl/styles.xml", "{*}cellXfs/*"))
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", codes.get(style.get("numFmtId", ""), ""))
    )
    pattern = rb'<c (?=[^>]*\bs="(?:%b)")[^>]*\br="([A-Z]+)(\d+)"[^>/]*>\s*<(?:f|v>[^<])' % styles
    return [
        (int(row) - 1, sum((letter - 64) * 26**j for j, letter in enumerate(letters[::-1])) - 1)
        for letters, row in (re.findall(pattern, xml) if styles else [])
    ]
