import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture
def no_shrinking(monkeypatch):
    """For tests that need a verdict, but not the smallest counterexample."""
    monkeypatch.setattr("llpverify.verification.search.SHRINKS", {True: 0, False: 0})
