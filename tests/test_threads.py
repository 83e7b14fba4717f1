import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from llpverify.threads import one_blas_thread

TWO = {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}


@pytest.fixture
def threads():
    """Give BLAS two threads, and return a function that reads how many it has."""
    np.ones((2, 2)) @ np.ones((2, 2))
    blas = ThreadpoolController().select(user_api="blas")
    with blas.limit(limits=2):
        if {library["num_threads"] for library in blas.info()} != {2}:
            pytest.skip("this BLAS has no pool of threads to limit")
        yield lambda: {library["num_threads"] for library in blas.info()}


def test_the_limit_nests_and_ends_on_an_error(threads):
    with pytest.raises(ZeroDivisionError), one_blas_thread():  # noqa: PT012
        with one_blas_thread():
            pass
        assert threads() == {1}
        1 / 0  # noqa: B018
    assert threads() == {2}


def test_callers_that_overlap_leave_blas_as_it_was():
    """In a process of its own, because BLAS may obey only the first thread that limits it."""
    assert subprocess.run([sys.executable, __file__], env=os.environ | TWO).returncode == 0


if __name__ == "__main__":
    first_in, second_in, first_out = Event(), Event(), Event()

    def first():
        with one_blas_thread():
            first_in.set()
            second_in.wait()
        first_out.set()

    def second():
        first_in.wait()
        with one_blas_thread():
            second_in.set()
            first_out.wait()

    before = ThreadpoolController().info()
    with ThreadPoolExecutor(2) as pool:
        for done in [pool.submit(first), pool.submit(second)]:
            done.result()
    assert ThreadpoolController().info() == before
