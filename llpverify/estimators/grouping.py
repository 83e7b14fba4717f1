"""From one proportion and one bag id a row to ``Bags``, with errors that name the bag."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from llpverify.arrays import Bools, Floats, Ints
from llpverify.errors import InputError
from llpverify.problems import Bags

ROUNDING = float(np.finfo(np.float32).eps)
"""Proportions this close are the same: float32 moves a number in [0, 1] by less."""


class Grouped(NamedTuple):
    """The bags in order of first appearance, their ids, and which given row each row is."""

    bags: Bags
    ids: pd.Index[Any]
    order: Ints | slice


def bag_codes(ids: Any, n_rows: int) -> tuple[Ints, pd.Index[Any]]:
    """Number the bags in order of first appearance: each row's number, and each number's id."""
    if isinstance(ids, pd.MultiIndex):
        ids = ids.to_flat_index()
    if not isinstance(ids, pd.Series | pd.Index | list | range):
        ids = np.asarray(ids)
        ids = ids[:, 0] if ids.shape[1:] == (1,) else ids
        if ids.ndim != 1:
            raise InputError(f"bags must hold one id a row, got an array of shape {ids.shape}")
    if len(ids) != n_rows:
        raise InputError(f"bags must hold one id a row: got {len(ids)} ids for {n_rows} rows")
    codes, names = pd.Series(ids, copy=False).factorize()
    if codes.min() < 0:
        raise InputError(f"row {codes.argmin()} has no bag id")
    return np.asarray(codes, dtype=np.int64), pd.Index(names)


def group_rows(
    rows: Any,
    y: ArrayLike,
    ids: Any,
    heads: Floats | None = None,
    bag_size: ArrayLike | None = None,
    y_upper: ArrayLike | None = None,
    noisy: bool = False,
) -> Grouped:
    """Every argument has one entry a row. Rows that are already grouped are not copied."""
    codes, names = bag_codes(ids, rows.shape[0])
    order: Ints | slice = slice(None)
    if (codes[1:] < codes[:-1]).any():
        order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
        rows, heads = rows[order], None if heads is None else heads[order]
    sizes = np.bincount(codes)
    bags = Bags(rows, sizes, np.zeros(len(sizes)), heads, noisy=noisy)

    def refuse(wrong: Bools, complaint: str, *values: Floats) -> None:
        if wrong.any():
            j, others = int(wrong.argmax()), names[wrong][1:].tolist()
            also = f" (so do {len(others):,} more: {str(others[:10])[1:-1]})" * bool(others)
            what = complaint.format(*(each[j] for each in values))
            raise InputError(f"bag {names.tolist()[j]!r} {what}{also}")

    def by_bag(name: str, noun: str, given: ArrayLike) -> Floats:
        values = _numbers(name, noun, given, len(codes))[order]
        low, high = (each.reduceat(values, bags.starts) for each in (np.minimum, np.maximum))
        refuse(~np.isfinite(low + high), f"has a row with no {noun} (NaN or infinity)")
        disagree = f"has rows that disagree about its {noun}, {{:.8g}} and {{:.8g}}; "
        refuse(high > low + ROUNDING, disagree + f"{name} is the bag's, not the row's", low, high)
        return np.asarray(low)

    def counts(name: str, given: ArrayLike) -> Floats:
        shares = by_bag(name, "proportion", given)
        outside = "has the proportion {:g}, outside [0, 1]; "
        if not noisy:
            hint = "if noise was added to the totals, use LLPClassifier(noisy_totals=True)"
            refuse(shares < -ROUNDING, outside + hint, shares)
            hint = "divide a percentage by 100, or a count by the size of its bag"
            refuse(shares > 1 + ROUNDING, outside + hint, shares)
        exact = bags.people * (shares if noisy else shares.clip(0, 1))
        nearest = np.where(shares == 1, exact, np.rint(exact))
        return np.where(np.abs(exact - nearest) <= ROUNDING * bags.people, nearest, exact)

    bags = replace(bags, counts=counts("y", y))
    if y_upper is not None:
        upper = counts("y_upper", y_upper)
        refuse(upper < bags.counts, "has y_upper below y")
        bags = replace(bags, upper=upper)
    if bag_size is not None:
        whole = by_bag("bag_size", "size", bag_size)
        too_small = "has bag_size {:g}, but its rows stand for {:g} people"
        refuse(whole < bags.people * (1 - ROUNDING), too_small, whole, bags.people)
        bags = replace(bags, populations=whole)
    return Grouped(bags, names, order)


def _numbers(name: str, noun: str, given: ArrayLike, n_rows: int) -> Floats:
    try:
        values: Floats = column_or_1d(given, dtype=np.float64, warn=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"with bags, {name} must hold one {noun} a row: {error}") from error
    if len(values) != n_rows:
        raise InputError(
            f"{name} must hold one {noun} a row, that of the row's bag: "
            f"got {len(values)} for {n_rows} rows"
        )
    return values
