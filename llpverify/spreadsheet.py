"""Text in a CSV file stays text: a cell that a spreadsheet would run gets an apostrophe."""

from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"^\s*([=@]|[-+][-+\s]*[^-+\s])"
_SIGNED_NUMBER = r"(?i)^\s*[-+]\p{Sc}?[\d.,'’\s\p{Zs}]+(e[-+]?\d+)?[%\p{Sc}\s]*$"


def guard(cells: Any) -> tuple[Any, int]:
    """Arrow strings with an apostrophe before each formula, and how many there were."""
    with suppress(pa.ArrowInvalid):  # The fast way, for a column of plain numbers.
        cells[:500].cast(pa.float64())
        cells.cast(pa.float64())
        return cells, 0
    risky = pc.match_substring_regex(cells, _FORMULA)
    if not pc.any(risky).as_py():
        return cells, 0
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    guarded = pc.utf8_replace_slice(cells, 0, 0, "'")
    return pc.if_else(risky, guarded, cells), pc.sum(risky).as_py()


def guarded(texts: list[str]) -> list[str]:
    """``guard`` for a list."""
    return list(guard(pa.array(texts, pa.string()))[0].to_pylist())


GUARDED = r"^'(?=\s*[-+=@])"
"""The apostrophe, for a reader to take off again."""
