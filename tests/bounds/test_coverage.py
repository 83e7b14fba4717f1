"""Every statement of the paper is in the catalogue, and every erratum is on its page."""

import re
from pathlib import Path

import pytest

from llpverify.verification import select

NUMBERED = {
    "Remark": "1.1",
    "Definition": "1.2 4.3 C.3 E.1 H.1 H.3",
    "Theorem": "1.3 1.4 1.5 2.2 B.1 B.5 D.1 D.2 E.7",
    "Proposition": "E.2",
    "Lemma": "2.1 2.3 3.1 4.1 4.2 4.4 4.5 A.1 B.2 B.3 B.4 C.1 C.2 C.4 D.3 E.3 E.4 E.5 E.6 E.8 "
    "E.9 E.10 E.11 E.12 E.13 H.2 H.4",
    "Appendix": "G",
}
STATEMENTS = [f"{kind} {number}" for kind in NUMBERED for number in NUMBERED[kind].split()]
PAGE = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### ([FP]\d+)\.(.*?)(?=^##|\Z)", PAGE, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("statement", STATEMENTS)
def test_statement_has_a_claim_or_a_reason(statement):
    assert any(statement in claim.statement.split(", ") for claim in select())


def test_the_page_and_the_catalogue_have_the_same_errata():
    assert set(SECTIONS) == {claim.erratum for claim in select()} - {""}


@pytest.mark.parametrize("erratum", SECTIONS)
def test_the_page_names_exactly_the_claims_of_each_erratum(erratum):
    named = re.findall(r"`([^`]+)`", SECTIONS[erratum].partition("\nClaims:")[2])
    assert set(named) == {claim.id for claim in select() if claim.erratum == erratum}


@pytest.mark.parametrize("erratum", [name for name in SECTIONS if name.startswith("F")])
def test_a_false_statement_is_refuted_and_corrected(erratum):
    verdicts = {claim.expected for claim in select() if claim.erratum == erratum}
    assert verdicts >= {"refuted", "holds"}
