"""What is known of each bag's number of positives, from totals as people publish them."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pyarrow.compute as pc

from llpverify.errors import InputError
from llpverify.problems.arrays import Bools, Floats
from llpverify.tabular import numbers
from llpverify.tabular.grouping import MOST_LISTED, ROUNDING, BagColumn, Grouping
from llpverify.tabular.table import merge
from llpverify.tabular.text import counted, fold, listing

type Kind = Literal["count", "proportion", "percent"]
type Published = Literal["exact", "noisy", "pooled"]

_BELOW, _ABOVE = "^(?:<|under|below|less than|fewer than) *", "^(?:>|over|above|more than) *"
RANGES = {
    "^(negative|neg|no)$": "0",
    "^(positive|pos|yes)$": "1~",
    r"^([^\pL\d]+|[(\[]?[a-z]{1,2}[)\]]?|\D*(suppress|mask|redact|withheld|confiden)\D*)$": "0~",
    "^(?:<=|≤|up to|at most) *(.+)": r"0~\1",
    "^(?:>=|≥|at least) *(.+)": r"\1~",
    r"^(\d.*?) *(?:\+|or more)$": r"\1~",
    f"{_BELOW}(.+)": r"0~\1",
    f"{_ABOVE}(.+)": r"\1~",
    r"^(\d[\d.,]*)%? *(?:-|–|to) *(\d[\d.,]*) *(%?)$": r"\1\3~\2\3",
}
"""In this order, these rewrite each spelling of an inexact total as LOW~HIGH, or LOW~ if open."""


@dataclass(frozen=True, eq=False)
class BagTotals:
    """Between ``low`` and ``high`` of a bag's ``sizes`` people are positive. One entry a bag."""

    low: Floats
    high: Floats
    sizes: Floats
    stated: Floats
    """The count as it was published, or NaN where that was a range."""
    rounding: Floats
    """How far the rounding of a share may have moved its count."""
    noisy: bool
    notes: list[str]


def which_total(proportion: str | None, percent: str | None, count: str | None) -> tuple[Kind, str]:
    ways: dict[Kind, str | None] = {"proportion": proportion, "percent": percent, "count": count}
    given = [(kind, name) for kind, name in ways.items() if name is not None]
    if len(given) != 1:
        raise InputError(
            "name the totals' column with exactly one of proportion, percent and count"
        )
    return given[0]


def read_sizes(where: BagColumn) -> Floats:
    """The people in each whole bag, where the rows are only a sample of it."""
    sizes = where.gather(numbers.read_numbers(where.table, where.column, people=True).values)
    people = where.bags.people
    where.bags.refuse(
        (np.isnan(sizes), lambda j: f"has no size in {where}"),
        (sizes < people * (1 - ROUNDING), lambda j: f"has more rows than its size in {where}"),
    )
    return np.maximum(sizes, people)


def read_totals(
    where: BagColumn, kind: Kind, sizes: Floats, published: Published | None
) -> BagTotals:
    """Read and check the totals. Without ``published``, they show if they are noisy or pooled."""
    if published not in (None, *get_args(Published.__value__)):
        raise InputError(f"published must be 'exact', 'noisy' or 'pooled', got {published!r}")
    bags, (low, high, has_signs) = where.bags, _read_ends(where, kind == "count")
    notes = _rowless(where, low)
    low, high = (np.where(sizes > 0, x, np.nan_to_num(x)) for x in map(where.gather, (low, high)))
    if where.lines is bags:
        _refuse_twins(bags.ids, low, where)
    if kind == "count":
        if has_signs or (np.nanmax(np.abs(low), initial=0) <= 1 and (low % 1 > 0).any()):
            held = "percentages" if has_signs else "fractions between 0 and 1"
            raise InputError(f"{where} holds {held}, not counts. Use --proportion")
        published = published or _how_published(low[low == high], sizes[low == high])
    elif kind == "percent" and not has_signs:
        low, high = low / 100, high / 100
    exact, noisy, rounding = low == high, published == "noisy", np.zeros(len(sizes))
    most = sizes if kind == "count" else np.ones(len(sizes))
    _refuse_impossible(where, "percent" if has_signs else kind, low, high, None if noisy else most)
    low = low if noisy else low.clip(0, most)
    high = np.where(exact, low, np.minimum(high, most))
    if kind == "percent" and not has_signs and 0 < low.max() <= 0.01:
        _refuse_fractions(where, (low * sizes)[exact])
        notes.append(f"every value in {where} is 1% or less")
    if kind != "count":
        shares, low, high = low, low * sizes, high * sizes
        low[exact], rounding[exact] = _unrounded(shares[exact], sizes[exact])
        high[exact] = low[exact]
    stated = np.where(exact, low, np.nan)
    if masked := [bags.ids[j] for j in np.flatnonzero(~exact & (low == 0) & (high == sizes))]:
        notes.append(f"{counted(len(masked), 'masked total')}, taken as unknown: {listing(masked)}")
    if ranges := int((~exact).sum()) - len(masked):
        notes.append(f"{counted(ranges, 'total')} known only to lie in a range")
    if published == "pooled":
        low, high = np.where(low > 0, np.minimum(sizes, 1), 0), np.where(high > 0, sizes, 0)
    if published in ("noisy", "pooled"):
        read = "having added noise" if noisy else 'pooled tests, in which 1 means "at least one"'
        notes.append(f"the totals are read as {read}. If that is wrong, use --published exact")
    if not (low > 0).any() or not (high < sizes).any():
        raise InputError(
            f"by {where}, all rows have one label or may have: there is nothing to learn"
        )
    return BagTotals(low, high, sizes, stated, rounding, noisy, notes)


def _refuse_impossible(
    where: BagColumn, kind: Kind, low: Floats, high: Floats, most: Floats | None
) -> None:
    """Totals with added noise have no ``most``, and may be negative."""

    def has(j: int) -> str:
        value = f"{100 * low[j]:.10g}%" if kind == "percent" else f"{low[j]:.10g}"
        return f"has {'a count of' if kind == 'count' else 'the proportion'} {value} in {where}"

    def too_many(j: int) -> str:
        if kind != "count" or most is None:
            return f"{has(j)}, more than the whole bag. Use --percent or --count if it holds those"
        if most.max() == 1:
            return f"{has(j)}, but only 1 row. For one line an area, use `llpverify rates --groups`"
        noun = "row" if (where.bags.rows == most).all() else "head"
        return (
            f"{has(j)}, but only {counted(most[j], noun)}. Use --weight if a row stands for "
            "several people, --size if people are left out, or --published noisy"
        )

    least, limit = (-np.inf, np.inf) if most is None else (-ROUNDING, most * (1 + ROUNDING))
    where.bags.refuse(
        (np.isnan(low), lambda _: f"has no value in {where}. Write * for a total that is unknown"),
        (low > high, lambda _: f"has a range in {where} that holds no number"),
        (low < least, lambda j: f"{has(j)}. If noise was added, use --published noisy"),
        (low > limit, too_many),
    )


def _read_ends(where: BagColumn, is_count: bool) -> tuple[Floats, Floats, bool]:
    """The least and the most that each cell allows, and whether the cells have % signs."""
    table, column = where.table, where.column
    if numbers.matching(
        numbers.tidy(table.text(column).unique()).drop_null(), numbers.NUMBER
    ).all():
        values, _, unit = numbers.read_numbers(table, column, people=is_count)
        return values, values, unit == "%"
    cells = numbers.tidy(table.text(column))
    encoded = cells.dictionary_encode().combine_chunks()
    ends = encoded.dictionary
    for pattern, replacement in RANGES.items():
        ends = pc.replace_substring_regex(ends, pattern, replacement)
    parts = [
        pc.replace_substring_regex(ends, cut, "").take(encoded.indices) for cut in ("~.*", ".*~")
    ]
    lows, highs = map(numbers.tidy, parts)
    wrong = np.any(
        [np.asarray(p.is_valid()) & ~numbers.matching(p, numbers.NUMBER) for p in (lows, highs)],
        axis=0,
    )
    names = [where.lines.ids[j] for j in np.unique(where.lines.codes[wrong])]
    complaint = "which is no total like 7, <5, 5-9 or *. The bags at fault are "
    table.refuse(wrong, column, complaint + listing(names, MOST_LISTED))
    low, _, low_unit = numbers.read_numbers(table, column, cells=lows, people=is_count)
    high, _, high_unit = numbers.read_numbers(table, column, cells=highs, people=is_count)
    high = np.where(np.isnan(high) & ~np.isnan(low), np.inf, high)
    if is_count:  # "Under 5" is at most 4.
        low = np.where(numbers.matching(cells, _ABOVE + r"\d"), np.floor(low) + 1, low)
        high = np.where(numbers.matching(cells, _BELOW + r"\d"), np.ceil(high) - 1, high)
    return low, high, "%" in (low_unit, high_unit)


def _rowless(where: BagColumn, low: Floats) -> list[str]:
    """A bag that only the second table has must have no positives."""
    known = set(where.bags.ids)
    rowless: Bools = np.array([name not in known for name in where.lines.ids])
    if not rowless.any():
        return []
    where.gather(low)  # A misspelt id is told best from the side of the rows.
    positive = rowless & (where.lines.extremes(low)[1] > 0)
    where.lines.refuse((positive, lambda j: f"has positives in {where} but no rows"))
    names = listing([where.lines.ids[j] for j in np.flatnonzero(rowless)])
    return [f"{names} {'has' if rowless.sum() == 1 else 'have'} no rows and no positives: left out"]


def _refuse_twins(ids: list[str], totals: Floats, where: BagColumn) -> None:
    """Oslo and OSLO may be one bag, unless some such pair shows that case tells bags apart."""
    names = Grouping(*merge(np.arange(len(ids)), list(map(fold, ids))), np.ones(len(ids)))
    if len(names.ids) < len(ids) and not np.less(*names.extremes(totals)).any():
        twins = [ids[j] for j in np.flatnonzero(names.codes == names.rows.argmax())]
        raise InputError(
            f"the bags {listing(twins)} differ only in letter case or spacing and have the same "
            f"total in {where}. Spell them alike if they are one bag, or rename one"
        )


def _how_published(counts: Floats, sizes: Floats) -> Published:
    """Noise gives several negative counts near 0, unlike a code such as -99 for "unknown".

    Pooled tests give only 0 and 1, where true counts would have reached 2 in five bags or more.
    """
    values = np.unique(counts)
    if len(negative := values[values < 0]) > 1:
        near, far = (
            -negative[-2] <= max(2, counts[counts >= 0].std()),
            -negative[0] > 3 * values[-1],
        )
        return "noisy" if near and not far else "exact"
    if values.tolist() != [0, 1]:
        return "exact"
    rate = 1 - (1 - counts.mean()) ** (1 / sizes.mean())
    several = 1 - (1 - rate) ** sizes - sizes * rate * (1 - rate) ** (sizes - 1)
    return "pooled" if several.sum() >= 5 else "exact"


def _refuse_fractions(where: BagColumn, counts: Floats) -> None:
    """Values up to 1 are shares under the wrong option, unless as percentages they count people."""
    if (np.abs(counts - counts.round()) > 0.1).any() or counts.max(initial=0) < 0.5:
        raise InputError(
            f"{where} has no value above 1, so it seems to hold shares from 0 to 1. Use "
            "--proportion. If they are percentages below 1%, write them with a % sign"
        )


def _unrounded(shares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """33% of 3 rows is 1 row, provided that rounding explains every bag's share in this way.

    Returns the counts, and how far rounding may still have moved them.
    """
    digits = next(n for n in range(8) if np.allclose(shares.round(n), shares, 0, ROUNDING / 10))
    counts, slack = shares * sizes, (0.5 * 10.0 ** -max(digits, 1) + ROUNDING) * sizes
    gaps = np.abs(counts - np.rint(counts))
    is_rounded = (gaps <= slack).all() & (slack < 0.5) & (sizes % 1 == 0)
    whole = np.where(
        is_rounded | ((gaps <= ROUNDING * sizes) & (sizes % 1 == 0)), np.rint(counts), counts
    )
    return whole, np.where(is_rounded, 0, slack)
