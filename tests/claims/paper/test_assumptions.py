"""Counterexamples meet the paper's standing assumptions, also after shrinking."""

import pytest

from llpverify.verification import select, verify

# F7 is about k = q, and has no counterexample with both labels.
REFUTED = [c.id for c in select() if c.expected == "refuted" and c.erratum != "F7"]


def bag_types(case):
    if "weights" in case:
        return [(len(case["weights"]) - 1, k) for k, chance in enumerate(case["weights"]) if chance]
    if "bags" in case:
        return [(len(bag), case["k"]) for bag in case["bags"]]
    return [(case["q"], k) for k in case.get("sums", [case.get("k", 1)])] if "q" in case else []


@pytest.mark.parametrize("claim_id", REFUTED)
def test_a_counterexample_has_more_than_two_rows_and_both_labels(claim_id):
    (result,) = verify([claim_id], seed=1).results
    types = bag_types(result.counterexample.parameters)
    assert [(q, k) for q, k in types if not (q > 2 and 0 < k < q)] == []
