"""Keeping BLAS to one thread, for loops over small matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy  # noqa: F401  (Its BLAS must be loaded before the controller looks for it.)
from threadpoolctl import ThreadpoolController


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Threads gain nothing on a cache-sized product, and on a busy machine each waits for another.

    Results then do not depend on the number of cores either. Also serves as a decorator.
    """
    with _controller().limit(limits=1, user_api="blas"):
        yield


@cache
def _controller() -> Any:
    return ThreadpoolController()
