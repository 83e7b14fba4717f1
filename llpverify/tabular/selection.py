"""Which columns become features. Some would explain the totals and say nothing of a new row."""

import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from llpverify.errors import InputError
from llpverify.problems.arrays import Floats
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.schema import FEW_ROWS, Feature, infer
from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, quote
from llpverify.tabular.totals import BagTotals

MOST_FEATURES = 2000
MOST_VALUES = 5 * 10**8
"""Rows times columns: 4 GB of floats. A column of categories counts once, as it stays sparse."""

COPY, NEAR_COPY = 0.9999, 0.99
"""Correlations with the total: one that only a copy has, and one that a true cause seldom has."""

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|uid)$|^(id|unnamed|__index)[\W_]|^index$)|[a-z]I[dD]$")


def candidates(
    table: Table, reserved: set[int], chosen: Sequence[int], excluded: Sequence[int] = ()
) -> list[int]:
    """The user's choice, or every column that has no other role."""
    if clash := reserved.intersection(chosen):
        raise InputError(
            f"column {quote(table.names[min(clash)])} holds the bags' ids or totals, or head "
            "counts or groups, so it cannot be a feature"
        )
    columns = sorted(set(chosen or range(len(table.names))) - reserved - set(excluded))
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
    return columns


def select_features(
    table: Table,
    columns: Sequence[int],
    chosen: Collection[int],
    categorical: Collection[int],
    bags: Grouping,
    totals: BagTotals,
) -> tuple[list[Feature], list[str]]:
    """The features, and notes for the user. A column that the user named is above suspicion."""

    def examine(column: int) -> tuple[Feature | None, list[str]]:
        feature = infer(table, column, column in categorical)
        if feature is None:
            return None, ["left out, as most of its cells differ, like ids or free text"]
        empty, values = 0 if feature.levels else int(feature.empty.sum()), feature.values
        if not _varies(values) and not FEW_ROWS <= empty < len(values):
            return None, ["left out, as it is empty or constant"]
        each = _one_each(feature, bags)
        if not feature.levels and any(_correlation(*pair) > COPY for pair in _pairs(each, totals)):
            return None, ["left out, as it repeats the bag's total"]
        is_named = column in chosen or column in categorical
        if not is_named and (reason := _suspicion(feature, each, bags, totals)):
            return None, [f"left out, as {reason}. To use it, list it in --columns"]
        fate = "a weight of their own" if empty >= FEW_ROWS else "the column's mean"
        return feature, feature.notes + [f"{counted(empty, 'empty cell')}, given {fate}"] * (
            empty > 0
        )

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        results = list(pool.map(examine, columns))
    notes = [
        f"column {quote(table.names[column])}: {note}"
        for column, (_, remarks) in zip(columns, results, strict=True)
        for note in remarks
    ]
    return [feature for feature, _ in results if feature], notes


def _suspicion(
    feature: Feature, each: Floats | None, bags: Grouping, totals: BagTotals
) -> str | None:
    """Why a column is probably no feature, though the user may know better."""
    if feature.schema.kind == "number" and _numbers_rows(feature):
        return "it numbers the rows"
    if _is_label(feature, bags, totals):
        return "it adds up to every bag's total, so it is the label"
    if each is not None and feature.levels and len(np.unique(each)) > max(len(each) / 2, 2):
        return "it names the bags"
    for score, total in _pairs(each, totals):
        if feature.levels:  # Put the categories in the order of their totals.
            codes = np.unique(score, return_inverse=True)[1]
            score = (np.bincount(codes, total) / np.bincount(codes))[codes]
        if _correlation(score, total) > NEAR_COPY or _is_monotone(score, total):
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


def _pairs(each: Floats | None, totals: BagTotals) -> list[tuple[Floats, Floats]]:
    """A column's value in each bag, beside the bag's share, count and number of negatives."""
    if each is None:
        return []
    known = ~np.isnan(each + totals.stated) & (totals.sizes > 0)
    counts, sizes = totals.stated[known], totals.sizes[known]
    return [(each[known], t) for t in (counts / sizes, counts, sizes - counts) if _varies(t)]


def _correlation(values: Floats, total: Floats) -> float:
    return float(abs(np.corrcoef(values, total)[0, 1])) if _varies(values) else 0.0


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
