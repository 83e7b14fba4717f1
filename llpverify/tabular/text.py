"""Comparing users' names and categories, and quoting them in messages."""

import re
from collections.abc import Sequence
from unicodedata import normalize


def fold(text: str, match_case: bool = False) -> str:
    """The text without what typing and saving change: case, spacing and Unicode form."""
    text = normalize("NFKC", text).replace("\0", "")
    return " ".join((text if match_case else text.casefold()).split())


def fold_category(text: str, match_case: bool = False) -> str:
    """As ``fold``, and also without outer quotes, a final period, or the .0 of a whole number."""
    folded = fold(text, match_case)
    return re.sub(r"^(-?\d+)\.0+$", r"\1", folded.strip("'\"").rstrip(".") or folded)


def quote(text: str) -> str:
    """Short, and with control characters spelled out, so that it is safe in a terminal."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(texts: Sequence[str], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quote, texts[:most])) + more


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"
