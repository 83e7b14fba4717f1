"""Each claim that should hold is refuted once the thing that it is about is broken.

``tests/sabotage/<topic>.py`` maps a claim's id to a function that breaks it with ``monkeypatch``.
"""

from pathlib import Path

import pytest

from llpverify.verification import select, verify
from llpverify.workers.loading import load_module

SABOTAGE = {
    claim_id: sabotage
    for path in sorted((Path(__file__).parents[1] / "sabotage").glob("*.py"))
    for claim_id, sabotage in load_module(str(path)).SABOTAGE.items()
}


def test_no_claim_is_left_out():
    assert set(SABOTAGE) == {claim.id for claim in select() if claim.expected == "holds"}


@pytest.mark.parametrize("claim_id", SABOTAGE)
def test_sabotage_is_refuted_by_a_comparison(claim_id, monkeypatch, no_shrinking):
    SABOTAGE[claim_id](monkeypatch)
    (result,) = verify([claim_id]).results
    assert result.verdict == "refuted", result.reason
    assert result.counterexample.comparison, result.counterexample.finding
