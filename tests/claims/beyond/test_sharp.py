import pytest

from llpverify.verification import verify
from theory.sharp.error import ErrorLaw

WITHIN_A_TENTH = ["pooled", "one-row", "mean", "offset", "few-bags"]


@pytest.mark.parametrize("factor", [0.8, 1.25])
@pytest.mark.parametrize("name", WITHIN_A_TENTH)
def test_a_law_that_is_off_by_a_quarter_is_refuted(name, factor, monkeypatch, no_shrinking):
    mean = ErrorLaw.mean
    monkeypatch.setattr(ErrorLaw, "mean", lambda law: factor * mean(law))
    (result,) = verify([f"sharp-law-{name}"]).results
    assert result.verdict == "refuted", result.reason
