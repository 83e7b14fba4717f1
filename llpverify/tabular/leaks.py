"""Columns that would explain the bags' totals without saying anything about a new row."""

import re

import numpy as np

from llpverify.problems.arrays import Floats
from llpverify.tabular.features import FEW_ROWS, Category, Feature, Quantity
from llpverify.tabular.totals import Grouping

COPY, NEAR_COPY = 0.9999, 0.99
"""Correlations with the total: one that only a copy has, and one that a true cause seldom has."""

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|uid)$|^(id|unnamed|__index)[\W_]|^index$)|[a-z]I[dD]$")


def repeats_total(feature: Feature, bags: Grouping, counts: Floats) -> bool:
    """One number a bag that is its count, proportion or number of negatives, in any unit."""
    values = _one_each(feature, bags) if isinstance(feature, Quantity) else None
    if values is None:
        return False
    known = ~np.isnan(values)
    return any(_correlation(values[known], total[known]) > COPY for total in _totals(bags, counts))


def suspicion(feature: Feature, bags: Grouping, counts: Floats) -> str | None:
    """Why a column is probably no feature, though the user may know better."""
    if isinstance(feature, Quantity) and _numbers_rows(feature):
        return "it numbers the rows"
    if _is_label(feature, bags, counts):
        return "it adds up to every bag's total, so it is the label"
    if (values := _one_each(feature, bags)) is None:
        return None
    if isinstance(feature, Category) and len(np.unique(values)) > max(len(values) / 2, 2):
        return "it names the bags"
    known = ~np.isnan(values)
    for total in _totals(bags, counts):
        score, total = values[known], total[known]
        if isinstance(feature, Category):  # Put the categories in the order of their totals.
            codes = np.unique(score, return_inverse=True)[1]
            score = (np.bincount(codes, total) / np.bincount(codes))[codes]
        if _correlation(score, total) > NEAR_COPY or _is_monotone(score, total):
            return "it follows from the bag's total"
    return None


def _totals(bags: Grouping, counts: Floats) -> list[Floats]:
    return [counts / bags.sizes, counts, bags.sizes - counts]


def _values(feature: Feature) -> Floats:
    if isinstance(feature, Quantity):
        return feature.values
    return np.where(feature.empty, np.nan, feature.codes)


def _one_each(feature: Feature, bags: Grouping) -> Floats | None:
    """The column's value in each bag, if it varies between bags but within none."""
    values = _values(feature)
    first = values[bags.order[: bags.sizes[0]]]
    if np.fmin.reduce(first) < np.fmax.reduce(first):  # Most columns end here.
        return None
    low, high = bags.extremes(values)
    return None if (low < high).any() or not np.fmin.reduce(low) < np.fmax.reduce(low) else low


def _correlation(values: Floats, total: Floats) -> float:
    if np.ptp(values) == 0 or np.ptp(total) == 0:
        return 0.0
    return float(abs(np.corrcoef(values, total)[0, 1]))


def _is_monotone(values: Floats, total: Floats) -> bool:
    """Whether the values are a rising or a falling function of the total: a rank, a majority."""
    order = np.argsort(total)
    steps, ties = np.diff(values[order]), np.diff(total[order]) == 0
    return bool(steps.any() and not steps[ties].any() and (steps.min() >= 0 or steps.max() <= 0))


def _numbers_rows(feature: Quantity) -> bool:
    """Whole numbers that all differ and leave few gaps, or mostly differ under a name like id."""
    values = feature.values
    if feature.kind != "number" or len(values) < FEW_ROWS:
        return False
    if ID_NAME.search(feature.name):
        least = len(values) / 2
    elif len(values) - 1 <= np.ptp(values) < 2 * len(values):
        least = len(values)
    else:
        return False
    return not (values % 1).any() and len(np.unique(values)) >= least


def _is_label(feature: Feature, bags: Grouping, counts: Floats) -> bool:
    values = _values(feature)
    high = values == values.max()
    if len(counts) < FEW_ROWS or not (high | (values == values.min())).all():
        return False
    sums = np.bincount(bags.codes, high)
    return any(np.abs(side - counts).max() < 0.5 for side in (sums, bags.sizes - sums))
