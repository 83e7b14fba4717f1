"""Hypothesis strategies for any claim's parameters. They shrink towards the simplest case.

They draw plain numbers, so that a case can be printed and replayed; samples come from NumPy.
"""

from math import ceil, floor, log10
from typing import Any

from hypothesis import strategies as st

from llpverify.engine.declaration import Case
from llpverify.errors import InputError


def parameters(
    *groups: st.SearchStrategy[Case], **named: st.SearchStrategy[Any]
) -> st.SearchStrategy[Case]:
    """Join groups of dependent parameters, and named ones, into one case."""
    singles = (st.fixed_dictionaries({name: values}) for name, values in named.items())
    parts = st.tuples(*groups, *singles)
    return parts.map(lambda drawn: {name: part[name] for part in drawn for name in part})


def grid(low: float, high: float, steps_per_unit: int = 100) -> st.SearchStrategy[float]:
    """Evenly spaced round numbers, on which the search can step towards a worst case."""
    first, last = ceil(round(low * steps_per_unit, 9)), floor(round(high * steps_per_unit, 9))
    if first > last:
        raise InputError(f"no multiple of 1/{steps_per_unit} lies in [{low}, {high}]")
    return st.integers(first, last).map(lambda step: step / steps_per_unit)


def log_grid(low: float, high: float) -> st.SearchStrategy[float]:
    """Positive numbers with two digits, ten to a decade. They shrink towards 1."""
    if not 0 < low <= high:
        raise InputError(f"need 0 < low <= high, got low = {low} and high = {high}")
    rounded = grid(log10(low), log10(high), 10).map(lambda power: float(f"{10**power:.2g}"))
    return rounded.map(lambda value: float(min(max(value, low), high)))
