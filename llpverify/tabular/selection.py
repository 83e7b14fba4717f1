"""Which columns become features. Some would explain the totals and say nothing of a new row."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.schema import Feature, infer
from llpverify.tabular.sums import SumLines, among_features, without_sums
from llpverify.tabular.table import FEW_ROWS, Table, each
from llpverify.tabular.text import counted, quote
from llpverify.tabular.totals import BagTotals

MOST_FEATURES = 2000
MOST_VALUES = 5 * 10**8
"""Rows times columns: 4 GB of floats. A column of categories counts once, as it stays sparse."""

COPY, NEAR_COPY = 0.9999, 0.99
"""Correlations with the total: one that only a copy has, and one that a true cause seldom has."""

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|uid)$|^(id|unnamed|__index)[\W_]|^index$)|[a-z]I[dD]$")


class Candidate(NamedTuple):
    """A column as the schema reads it. One that the user named is above suspicion."""

    name: str
    feature: Feature | None
    is_named: bool


def candidates(
    table: Table,
    reserved: set[int],
    chosen: Sequence[str],
    excluded: Sequence[str] | None,
    categorical: Sequence[str],
) -> list[tuple[int, bool, bool]]:
    """Each column to read, whether it is text and whether it was named.

    They are the chosen ones; or all that have no other role, unless ``excluded`` is None.
    """
    named, as_text = table.find_all(chosen), table.find_all(categorical)
    if clash := reserved.intersection(named):
        raise InputError(
            f"column {quote(table.names[min(clash)])} holds the bags' ids or totals, or labels, "
            "head counts or groups, so it cannot be a feature"
        )
    others = range(0 if excluded is None else len(table.names))
    columns = sorted(set(named or others) - reserved - set(table.find_all(excluded or [])))
    if columns[:1] == [0] and not table.names[0]:  # pandas and R save row names in this way.
        del columns[0]
    if len(columns) > MOST_FEATURES or len(table) * len(columns) > MOST_VALUES:
        raise InputError(
            f"{len(table):,} rows of {len(columns):,} columns are past the limit of "
            f"{MOST_FEATURES:,} features and {MOST_VALUES:,} values. Use --columns or --exclude"
        )
    for column in columns:
        if not table.names[column]:
            raise InputError(
                f"column {column + 1} of {table.origin} has no name. Name it, or choose the "
                "features with --columns"
            )
        table.find(table.names[column])  # No two may share a name.
    return [(j, j in as_text, j in as_text or j in named) for j in columns]


def read_features(
    table: Table, columns: Sequence[tuple[int, bool, bool]], choice: SumLines | None, sums: Bools
) -> tuple[Table, list[Candidate]]:
    """The table without its lines of totals, of which ``sums`` are known; and the columns."""

    def read(column: tuple[int, bool, bool]) -> Candidate:
        place, as_text, is_named = column
        return Candidate(table.names[place], infer(table, place, as_text), is_named)

    if not sums.any():
        found = each(read, columns, rows=len(table))
        numbers = (f.values for _, f, _ in found if f and f.schema.kind == "number")
        sums = among_features(numbers, len(table))
    table = without_sums(table, sums, choice)
    return table, each(read, columns, rows=len(table)) if sums.any() else found


def select_features(
    columns: Sequence[Candidate], bags: Grouping, totals: BagTotals, origin: str | None = None
) -> tuple[list[Feature], list[str]]:
    """The features, and notes for the user. The table ``origin``, if given, must have some."""

    def examine(column: Candidate) -> tuple[Feature | None, list[str]]:
        _, feature, is_named = column
        if feature is None:
            return None, ["left out, as most of its cells differ, like ids or free text"]
        empty, values = 0 if feature.levels else int(feature.empty.sum()), feature.values
        if not _varies(values) and not FEW_ROWS <= empty < len(values):
            return None, ["left out, as it is empty or constant"]
        by_bag = _one_each(feature, bags)
        pairs = [] if feature.levels else _pairs(by_bag, totals)
        if any(_correlation(*pair) > COPY for pair in pairs):
            return None, ["left out, as it repeats the bag's total"]
        if not is_named and (reason := _suspicion(feature, by_bag, bags, totals)):
            return None, [f"left out, as {reason}. To use it, list it in --columns"]
        fate = "a weight of their own" if empty >= FEW_ROWS else "the column's mean"
        gaps = [f"{counted(empty, 'empty cell')}, given {fate}"] if empty else []
        return feature, feature.notes + gaps

    features, notes, results = [], [], each(examine, columns, rows=len(bags.codes))
    for column, (feature, remarks) in zip(columns, results, strict=True):
        features += [feature] if feature else []
        notes += [f"column {quote(column.name)}: {remark}" for remark in remarks]
    if origin and not features:
        raise InputError("; ".join([f"{origin} has no column to learn from", *notes[:10]]))
    return features, notes


def _suspicion(
    feature: Feature, by_bag: Floats | None, bags: Grouping, totals: BagTotals
) -> str | None:
    """Why a column is probably no feature, though the user may know better."""
    if feature.schema.kind == "number" and _numbers_rows(feature):
        return "it numbers the rows"
    if _is_label(feature, bags, totals):
        return "it adds up to every bag's total, so it is the label"
    if by_bag is not None and feature.levels and len(np.unique(by_bag)) > max(len(by_bag) / 2, 2):
        return "it names the bags"
    for score, total, sizes in _pairs(by_bag, totals):
        if feature.levels:  # Put the categories in the order of their totals.
            codes = np.unique(score, return_inverse=True)[1]
            score = (np.bincount(codes, total) / np.bincount(codes))[codes]
        is_size = _is_monotone(score, sizes) or _correlation(score, sizes, 0 * sizes) > NEAR_COPY
        if _correlation(score, total, sizes) > NEAR_COPY or (
            _is_monotone(score, total) and not is_size
        ):
            return "it follows from the bag's total"
    return None


def _varies(values: Floats) -> bool:
    return len(values) > 0 and bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _one_each(feature: Feature, bags: Grouping) -> Floats | None:
    """The column's value in each bag, if it varies between bags but within none."""
    values = np.where(feature.empty, np.nan, feature.values) if feature.levels else feature.values
    if _varies(values[bags.order[: bags.rows[0]]]):  # Most columns end here.
        return None
    low, high = bags.extremes(values)
    return low if _varies(low) and not (low < high).any() else None


def _pairs(by_bag: Floats | None, totals: BagTotals) -> list[tuple[Floats, Floats, Floats]]:
    """A column's value in each bag; its share, count or number of negatives; and its size."""
    if by_bag is None:
        return []
    known = ~np.isnan(by_bag + totals.stated) & (totals.sizes > 0)
    counts, sizes = totals.stated[known], totals.sizes[known]
    forms = counts / sizes, counts, sizes - counts
    return [(by_bag[known], total, sizes) for total in forms if _varies(total)]


def _correlation(values: Floats, total: Floats, sizes: Floats) -> float:
    """Among bags of equal size. Where positives are rare, the size is nearly the negatives."""
    both, known = np.c_[values - values.mean(), total - total.mean()], sizes - sizes.mean()
    rest = both - np.outer(known, known @ both) / (known @ known or 1)
    lengths = np.linalg.norm(rest, axis=0)
    is_left = (lengths > 1e-9 * np.linalg.norm(both, axis=0)).all()
    return float(abs(rest[:, 0] @ rest[:, 1]) / lengths.prod()) if is_left else 0.0


def _is_monotone(values: Floats, total: Floats) -> bool:
    """Whether the values are a rising or a falling function of the total: a rank, a majority."""
    order = np.argsort(total)
    steps, ties = np.diff(values[order]), np.diff(total[order]) == 0
    return bool(steps.any() and not steps[ties].any() and (steps.min() >= 0 or steps.max() <= 0))


def _numbers_rows(feature: Feature) -> bool:
    """Whole numbers that all differ and leave few gaps, or mostly differ under a name like id."""
    values, n = feature.values, len(feature.values)
    is_id = ID_NAME.search(feature.schema.column)
    if n < FEW_ROWS or not (is_id or n - 1 <= np.ptp(values) < 2 * n):
        return False
    return not (values % 1).any() and len(np.unique(values)) >= (n / 2 if is_id else n)


def _is_label(feature: Feature, bags: Grouping, totals: BagTotals) -> bool:
    values, top = feature.values, feature.values == feature.values.max()
    if (totals.low == totals.high).sum() < FEW_ROWS or not (top | (values == values.min())).all():
        return False
    sides = bags.sums(top), bags.sums(~top)
    return any(((totals.low - 0.5 < s) & (s < totals.high + 0.5)).all() for s in sides)
