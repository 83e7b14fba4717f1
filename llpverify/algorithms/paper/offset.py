"""The offset search of Algorithm 4: the threshold that satisfies the most bags."""

import math
from typing import NamedTuple

import numpy as np

from llpverify.arrays import Floats


class Threshold(NamedTuple):
    """Label 1 above ``value``; that satisfies ``satisfied`` bags, as does a stretch this wide."""

    value: float
    satisfied: int
    width: float = 0.0


def best_threshold(lower: Floats, upper: Floats) -> Threshold:
    """A point in as many of the intervals [lower[j], upper[j]) as possible, in O(s log s).

    A bag is satisfied from its (k+1)-th largest projection up to, but not at, its k-th largest,
    so a tie between those two leaves nothing. One-label bags have an infinite end. Of the best
    stretches between consecutive ends this takes the middle of the widest.
    """
    lower, upper = np.sort(lower), np.sort(upper)
    closed = upper.searchsorted(lower, side="right")
    depth = np.arange(1, lower.size + 1) - closed  # Right at the last of equal ends, less before.
    deepest = int(depth.max())
    if deepest <= 0:
        return Threshold(float(np.median(lower)), 0)
    best = depth == deepest
    starts, stops = lower[best], upper[closed[best]]
    widest = (stops - starts).argmax()
    start, stop = float(starts[widest]), float(stops[widest])
    return Threshold(_inside(start, stop), deepest, stop - start)


def _inside(start: float, stop: float) -> float:
    """A finite point of [start, stop), in the middle if there is one."""
    if math.isinf(start):
        return stop - max(1, abs(stop))
    if math.isinf(stop):
        return start + max(1, abs(start))
    middle = start / 2 + stop / 2
    return middle if middle < stop else start
