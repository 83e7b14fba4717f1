"""Numba's compiler, with the settings that every loop of the learner shares."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, and keep the machine code if there is a folder to write it to."""
    options = {"fastmath": {"reassoc", "contract", "arcp"}, "error_model": "numpy", "nogil": True}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, njit(**options)(function))
