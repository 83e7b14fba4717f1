import os

import pytest
from hypothesis import settings

if "PYTEST_XDIST_WORKER" in os.environ:  # The workers already fill the cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


def pytest_ignore_collect(collection_path):
    """Keep the search for doctests from importing the studies and the tests' helpers."""
    if collection_path.suffix == ".py" and not collection_path.name.startswith("test_"):
        return True
    return None


@pytest.fixture
def no_shrinking(monkeypatch):
    """For tests that need a verdict, but not the smallest counterexample."""
    monkeypatch.setattr("llpverify.engine.search.SHRINKS", {True: 0, False: 0})
