import pytest


@pytest.fixture
def no_shrinking(monkeypatch):
    """For tests that need a verdict, but not the smallest counterexample."""
    monkeypatch.setattr("llpverify.verification.search.SHRINKS", {True: 0, False: 0})
