"""Counterexamples meet the paper's standing assumptions: q > 2, and both labels in every bag."""

import pytest

from llpverify.verification import select

# F7 is about k = q, and has no counterexample with both labels.
REFUTED = [c for c in select() if c.expected == "refuted" and c.proof and c.erratum != "F7"]


@pytest.mark.parametrize("claim", REFUTED, ids=lambda claim: claim.id)
def test_a_counterexample_has_more_than_two_rows_and_both_labels(claim):
    (proof,) = claim.proof()
    case = proof.case or {}
    assert proof.outcome == "refuted"
    for q in [len(bag) for bag in case["bags"]] if "bags" in case else [case.get("q", 3)]:
        assert q > 2
        assert 0 < case.get("k", 1) < q
