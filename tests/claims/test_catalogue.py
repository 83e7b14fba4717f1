"""The catalogue as tests: the same claims that ``llpverify verify`` runs."""

import pytest

from llpverify.engine.settings import COARSEST, MOST_CLAIMS
from llpverify.verification import assert_claim, select


@pytest.mark.parametrize(
    "claim", [c for c in select() if c.expected != "skipped"], ids=lambda claim: claim.id
)
def test_claim(claim):
    if claim.level == "full" and not claim.proof:
        assert assert_claim(claim).deferred
        return
    result = assert_claim(claim)
    assert result.cases > 0 or result.proved
    sampled = [e for e in result.evidence if e.statistical and result.verdict == "holds"]
    assert not [(e.name, e.detectable) for e in sampled if e.detectable > COARSEST[e.unit] + 1e-9]


def test_the_shares_of_the_false_alarm_budget_add_up_to_at_most_all_of_it():
    assert len(select()) <= MOST_CLAIMS


def test_ids_are_distinct():
    ids = [claim.id.casefold() for claim in select()]
    assert len(set(ids)) == len(ids)


def test_the_search_finds_counterexamples_without_hints():
    assert not [claim.id for claim in select() if claim.expected == "refuted" and claim.corners]


@pytest.mark.parametrize("name", ["Lemma B.2", "lemma b.2", "B.2", "lemma-B.2*", "LEMMA-b.2*"])
def test_a_claim_answers_to_its_place_and_to_a_glob(name):
    assert {"lemma-B.2", "lemma-B.2-gaussian"} <= {claim.id for claim in select([name])}


def test_an_id_names_one_claim():
    assert [claim.id for claim in select(["lemma-B.2"])] == ["lemma-B.2"]


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="did you mean kappa"):
        select(["kapa2"])
