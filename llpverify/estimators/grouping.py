"""From one proportion and one bag id a row to ``Bags``, with errors that name the bag."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from llpverify.problems import Bags
from llpverify.problems.arrays import Floats, Ints

ROUNDING = float(np.finfo(np.float32).eps)
"""Proportions this close are the same: float32 moves a number in [0, 1] by less."""


def bag_codes(ids: Any, n_rows: int) -> tuple[Ints, "pd.Index[Any]"]:
    """Number the bags in order of first appearance: each row's number, and each number's id."""
    if isinstance(ids, pd.MultiIndex):
        ids = ids.to_flat_index()
    if not isinstance(ids, pd.Series | pd.Index | list | range):
        ids = np.asarray(ids)
        ids = ids[:, 0] if ids.shape[1:] == (1,) else ids
        if ids.ndim != 1:
            raise ValueError(f"bags must hold one id a row, got an array of shape {ids.shape}")
    if len(ids) != n_rows:
        raise ValueError(f"bags must hold one id a row: got {len(ids)} ids for {n_rows} rows")
    codes, names = pd.Series(ids, copy=False).factorize()
    if codes.min() < 0:
        raise ValueError(f"row {codes.argmin()} has no bag id")
    return np.asarray(codes, dtype=np.int64), pd.Index(names)


def group_rows(rows: Floats, y: ArrayLike, ids: Any) -> tuple[Bags, "pd.Index[Any]"]:
    """The bags in order of first appearance, and their ids. Grouped rows are not copied."""
    codes, names = bag_codes(ids, len(rows))
    proportions = _numbers(y, len(rows))
    if (codes[1:] < codes[:-1]).any():
        order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
        rows, proportions = rows.take(order, axis=0), proportions[order]
    sizes = np.bincount(codes)
    counts = sizes * _one_proportion_each(proportions, np.cumsum(sizes) - sizes, names)
    nearest = np.rint(counts)
    counts = np.where(np.abs(counts - nearest) <= ROUNDING * sizes, nearest, counts)
    return Bags(rows, sizes, counts), names


def _numbers(y: ArrayLike, n_rows: int) -> Floats:
    try:
        proportions: Floats = column_or_1d(y, dtype=np.float64, warn=True)
    except (TypeError, ValueError) as error:
        raise ValueError(f"with bags, y must hold one proportion a row: {error}") from error
    if len(proportions) != n_rows:
        raise ValueError(
            "y must hold one proportion a row, that of the row's bag: "
            f"got {len(proportions)} for {n_rows} rows"
        )
    return proportions


def _one_proportion_each(proportions: Floats, starts: Ints, names: "pd.Index[Any]") -> Floats:
    low, high = np.minimum.reduceat(proportions, starts), np.maximum.reduceat(proportions, starts)
    for wrong, complaint in (
        (np.isnan(low), "has a row with no proportion (NaN)"),
        (low < -ROUNDING, "has the proportion {low:g}, outside [0, 1]"),
        (
            high > 1 + ROUNDING,
            "has the proportion {high:g}, outside [0, 1]; "
            "divide a percentage by 100, or a count by the size of its bag",
        ),
        (
            high > low + ROUNDING,
            "has rows that disagree about its proportion, {low:.8g} and {high:.8g}; "
            "y is the proportion of the row's bag, not the row's label",
        ),
    ):
        if wrong.any():
            j = int(wrong.argmax())
            raise ValueError(
                f"bag {names.tolist()[j]!r} {complaint.format(low=low[j], high=high[j])}"
            )
    return np.asarray(low.clip(0, 1), dtype=np.float64)
