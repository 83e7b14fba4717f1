"""Numbers as people write them: 1,234.5 and 1 234,5 and 35% and €12 and TRUE."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.arrays import Bools, Floats
from llpverify.tabular.table import Cells, Table

MISSING = ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "-", "?", "."]
LARGEST = 1e100
"""Squares of larger numbers, summed over many rows, come near overflow."""

SAMPLE = 500
"""How many cells, evenly spread, decide what a column holds. All cells must then agree."""


def _grammar(mark: str, group: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d\d\d)+)"
    digits = rf"({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?"
    return rf"^([-+]?(\p{{Sc}} *)?|\p{{Sc}} *-){digits} *(%|\p{{Sc}})?$"


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
NUMBER = "|".join([*GRAMMARS.values(), "^(true|false)$"])


class Numbers(NamedTuple):
    values: Floats
    """NaN where a cell is empty. 35% has been read as 0.35."""
    decimal: str | None = None
    unit: str = ""
    """The % or the currency sign that the cells have."""


def is_typed(cells: Cells) -> bool:
    kinds = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean
    return any(is_kind(cells.type) for is_kind in kinds)


def tidy(cells: Cells) -> Cells:
    """Lower-case text without outer spaces; null for every spelling of "no value"."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    cells = pc.ascii_lower(pc.ascii_trim(cells, ' \t\r\n\0"'))
    return pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells)


def sample(table: Table, column: int) -> Cells:
    """Some of the cells that have a value, as tidy text."""
    cells = table.data.column(column).drop_null()
    step = max(len(cells) // SAMPLE, 1) | 1
    parts = [part.take(np.arange(0, len(part), step)) for part in cells.chunks]  # Copies no column.
    return tidy(table.text(column, pa.chunked_array(parts, cells.type))).drop_null()


def matching(cells: Cells, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False), dtype=np.bool_)


def mostly(cells: Cells, pattern: str) -> bool:
    return len(cells) > 0 and bool(2 * matching(cells, pattern).sum() >= len(cells))


def read_numbers(
    table: Table, column: int, advice: str = "", *, cells: Cells = None, people: bool = False
) -> Numbers:
    """Every cell must be a finite number or empty. ``cells`` stand in for the column's own.

    If they count ``people``, 1,234 in a comma-separated file needs no other sign to be 1234.
    """
    if cells is None and is_typed(table.data.column(column)):
        numbers = Numbers(_floats(table.data.column(column)))
    else:
        cells = table.text(column) if cells is None else cells
        mark = table.decimal or _decimal_mark(table, column, cells, people)
        values, unit = _parse(table, column, cells, mark or ".", advice)
        numbers = Numbers(values, mark, unit)
    table.refuse(np.abs(numbers.values) > LARGEST, column, f"but numbers must be below {LARGEST:g}")
    return numbers


def _floats(cells: Cells) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False), dtype=np.float64)


def _parse(table: Table, column: int, cells: Cells, mark: str, advice: str) -> tuple[Floats, str]:
    with suppress(pa.ArrowInvalid):  # The fast way, for nothing but signs, digits and the mark.
        plain = cells
        if mark == ",":
            plain = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        _floats(plain[:SAMPLE])  # Arrow is slow to fail on many cells.
        return _floats(plain), ""
    cells = tidy(cells)
    for word, digit in (("false", "0"), ("true", "1")):
        cells = pc.if_else(pc.equal(cells, word), digit, cells)
    wrong = np.asarray(cells.is_valid()) & ~matching(cells, GRAMMARS[mark])
    if wrong.any() and matching(cells.filter(wrong)[:1], NUMBER)[0]:
        advice = ". Give all cells one decimal mark, and name it with --decimal"
    table.refuse(wrong, column, f"which is not a number like 1234{mark}5{advice}")
    digits = pc.replace_substring_regex(cells, rf"[^-+e\d{mark}]+", "")
    values = _floats(pc.replace_substring(digits, ",", "."))
    signs = pc.extract_regex(cells, r"(?P<sign>%|\p{Sc})")
    units = pc.struct_field(signs, 0)
    unit = pc.first(units).as_py() or ""
    other = np.asarray(pc.not_equal(units, unit).fill_null(unit == "%")) & (np.abs(values) > 0)
    have = "end in %" if unit == "%" else f"are in {unit}"
    table.refuse(other, column, f"but other cells {have}. Write them all alike")
    return (values / 100 if unit == "%" else values), unit


def shown_marks(cells: Cells) -> Counter[str]:
    """How many of these tidy cells are numbers under one decimal mark only."""
    point, comma = (matching(cells, grammar) for grammar in GRAMMARS.values())
    return +Counter({".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())})


def _decimal_mark(table: Table, column: int, cells: Cells, people: bool) -> str | None:
    """1.234 can be read both ways: ask the rest of its column, then the other columns."""
    if pc.all(pc.ascii_is_decimal(cells), min_count=0).as_py():
        return None
    if votes := shown_marks(sample(table, column)) or shown_marks(tidy(cells)):
        return votes.most_common()[0][0]
    if not matching(cells, r"\d[.,]|[.,]\d").any():
        return None
    kinds = enumerate(table.data.schema.types)
    texts = (sample(table, j) for j, kind in kinds if kind in (pa.string(), pa.large_string()))
    marks = {mark for other in texts if mostly(other, NUMBER) for mark in shown_marks(other)}
    if len(marks) == 1:
        return marks.pop()
    is_usual = table.separator == "," and not marks
    if is_usual and people:
        return "."
    table.refuse(
        matching(cells, r"\d,\d\d\d" if is_usual else r"\d[.,]\d\d\d"),
        column,
        "and nothing shows whether that mark is decimal or separates thousands. "
        "Name the file's decimal mark with --decimal . or --decimal ,",
    )
    return "."
