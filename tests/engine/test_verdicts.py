"""The ordinary range, the extremes, and claims that are kept for the full level."""

from dataclasses import replace

import pytest

import theory
from llpverify.claims.suite import PAPER
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import claim, equal


@claim("toy", "Toy", corners=[{"q": 3, "ell": 30}, {"q": 50, "ell": -1}], examples=1)
def agrees(kappa2, q=2, ell=0.0):
    yield equal("κ2", kappa2(q, 1, ell), theory.kappa2(q, 1, ell))


@pytest.fixture
def settings_for(tmp_path):
    def settings(factor):
        module = tmp_path / f"{tmp_path.name}.py"
        module.write_text(
            "import theory\n"
            f"def kappa2(q, k, ell):\n    return theory.kappa2(q, k, ell) * ({factor})\n"
        )
        return Settings(implementation=str(module), suite=PAPER)

    return settings


@pytest.mark.parametrize(
    ("factor", "ordinary", "only_at"),
    [
        ("1.01 if q == 50 else 1", "refuted", ""),
        ("1.01 if q == 50 or ell == 30 else 1", "refuted", ""),
        ("1.01 if ell == 30 else 1", "holds", "|ℓ| = 30"),
        ("1 / (ell < 30)", "holds", "|ℓ| = 30"),
        ("1 + 2e-9", "holds", "digit 9"),
    ],
)
def test_wrong_is_told_from_failing_only_at_an_extreme(factor, ordinary, only_at, settings_for):
    settings = settings_for(factor)
    first = run_claim(agrees, replace(settings, range="ordinary"))
    assert first.verdict == ordinary
    assert first.tried == {"q": (50, 50), "ell": (-1, -1)}
    result = run_claim(agrees, settings)
    assert (result.verdict, result.only_at) == ("refuted", only_at)
    assert run_claim(agrees, settings, after=first) == result


def test_the_whole_range_adds_to_the_ordinary_one(settings_for):
    result = run_claim(agrees, settings_for("1"))
    assert (result.verdict, result.cases, result.imprecise_at) == ("holds", 3, None)
    assert result.tried == {"q": (3, 50), "ell": (-1, 30)}


def test_our_own_code_gets_no_allowance_for_float32(monkeypatch):
    exact = theory.kappa2
    monkeypatch.setattr(theory, "kappa2", lambda *a: exact(*a) * (1 + 2e-9))
    check = claim("toy", "Toy")(lambda kappa2: [equal("κ2", kappa2(2, 1, 0), exact(2, 1, 0))])
    assert run_claim(check, Settings(suite=PAPER)).verdict == "refuted"


def test_the_range_leaves_a_claim_about_the_mathematics_alone():
    check = claim("toy", "Toy", corners=[{"ell": 30}])(lambda ell=0: [equal("ℓ", ell, 0)])
    assert run_claim(check, Settings(range="ordinary", suite=PAPER)).verdict == "refuted"


def test_a_claim_or_a_case_can_be_kept_for_the_full_level():
    def check(n=0):
        yield equal("n", n, 0)

    whole = claim("toy", "Toy", level="full", corners=[{"n": 1}])(check)
    part = claim("toy", "Toy", full_corners=[{"n": 1}])(check)
    kept = run_claim(whole, Settings(suite=PAPER))
    assert (kept.verdict, kept.as_expected) == ("skipped", True)
    assert "--level full" in kept.reason
    assert run_claim(part, Settings(suite=PAPER)).verdict == "holds"
    assert {run_claim(each, Settings("full", suite=PAPER)).verdict for each in (whole, part)} == {
        "refuted"
    }
