"""Keeping BLAS to one thread, for loops over small matrices."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Threads gain nothing on a cache-sized product, and on a busy machine each waits for another.

    Results then do not depend on the number of cores either. Also serves as a decorator.
    """
    with _controller(len(sys.modules)).limit(limits=1, user_api="blas"):
        yield


@lru_cache(maxsize=1)
def _controller(modules: int) -> Any:
    """Finding the libraries takes milliseconds, so look again only after an import."""
    return ThreadpoolController()
