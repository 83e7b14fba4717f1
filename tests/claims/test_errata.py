"""The list of errata, the claims and ``docs/errata.md`` say the same."""

import re
from pathlib import Path

import pytest

from llpverify.claims.errata import CONSEQUENCES, ERRATA, erratum_of
from llpverify.verification import select

PAGE = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
ENTRIES = {
    (heading, name): text
    for heading, part in re.findall(r"^## (.*?)$(.*?)(?=^## |\Z)", PAGE, re.M | re.S)
    for name, text in re.findall(r"^### ([FP]\d+)\.(.*?)(?=^###|\Z)", part, re.M | re.S)
}
each_erratum = pytest.mark.parametrize("erratum", ERRATA, ids=lambda e: f"{e.id}-{e.consequence}")


def claims_of(erratum):
    return [claim for claim in select() if erratum_of(claim.erratum, claim.id) == erratum]


def test_the_page_has_the_errata_under_their_consequences_and_in_order():
    assert list(ENTRIES) == [(CONSEQUENCES[e.consequence], e.id) for e in ERRATA]


def test_every_claim_about_an_erratum_has_an_entry():
    assert [c.id for c in select() if c.erratum and not erratum_of(c.erratum, c.id)] == []


def test_another_papers_erratum_has_no_entry():
    assert erratum_of("F1", "my-lemma") is None


@each_erratum
def test_the_page_names_exactly_its_claims(erratum):
    text = ENTRIES[CONSEQUENCES[erratum.consequence], erratum.id]
    named = re.findall(r"`([^`]+)`", text.partition("\nClaims:")[2])
    assert set(named) == {claim.id for claim in claims_of(erratum)}


@each_erratum
def test_a_fault_is_refuted_and_corrected_unless_it_is_a_matter_of_reading(erratum):
    expected = {claim.expected for claim in claims_of(erratum)}
    if erratum.consequence == "reading":
        assert expected == {"holds"}
    else:
        assert expected in ({"refuted", "holds"}, {"skipped"})
