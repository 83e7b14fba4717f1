"""Numba's compiler, with the settings that every loop of the learner shares."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, cast

from numba import njit
from numba.extending import overload

OPTIONS = {"fastmath": {"reassoc", "contract", "arcp"}, "error_model": "numpy", "nogil": True}


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk if the cache works."""
    loop = uncached = njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written to.
        loop = njit(cache=True, **OPTIONS)(function)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal loop
        try:
            return loop(*arguments)
        except Exception:  # A damaged pickle may raise anything. The loop's own errors come again.
            with suppress(Exception):
                loop.recompile()  # This empties its cache, for the next process.
            loop = uncached
            return loop(*arguments)

    overload(run, jit_options=OPTIONS, strict=False)(lambda *_: function)  # For other loops.
    return cast(Function, run)
