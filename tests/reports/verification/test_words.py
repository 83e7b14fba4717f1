import pytest

from llpverify.engine.results import Evidence, Figure
from llpverify.engine.verdicts import result_of
from llpverify.reports.verification.words import headlines, number, strength, tried
from llpverify.verification import select


def holding(**found):
    return result_of(select("eta")[0], "holds", "holds", **found)


def test_one_part_that_reaches_equality_does_not_make_a_statement_tight():
    parts = [Evidence(name, "≤", False, tightness=t) for name, t in [("a", 1.0), ("b", 0.13)]]
    assert strength(holding(evidence=parts)) == "tightness 0.13 to 1.00"


def test_an_exponent_is_no_percentage_and_has_no_tightness():
    slope = Evidence("slope", "≤", True, detectable=0.25, tightness=1.0, unit="exponent")
    assert strength(holding(evidence=[slope])) == "exponents to 0.25"


def test_a_median_does_not_hide_a_bad_corner():
    cases = [Figure("ratio", value, 0.1, {"d": d}) for d, value in enumerate([1, 1, 9])]
    (line,) = headlines(holding(figures=(Figure("ratio", 1, 0.1, {}), *cases)))
    assert line == "ratio: median 1.00 (from 1.00 to 9.00 in 3 cases)"


def test_ranges_are_joined():
    results = [holding(tried={"d": (2, 4), "q": (3, 3)}), holding(tried={"d": (3, 50)})]
    assert tried(results) == "d = 2 to 50, q = 3"


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.25, "0.25"), (-1e-4, "−10⁻⁴"), (2.5e-7, "2.5·10⁻⁷"), (1e5, "10⁵")],
)
def test_numbers_are_short(value, text):
    assert number(value) == text
