"""Keeping BLAS to one thread, for loops over small matrices."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController

_LOCK = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Threads gain nothing on a cache-sized product, and on a busy machine each waits for another.

    Results then do not depend on the number of cores either. This also serves as a decorator.

    The limit is often shared by the whole process. Of two callers that overlap, the second would
    find 1 and put 1 back at its end, so a caller touches only the libraries that it has to lower.
    """
    blas = _libraries(len(sys.modules))
    with ExitStack() as stack:
        with _LOCK:
            threaded = [each.filepath for each in blas.lib_controllers if each.num_threads != 1]
            if threaded:
                stack.enter_context(blas.select(filepath=threaded).limit(limits=1))
        yield


def one_blas_thread_for(multiplications: int) -> AbstractContextManager[None]:
    """The same, unless the product is too small for BLAS to share out: the limit takes 20 µs."""
    return one_blas_thread() if multiplications > 2**16 else nullcontext()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Finding the libraries takes milliseconds, so look again only after an import."""
    return ThreadpoolController().select(user_api="blas")
