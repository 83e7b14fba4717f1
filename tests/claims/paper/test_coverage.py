"""Every statement of the paper is in the catalogue."""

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


@pytest.mark.parametrize("statement", STATEMENTS)
def test_statement_has_a_claim_or_a_reason(statement):
    assert any(statement in claim.statement.split(", ") for claim in select())
