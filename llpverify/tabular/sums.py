"""Lines that only add up other lines, found by their arithmetic whatever they are called."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from llpverify.arrays import Bools, Floats, Ints
from llpverify.errors import InputError
from llpverify.tabular.table import FEW_ROWS, Table
from llpverify.tabular.text import counted, listing

type SumLines = Literal["drop", "keep"]

SLACK = 0.01
"""How far, relatively, a published sum may miss the sum of its lines."""

COINCIDENCE = 1e-5
"""A match counts if innocent lines would give it in a smaller share of tables than this."""

SEARCHED = 1000
"""A long column is searched for subtotals to its end only if this many lines show one."""


def without_sums(table: Table, sums: Bools, choice: SumLines | None) -> Table:
    """Refuse a table with such lines, unless the user has said what to do with them."""
    if choice not in (None, "drop", "keep"):
        raise InputError(f"sum_lines must be 'drop' or 'keep', got {choice!r}")
    if choice == "keep" or not sums.any():
        return table
    places = listing([table.place(int(row)) for row in np.flatnonzero(sums)], 20).replace("'", "")
    if choice is None:
        raise InputError(
            f"{table.origin}, {places}: this looks like a row of totals, as it sums up other "
            "lines. Use --sum-lines drop to leave such lines out, or --sum-lines keep if they "
            "are data"
        )
    note = f"left out {counted(int(sums.sum()), 'line')} of totals in {table.origin}: {places}"
    return replace(table.without(sums), notes=(*table.notes, note))


def among_counts(columns: Sequence[Floats], keys: Iterable[Ints] = ()) -> Bools:
    """Sums add up in every complete column. They stand by their lines, share a key with them, or
    stand together at an end.
    """
    complete = [column for column in columns if (column >= 0).all()]
    values = np.column_stack(complete or [np.fmax(columns[0], 0)])
    sizes, sums = values.sum(axis=1), np.zeros(len(values), bool)
    keys = [key for key in keys if 0 < key.max(initial=0) < len(key) / 2]
    if len(values) > 10 * SEARCHED:
        heads = [np.lexsort((sizes, key))[:SEARCHED] for key in keys]
        if not any(_has_subtotals(values[head]) for head in [np.arange(SEARCHED), *heads]):
            return _total(values)
    while len(lines := np.flatnonzero((sizes > 0) & ~sums)):  # Once for each level of subtotals.
        sorts = (lines[np.lexsort((sizes[lines], key[lines]))] for key in [0 * sizes, *keys])
        searches = chain(
            (order[_subtotals(values[order])] for order in chain([lines, lines[::-1]], sorts)),
            [lines[_total(values[lines])]],
            (order[_summary(values[order])] for order in (lines, lines[::-1])),
        )
        if (new := next(filter(len, searches), None)) is None:
            break
        sums[new] = True
    return sums


def among_features(features: Iterable[Floats], lines: int, searched: int = 8) -> Bools:
    """Any one feature may be summed. Only the first few are ``searched`` for subtotals."""
    sums, footers = np.zeros(lines, bool), []
    for place, values in enumerate(features if lines > FEW_ROWS else []):
        present = values[~np.isnan(values)] if np.isnan(values.sum()) else values
        if len(present) and np.isclose(present.sum() / 2, present.max(), SLACK):
            sums |= _total(np.nan_to_num(values[:, None]))
        if place < searched and _has_subtotals(np.nan_to_num(np.abs(values[:SEARCHED, None]))):
            sums |= among_counts([np.abs(values)])
        if not np.isnan(values[-1]):
            footers.append(_is_footer(present[-1], present[:-1]))
    sums[-1:] |= sum(footers) >= max(2, len(footers) / 2)
    return sums


def _total(values: Floats) -> Bools:
    """The line that is about the sum of all the others, and far above each of them."""
    sizes = np.abs(values).sum(axis=1)
    top, is_alone = sizes.argmax(), values.shape[1] == 1
    slack = SLACK / 100 if is_alone else 5 * SLACK  # A total may hold people of no area.
    if not np.allclose(values.sum(axis=0) - values[top], values[top], slack, 0):
        return np.zeros(len(sizes), bool)
    large = 2 * sizes >= sizes[top]
    is_clear = large.sum() == 1 and np.count_nonzero(sizes) > (FEW_ROWS if is_alone else 4)
    return np.asarray(large & is_clear)


def _summary(values: Floats) -> Ints:
    """A few first lines that together are the sum of all the others."""
    sizes = values.sum(axis=1)
    few = int(np.abs(sizes.cumsum() - sizes.sum() / 2).argmin()) + 1
    joined = np.vstack([values[few:], values[:few].sum(axis=0)])
    return np.arange(few * (3 * few <= len(values) and len(joined) - 1 in _subtotals(joined)))


def _is_footer(last: float, above: Floats) -> bool:
    """Whether a value that no line above has is their sum or their mean."""
    if len(above) < FEW_ROWS:
        return False
    miss = min(abs(last - (total := above.sum())), abs(last - total / len(above)))
    return bool(miss < np.ptp(above[:SEARCHED]) / 2000 and last not in above)


def _has_subtotals(head: Floats) -> bool:
    head = head[head.any(axis=1)]
    return len(head) > 0 and max(len(_subtotals(head)), len(_subtotals(head[::-1]))) > 1


def _subtotals(values: Floats) -> Ints:
    """The lines that equal the sum of a run of lines just above them, and not by chance.

    Small numbers often add up by chance. Subtotals show by a long run, by large numbers, or by
    forming a chain in which each run starts just below the subtotal before it.
    """
    sizes, before = values.sum(axis=1), values.cumsum(axis=0) - values
    starts = np.searchsorted(sizes.cumsum() - sizes / 2, sizes.cumsum() - 2 * sizes)
    misses = np.abs(before - before[starts] - values)
    ends = np.flatnonzero((misses <= SLACK * values + 1e-6).all(axis=1) & (sizes > 1e-3))
    if not len(ends):
        return ends
    chances = _log_chances(values, starts[ends], ends, misses[ends])
    chances[pd.Index(sizes[ends]).duplicated()] = 0  # A cycle such as 1, 2, 3 counts once.
    chains: dict[int, float] = {}
    for end, start, chance in zip(
        *(x.tolist() for x in (ends, starts[ends], chances)), strict=True
    ):
        chains[end] = chance + chains.get(start - 1, 0)
    found, top, enough = [], len(values) + 1, float(np.log(COINCIDENCE / len(values)))
    for end in reversed(chains):
        if end == top - 1 or (end < top and chains[end] < enough):
            found.append(end)
            top = starts[end]
    return np.array(found, np.int64)


def _log_chances(values: Floats, starts: Ints, ends: Ints, misses: Floats) -> Floats:
    """How seldom each run's sum would come so close: its normal density, times the miss.

    The run's own covariance allows for columns that follow from each other. Four are enough.
    """
    units = np.gcd.reduce((1000 * values[:, :4]).clip(max=2**62).round().astype(np.int64)) / 1000
    terms = np.c_[np.ones(len(values)), values[:, :4] - values[0, :4]]
    products = terms[:, :, None] * terms[:, None, :]
    before = products.cumsum(axis=0) - products
    runs = before[ends] - before[starts]
    scatter = runs[:, 1:, 1:] - runs[:, 1:, :1] * runs[:, :1, 1:] / runs[:, :1, :1]
    rounding = 1e-7 * np.linalg.norm(terms[:, 1:], axis=0)  # The root of the squares' own error.
    widths = units.clip(0.001) + rounding + 2 * misses[:, :4]
    scaled = 2 * np.pi * scatter / widths[:, :, None] / widths[:, None, :]
    return np.asarray(-np.linalg.slogdet(np.eye(len(units)) + scaled).logabsdet / 2)
