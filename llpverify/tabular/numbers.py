"""Numbers as people write them: 1,234.5 and 1 234,5 and 35% and €12 and TRUE."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.problems.arrays import Bools, Floats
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


class Numbers(NamedTuple):
    """``values`` is NaN where a cell is empty. If ``percent``, 35% has been read as 0.35."""

    values: Floats
    percent: bool = False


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
    return bool(2 * matching(cells, pattern).sum() >= len(cells))


def look_like_numbers(cells: Cells) -> bool:
    """Whether half of these tidy cells are numbers, none of them a code such as 007."""
    numbers = "|".join([*GRAMMARS.values(), "^(true|false)$"])
    return mostly(cells, numbers) and not matching(cells, r"^0\d+$").any()


def read_numbers(table: Table, column: int, advice: str = "") -> Numbers:
    """Every cell must be a finite number or empty."""
    cells = table.data.column(column)
    if is_typed(cells):
        numbers = Numbers(_floats(cells))
    else:
        cells = table.text(column)
        numbers = _parse(table, column, cells, _decimal_mark(table, column, cells), advice)
    if (huge := np.abs(numbers.values) > LARGEST).any():
        raise table.fault(int(huge.argmax()), column, f"but numbers must be below {LARGEST:g}")
    return numbers


def _floats(cells: Cells) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False), dtype=np.float64)


def _plain(cells: Cells, mark: str) -> Floats | None:
    """The fast way, for a column with nothing but signs, digits and the decimal mark."""
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        _floats(cells[:SAMPLE])  # Arrow is slow to fail on many cells.
        return _floats(cells)
    return None


def _parse(table: Table, column: int, cells: Cells, mark: str, advice: str) -> Numbers:
    if (values := _plain(cells, mark)) is not None:
        return Numbers(values)
    cells = tidy(cells)
    if (values := _plain(cells, mark)) is not None:
        return Numbers(values)
    for word, digit in (("false", "0"), ("true", "1")):
        cells = pc.if_else(pc.equal(cells, word), digit, cells)
    wrong = np.asarray(cells.is_valid()) & ~matching(cells, GRAMMARS[mark])
    if wrong.any():
        raise table.fault(wrong.argmax(), column, f"which is not a number like 1234{mark}5{advice}")
    digits = pc.replace_substring_regex(cells, rf"[^-+e\d{mark}]+", "")
    values = _floats(pc.replace_substring(digits, ",", "."))
    percent = np.asarray(pc.ends_with(cells, "%").fill_null(False))
    if not percent.any():
        return Numbers(values)
    if (bare := ~percent & (np.abs(values) > 0)).any():
        raise table.fault(bare.argmax(), column, "but other cells end in %. Write them all alike")
    return Numbers(values / 100, percent=True)


def _votes(cells: Cells) -> Counter[str]:
    """How many of these tidy cells are numbers under one decimal mark only."""
    point, comma = (matching(cells, grammar) for grammar in GRAMMARS.values())
    return +Counter({".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())})


def _decimal_mark(table: Table, column: int, cells: Cells) -> str:
    """1.234 can be read both ways: ask the rest of its column, then the other columns."""
    if table.decimal:
        return table.decimal
    if not (votes := _votes(sample(table, column))):
        if (
            pc.all(pc.ascii_is_decimal(cells)).as_py()
            or not matching(cells, r"\d[.,]|[.,]\d").any()
        ):
            return "."
        votes = _votes(tidy(cells))
    if votes:
        return votes.most_common()[0][0]
    kinds = enumerate(table.data.schema.types)
    texts = (sample(table, j) for j, kind in kinds if kind in (pa.string(), pa.large_string()))
    marks = {mark for other in texts if look_like_numbers(other) for mark in _votes(other)}
    if len(marks) == 1:
        return marks.pop()
    is_usual = table.separator == "," and not marks
    unclear = matching(cells, r"\d,\d\d\d" if is_usual else r"\d[.,]\d\d\d")
    if not unclear.any():
        return "."
    raise table.fault(
        unclear.argmax(),
        column,
        "and nothing shows whether that mark is decimal or separates thousands. "
        "Name the file's decimal mark with --decimal . or --decimal ,",
    )
