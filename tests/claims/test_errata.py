"""The errata and the claims say the same."""

import pytest

from llpverify.claims.suite import PAPER
from llpverify.verification import select

ERRATA, erratum_of = PAPER.errata(), PAPER.erratum_of
each_erratum = pytest.mark.parametrize("erratum", ERRATA, ids=lambda e: f"{e.id}-{e.consequence}")


def claims_of(erratum):
    return [claim for claim in select() if erratum_of(claim.erratum, claim.id) == erratum]


def test_every_claim_about_an_erratum_has_an_entry():
    assert [c.id for c in select() if c.erratum and not erratum_of(c.erratum, c.id)] == []


def test_another_papers_erratum_has_no_entry():
    assert erratum_of("F1", "my-lemma") is None


@each_erratum
def test_an_entry_names_exactly_its_claims(erratum):
    assert set(erratum.claims) == {claim.id for claim in claims_of(erratum)}
    assert erratum.derivation


@each_erratum
def test_a_fault_is_refuted_and_corrected_unless_it_is_a_matter_of_reading(erratum):
    expected = {claim.expected for claim in claims_of(erratum)}
    if erratum.consequence == "reading":
        assert expected == {"holds"}
    else:
        assert expected in ({"refuted", "holds"}, {"skipped"})
