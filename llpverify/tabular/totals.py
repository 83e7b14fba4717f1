"""Which rows make a bag and how many of them are positive, with errors that name the bag."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias
from unicodedata import normalize

import numpy as np

from llpverify.problems.arrays import Floats, Ints
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.table import Table, merge
from llpverify.tabular.text import counted, fold, listing, quote

Kind: TypeAlias = Literal["count", "proportion", "percent"]

ROUNDING = 1e-6
"""Totals this close, relatively, are the same: float32 moves a number by less."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """Row i lies in the bag ``ids[codes[i]]``. The ids are sorted, whatever the rows' order."""

    codes: Ints
    ids: list[str]

    @classmethod
    def of(cls, table: Table, bag: str) -> "Grouping":
        """Ids are text, so 007 and 7 are two bags."""
        column = table.find(bag)
        if not len(table):
            raise ValueError(f"{table.origin} has a header but no rows")
        codes, texts = table.distinct(column)
        codes, ids = merge(codes, [normalize("NFC", text).strip().strip("\0") for text in texts])
        if ids[0] == "":
            raise table.fault(int(codes.argmin()), column, "but every row needs the id of its bag")
        return cls(codes, ids)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def order(self) -> Ints:
        """The rows, one bag after another."""
        return np.argsort(self.codes.astype(np.min_scalar_type(len(self.ids))), kind="stable")

    def extremes(self, values: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest value in each bag; NaN only where it has none."""
        values, starts = values[self.order], np.cumsum(self.sizes) - self.sizes
        return np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)


def bag_counts(
    rows: Table, bags: Grouping, totals: Table | None, bag: str, name: str, kind: Kind
) -> tuple[Floats, list[str]]:
    """Each bag's number of positive rows, and notes for the user."""
    table = rows if totals is None else totals
    column = table.find(name)
    if column == table.find(bag):
        raise ValueError(f"column {quote(name)} cannot hold both the bags' ids and their totals")
    values, has_signs = read_numbers(table, column)
    where = f"column {quote(table.names[column])} of {table.origin}"
    if has_signs and kind == "count":
        raise ValueError(f"{where} holds percentages, not counts. Use --proportion")
    notes: list[str] = []
    if totals is None:
        given = _from_rows(bags, values, where)
    else:
        given, notes = _from_table(bags, Grouping.of(totals, bag), values, rows.origin, where)
    if (absent := np.isnan(given)).any():
        raise ValueError(f"bag {quote(bags.ids[absent.argmax()])} has no value in {where}")
    if kind == "count":
        counts = _checked_counts(bags, given, where)
    else:
        whole = 100 if kind == "percent" and not has_signs else 1
        counts = _from_shares(bags, given, whole, has_signs, where)
    if counts.sum() in (0, len(rows)):
        raise ValueError(f"by {where}, all rows have one label, and one label places no boundary")
    return counts, notes


def _from_rows(bags: Grouping, values: Floats, where: str) -> Floats:
    """A total may stand on one row of its bag only, as merged cells are saved."""
    low, high = bags.extremes(values)
    if (differ := high - low > ROUNDING * np.abs(high)).any():
        j = differ.argmax()
        raise ValueError(
            f"the rows of bag {quote(bags.ids[j])} disagree about its total: {where} has both "
            f"{low[j]:.10g} and {high[j]:.10g}. It must give the whole bag's total on every row"
        )
    _refuse_twins(bags.ids, low, where)
    return low


def _refuse_twins(ids: list[str], totals: Floats, where: str) -> None:
    """Oslo and OSLO may be one bag, unless some such pair shows that case tells bags apart."""
    folded = list(map(fold, ids))
    if len(set(folded)) == len(ids):
        return
    names = Grouping(*merge(np.arange(len(ids)), folded))
    low, high = names.extremes(totals)
    if not (low < high).any():
        twins = [ids[j] for j in np.flatnonzero(names.codes == names.sizes.argmax())]
        raise ValueError(
            f"the bags {listing(twins)} differ only in letter case or spacing and have the same "
            f"total in {where}. Spell them alike if they are one bag, or rename one"
        )


def _from_table(
    bags: Grouping, listed: Grouping, values: Floats, origin: str, where: str
) -> tuple[Floats, list[str]]:
    if listed.sizes.max() > 1:
        j = listed.sizes.argmax()
        raise ValueError(f"bag {quote(listed.ids[j])} has {listed.sizes[j]} totals in {where}")
    totals = dict(zip(listed.ids, values[listed.order].tolist(), strict=True))
    rowless = sorted(totals.keys() - set(bags.ids))
    if absent := [name for name in bags.ids if name not in totals]:
        alike = [name for name in rowless if _loosely(name) == _loosely(absent[0])]
        hint = f". That file has {quote(alike[0])}, but ids must match as text" if alike else ""
        raise ValueError(f"{_naming(absent)} rows in {origin} but no total in {where}{hint}")
    if positive := [name for name in rowless if abs(totals[name]) > 0]:
        raise ValueError(f"{_naming(positive)} positives in {where} but no rows in {origin}")
    notes = [f"{_naming(rowless)} no rows and no positives: left out"] if rowless else []
    return np.array([totals[name] for name in bags.ids]), notes


def _loosely(name: str) -> str:
    return fold(name).removesuffix(".0").lstrip("0")


def _naming(ids: list[str]) -> str:
    return f"bag {listing(ids)} has" if len(ids) == 1 else f"the bags {listing(ids)} have"


def _checked_counts(bags: Grouping, counts: Floats, where: str) -> Floats:
    if (wrong := (counts < 0) | (counts > bags.sizes)).any():
        j = wrong.argmax()
        fault = f"only {counted(bags.sizes[j], 'row')}" if counts[j] > 0 else "none can be negative"
        raise ValueError(
            f"bag {quote(bags.ids[j])} has a count of {counts[j]:.10g} in {where}, but {fault}"
        )
    if counts.max() <= 1 and (counts % 1).any():
        raise ValueError(f"{where} holds fractions between 0 and 1, not counts. Use --proportion")
    return counts


def _from_shares(bags: Grouping, given: Floats, whole: int, has_signs: bool, where: str) -> Floats:
    shares = given / whole
    if (wrong := (shares < -ROUNDING) | (shares > 1 + ROUNDING)).any():
        j = wrong.argmax()
        is_percent = has_signs or whole == 100
        value = f"{100 * shares[j]:.10g}%" if is_percent else f"{shares[j]:.10g}"
        advice = (
            "0% to 100%" if is_percent else "0 to 1. Use --percent or --count if it holds those"
        )
        raise ValueError(
            f"bag {quote(bags.ids[j])} has the proportion {value} in {where}, outside {advice}"
        )
    counts = _unrounded(shares.clip(0, 1), bags.sizes)
    if whole == 100 and given.max() <= 1 and (counts % 1).any() and counts.max() < 0.5:
        raise ValueError(f"{where} as percentages leaves no bag one positive. Use --proportion")
    return counts


def _unrounded(shares: Floats, sizes: Ints) -> Floats:
    """33% of 3 rows is 1 row, provided that rounding explains every bag's share in this way."""
    digits = next(n for n in range(8) if np.abs(shares.round(n) - shares).max() < ROUNDING / 10)
    counts, slack = shares * sizes, (0.5 * 10.0**-digits + ROUNDING) * sizes
    gaps = np.abs(counts - np.rint(counts))
    is_rounded = (gaps <= slack).all() & (slack < 0.5)
    return np.where(is_rounded | (gaps <= ROUNDING * sizes), np.rint(counts), counts)
