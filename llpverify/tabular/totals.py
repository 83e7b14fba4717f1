"""What is known of each bag's number of positives, from totals as people publish them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import pyarrow.compute as pc

from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.tabular import numbers
from llpverify.tabular.grouping import MOST_LISTED, ROUNDING, BagColumn, Grouping
from llpverify.tabular.numbers import tidy
from llpverify.tabular.table import Table, merge
from llpverify.tabular.text import counted, fold, listing, quote

type Kind = Literal["count", "proportion", "percent"]
type Published = Literal["exact", "noisy", "pooled"]

_BELOW, _ABOVE = "^(?:<|under|below|less than|fewer than) *", "^(?:>|over|above|more than) *"
MASK = r"^([^\pL\d\p{Pd}]+|[(\[]?[a-z]{1,2}[)\]]?|\D*(suppress|mask|redact|withheld|confiden)\D*)$"
"""What hides a total. A dash is none, as it often stands for 0."""

RANGES = {
    "^(negative|neg|no)$": "0",
    "^(positive|pos|yes)$": "1~",
    f"^unknown$|{MASK}": "0~",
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


class Ends(NamedTuple):
    """The least and the most that each cell allows: NaN if it is empty or ``unread``."""

    low: Floats
    high: Floats
    has_signs: bool
    unread: Bools
    masks: list[str]


def read_totals(
    where: BagColumn, kind: Kind, sizes: Floats, published: Published | None
) -> BagTotals:
    """Read and check the totals. How they were made is for ``published`` to say."""
    if published not in (None, *get_args(Published.__value__)):
        raise InputError(f"published must be 'exact', 'noisy' or 'pooled', got {published!r}")
    low, high, has_signs, unread, masks = read_ends(where.table, where.column, kind == "count")
    names = [where.lines.ids[j] for j in np.unique(where.lines.codes[unread])]
    complaint = "which is no total like 7, <5 or 5-9. If it is a code, say what it means with "
    complaint += f"--code. The bags at fault are {listing(names, MOST_LISTED)}"
    where.table.refuse(unread, where.column, complaint)
    notes = _rowless(where, low)
    low, high = (np.where(sizes > 0, x, np.nan_to_num(x)) for x in map(where.gather, (low, high)))
    if where.lines is where.bags:
        _refuse_twins(where.bags.ids, low, where)
    is_small = np.nanmax(np.abs(low), initial=0) <= 1
    if kind == "count" and (has_signs or (is_small and (low % 1 > 0).any())):
        held = "percentages" if has_signs else "fractions between 0 and 1"
        raise InputError(f"{where} holds {held}, not counts. Use --proportion")
    if is_bare := kind == "percent" and not has_signs:
        low, high = low / 100, high / 100
    exact, noisy, rounding = low == high, published == "noisy", np.zeros(len(sizes))
    most = sizes if kind == "count" else np.ones(len(sizes))
    _refuse_impossible(where, kind, low, high, None if noisy else most)
    low = low if noisy else low.clip(0, most)
    high = np.where(exact, low, np.minimum(high, most))
    if kind != "count":
        shares, low, high = low, low * sizes, high * sizes
        if is_bare and is_small and low.any():
            _refuse_fractions(where, low[exact])
            notes.append(f"every value in {where} is 1% or less")
        low[exact], rounding[exact] = _unrounded(shares[exact], sizes[exact])
        high[exact] = low[exact]
    elif published is None:
        _refuse_group_tests(where, low[exact], sizes[exact])
    stated, unknown = np.where(exact, low, np.nan), ~exact & (low == 0) & (high == sizes)
    if masks and not ((low <= 2.5) & (high > 0) & ~unknown).any():
        _refuse_masks(where, masks, low[low > 0] if kind == "count" else low[:0])
    if masked := [where.bags.ids[j] for j in np.flatnonzero(unknown)]:
        notes.append(f"{counted(len(masked), 'masked total')}, taken as unknown: {listing(masked)}")
    if ranges := int((~exact).sum()) - len(masked):
        notes.append(f"{counted(ranges, 'total')} known only to lie in a range")
    if published == "pooled":
        low, high = np.where(low > 0, np.minimum(sizes, 1), 0), np.where(high > 0, sizes, 0)
    if not (low > 0).any() or not (high < sizes).any():
        raise InputError(f"by {where}, all rows have one label or may have: nothing can be learned")
    return BagTotals(low, high, sizes, stated, rounding, noisy, notes)


def read_ends(table: Table, column: int, is_count: bool) -> Ends:
    if numbers.matching(tidy(table.text(column).unique()).drop_null(), numbers.NUMBER).all():
        values, _, unit = numbers.read_numbers(table, column, people=is_count)
        return Ends(values, values, unit == "%", np.zeros(len(values), bool), [])
    cells = tidy(table.text(column))
    encoded = cells.dictionary_encode().combine_chunks()
    ends = encoded.dictionary
    masks = [mask for mask in ends.filter(numbers.matching(ends, MASK)).to_pylist() if mask != "no"]
    for pattern, replacement in RANGES.items():
        ends = pc.replace_substring_regex(ends, pattern, replacement)
    parts = [
        tidy(pc.replace_substring_regex(ends, cut, "")).take(encoded.indices)
        for cut in ("~.*", ".*~")
    ]
    unread = np.any(
        [np.asarray(p.is_valid()) & ~numbers.matching(p, numbers.NUMBER) for p in parts], axis=0
    )
    (low, _, low_unit), (high, _, high_unit) = (
        numbers.read_numbers(table, column, cells=pc.if_else(unread, None, part), people=is_count)
        for part in parts
    )
    high = np.where(np.isnan(high) & ~np.isnan(low), np.inf, high)
    if is_count:  # "Under 5" is at most 4.
        low = np.where(numbers.matching(cells, _ABOVE + r"\d"), np.floor(low) + 1, low)
        high = np.where(numbers.matching(cells, _BELOW + r"\d"), np.ceil(high) - 1, high)
    return Ends(low, high, "%" in (low_unit, high_unit), unread, masks)


def _refuse_impossible(
    where: BagColumn, kind: Kind, low: Floats, high: Floats, most: Floats | None
) -> None:
    """Totals with added noise have no ``most``, and may be negative."""

    def has(j: int) -> str:
        noun = "a count of" if kind == "count" else "the proportion"
        return f"has {noun} {where.cell(j)[:60]} in {where}"

    def code(j: int) -> str:
        bags = np.flatnonzero(low < 0) if low[j] < 0 else np.array([j])
        cells = map(where.cell, bags[np.unique(low[bags], return_index=True)[1][:5]])
        examples = " ".join(f"--code {quote(cell)} unknown" for cell in cells)
        return f"if it is a code, say what it means, as in {examples}"

    def too_many(j: int) -> str:
        if kind != "count" or most is None:
            advice = "more than the whole bag. Use --percent or --count if it holds those"
        elif most.max() == 1:
            advice = "but only 1 row. For one line an area, use `llpverify rates --groups`"
        else:
            noun = "row" if (where.bags.rows == most).all() else "head"
            advice = (
                f"but only {counted(most[j], noun)}. Use --weight if a row stands for several "
                "people, --size if people are left out, or --published noisy"
            )
        return f"{has(j)}, {advice}; {code(j)}"

    least, limit = (-np.inf, np.inf) if most is None else (-ROUNDING, most * (1 + ROUNDING))
    where.bags.refuse(
        (np.isnan(low), lambda j: f"has no value in {where}; {code(j)}"),
        (low > high, lambda _: f"has a range in {where} that holds no number"),
        (low < least, lambda j: f"{has(j)}. If noise was added, use --published noisy; {code(j)}"),
        (low > limit, too_many),
    )


def _refuse_group_tests(where: BagColumn, counts: Floats, sizes: Floats) -> None:
    """Only 0 and 1, where true counts would have reached 2 in three bags, and so nearly surely."""
    if np.unique(counts).tolist() == [0, 1]:
        rate = 1 - (1 - counts.mean()) ** (1 / sizes.mean())
        if (1 - (1 - rate) ** sizes - sizes * rate * (1 - rate) ** (sizes - 1)).sum() >= 3:
            raise InputError(
                f"{where} holds only 0 and 1, where larger counts would be expected. Use "
                '--published pooled if 1 means "at least one", as in group tests, or '
                "--published exact if it means exactly one"
            )


def _refuse_masks(where: BagColumn, masks: list[str], shown: Floats) -> None:
    """Masks that hide the small counts are not missing at random."""
    code, limit = f"--code {quote(masks[0])}", f"{shown.min():.10g}" if len(shown) else "LIMIT"
    raise InputError(
        f"{where} has masks ({listing(masks)}) and shows no count of 1 or 2, so they may hide the "
        f"small ones. Say what each means: {code} '<{limit}' if it does, or {code} unknown if it "
        "may be any total"
    )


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
