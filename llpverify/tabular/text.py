"""Comparing users' names and categories, and quoting them in messages."""

import re
from collections.abc import Sequence
from unicodedata import normalize


def fold(text: str) -> str:
    """The text without what typing and saving change: case, spacing and Unicode form."""
    return " ".join(normalize("NFKC", text).casefold().replace("\0", "").split())


def fold_category(text: str) -> str:
    """As ``fold``, and also without outer quotes, a final period, or the .0 of a whole number."""
    folded = fold(text)
    return re.sub(r"^(-?\d+)\.0+$", r"\1", folded.strip("'\"").rstrip(".") or folded)


def quote(text: str) -> str:
    """Short, and with control characters spelled out, so that it is safe in a terminal."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(texts: Sequence[str], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quote, texts[:most])) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
