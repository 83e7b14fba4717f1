"""The prover on true, false and nasty statements. It may give up, but must never be wrong."""

import math
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import erf, gammaln, ndtr

from llpverify.engine import Proof, prove, refutation
from llpverify.engine.proofs import deciding, domain
from llpverify.errors import InputError
from llpverify.verification import verify

LINE, RAY, UNIT = "(-inf, inf)", "[0, inf)", "[0, 1]"


def cases(**named):
    return pytest.mark.parametrize(("statement", "ranges"), named.values(), ids=named)


@cases(
    square=(lambda x, y: (x + y) ** 2 == x**2 + 2 * x * y + y**2, {"x": LINE, "y": LINE}),
    thirds=(lambda x: x * (1 / 3) + 0.1 * x == 13 * x / 30, {"x": LINE}),
    exponentials=(lambda x: np.exp(x / 2) * math.exp(x / 3) == np.exp(5 * x / 6), {"x": LINE}),
    roots=(lambda x: (np.sqrt(x) + np.sqrt(2)) * (x**0.5 - np.sqrt(2)) == x - 2, {"x": RAY}),
    special=(lambda x: 2 * ndtr(x) - 1 == erf(x / np.sqrt(2)), {"x": LINE}),
    branches=(lambda x, y: max(x, y) == (x + y + abs(x - y)) / 2, {"x": LINE, "y": LINE}),
    tight_inside=(lambda x: np.exp(x) >= 1 + x, {"x": LINE}),
    tight_at_an_end=(lambda x: np.log(1 + x) <= x, {"x": "(-1, inf)"}),
    tight_at_infinity=(lambda t: ndtr(-t) <= np.exp(-(t**2) / 2) / 2, {"t": RAY}),
    by_a_limit=(lambda x: np.log(1 + 1 / x) > 1 / (x + 1), {"x": "[1, inf)"}),
    by_its_slope=(lambda x: np.sin(x) ** 2 + np.cos(x) ** 2 == 1, {"x": UNIT}),
    open_end=(lambda x: x * (1 - x) > 0, {"x": "(0, 1)"}),
    narrow_margin=(lambda x: (x**2 - 2) ** 2 + 1e-18 > 0, {"x": "[0, 3]"}),
    box=(lambda x, y: np.sin(x) + np.cos(y) + x * y > 0.5, {"x": UNIT, "y": UNIT}),
    dependent=(lambda q, k: k * (q - k) >= q - 1, {"q": "2..inf", "k": "1..q-1"}),
    symbolic_power=(lambda x, n: (1 + x) ** n >= 1, {"x": RAY, "n": "0..inf"}),
)
def test_a_true_statement_is_proved(statement, ranges):
    proof = prove("it", statement, **ranges)
    assert proof.outcome == "proved", proof.certificate


@cases(
    identity=(lambda x, y: (x + y) ** 2 == x**2 + y**2, {"x": LINE, "y": LINE}),
    by_a_hair=(lambda x: x + 1e-30 == x, {"x": UNIT}),
    root_of_a_square=(lambda x: np.sqrt(x**2) == x, {"x": LINE}),
    closed_end=(lambda x: x * (1 - x) > 0, {"x": "(0, 1]"}),
    one_point=(lambda x: np.exp(x) > 1 + x, {"x": LINE}),
    one_whole_number=(lambda n: (2 if n == 123_456 else 1) * n == n, {"n": "1..inf"}),
    stretch=(lambda x: np.where(abs(x - 0.3) < 1e-12, 2, 1) * x == x, {"x": LINE}),
    dip=(lambda x: (x**2 - 2) ** 2 > 1e-18, {"x": "[0, 3]"}),
    smooth_dip=(lambda x: np.exp(-1e12 * (x - 0.3) ** 2) < 0.5, {"x": UNIT}),
    far_tail=(lambda x: np.log(x) < 100, {"x": "[1, inf)"}),
    thin_tail=(lambda t: ndtr(-t) > np.exp(-(t**2) / 2) / 1e4, {"t": RAY}),
    left_tail=(lambda x: 1 + 1e-20 * x**3 + x**2 > 0, {"x": LINE}),
    across_a_pole=(lambda x: x == 0 or np.exp(x) / x < 3, {"x": "[-1, 1]"}),
    corner=(lambda x, y: x * y < 1, {"x": UNIT, "y": UNIT}),
    dependent=(lambda q, k: k * (q - k) >= q, {"q": "2..inf", "k": "1..q-1"}),
    second_step=(lambda x: (x**2 >= c for c in (0, 1)), {"x": LINE}),
)
def test_a_false_statement_gets_a_counterexample(statement, ranges):
    proof = prove("it", statement, **ranges)
    assert proof.outcome == "refuted", proof.certificate
    assert proof.case.keys() == ranges.keys()


def test_a_certificate_has_the_exact_point_and_a_ball():
    proof = prove("it", lambda x: np.exp(x) <= 1 + 2 * x, x=RAY)
    assert proof.case == {"x": 2}
    assert proof.certificate.startswith("At x = 2: it is false, since exp(2) ∈ [7.38905609893065")


def swallowing(x):
    try:
        return float(x) > 5
    except Exception:
        return True


@cases(
    divides_by_zero=(lambda x: x / x == 1, {"x": "[-1, 1]"}),
    divides_at_an_irrational=(lambda x: 1 / (x**2 - 2) ** 2 > 0, {"x": "[1, 2]"}),
    divides_by_a_hidden_zero=(lambda: 1 / (np.sin(1) ** 2 + np.cos(1) ** 2 - 1) != 0, {}),
    root_of_a_negative=(lambda x: np.sqrt(x) ** 2 == x, {"x": "[-1, 1]"}),
    log_of_zero=(lambda x: np.exp(np.log(x)) == x, {"x": UNIT}),
    fails_at_an_irrational=(lambda x: (x**2 - 2) ** 2 > 0, {"x": "[1, 2]"}),
    true_only_of_whole_numbers=(lambda n: (n - 1) * (n - 2) >= 0, {"n": "0..5"}),
    rounded_constant=(lambda x: (2**0.5 * x) ** 2 == 2 * x**2, {"x": UNIT}),
    single_precision=(lambda x: np.asarray(x, np.float32) == x, {"x": UNIT}),
    unknown_function=(lambda x: gammaln(x) < 10, {"x": "[1, 2]"}),
    swallowed=(swallowing, {"x": UNIT}),
    rounds=(lambda x: np.floor(x) == x, {"x": UNIT}),
    huge_power=(lambda x: (1 + x) ** 100_000 > 0, {"x": UNIT}),
    endless=(lambda x: any(x < n for n in range(600)), {"x": RAY}),
    no_comparison=(lambda x: x, {"x": "[1, 2]"}),
    no_step=(lambda x: iter([]), {"x": UNIT}),
    misnamed=(lambda x: x >= 0, {"y": UNIT}),
    false_lemma=(lambda x: x.within(0, 1, "x") < 1, {"x": "(0, 2)"}),
)
def test_what_is_undefined_or_out_of_reach_is_undecided(statement, ranges, monkeypatch):
    monkeypatch.setattr(domain, "MOST_BOXES", 30)
    monkeypatch.setattr(deciding, "MOST_BRANCHES", 20)
    assert prove("it", statement, **ranges).outcome == "undecided"


def test_it_gives_up_in_time(monkeypatch):
    monkeypatch.setattr(deciding, "MOST_SECONDS", -1)
    proof = prove("it", lambda late: np.exp(late) > late, late=LINE)
    assert (proof.outcome, proof.certificate) == ("undecided", "it ran out of time")


@pytest.mark.parametrize("text", ["[1, 0]", "(1, 1]", "[0; 1]", "[0, y]", "0 to 1", "inf", (0, 1)])
def test_a_bad_range_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"^x=.* is no range"):
        prove("it", lambda x: x < 5, x=text)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    weights=st.lists(st.integers(-3, 3), min_size=5, max_size=5),
    ends=st.sampled_from([(-2, 2), (0, 3), (0, np.inf), (-np.inf, 1), (-np.inf, np.inf)]),
)
def test_a_verdict_agrees_with_a_grid_of_floats(weights, ends):
    def value(x):
        terms = 1, x, x**2, np.exp(-x), ndtr(x)
        return sum(weight * term for weight, term in zip(weights, terms, strict=True))

    proof = prove("it", lambda x: value(x) >= 0, x=str(list(ends)))
    if proof.outcome == "refuted":
        assert ends[0] <= proof.case["x"] <= ends[1]
        assert value(proof.case["x"]) < 1e-14
    else:
        assert value(np.linspace(*np.clip(ends, -30, 30), 2001)).min() > -1e-14


def double(x):
    return 2 * x


def test_the_live_function_is_read_each_time(monkeypatch):
    attempt = partial(prove, "it", lambda x: double(x) == x + x, x=LINE)
    assert attempt().outcome == "proved"
    assert attempt(replacing={double: abs}).outcome == "refuted"
    monkeypatch.setitem(globals(), "double", lambda x: 2 * x + (x > 1e9))
    assert attempt().outcome == "refuted"


def test_a_refutation_stands_only_on_proved_steps():
    true, false = (prove("it", lambda x: x > 1, x=x) for x in (2, 0))
    assert refutation(true) == Proof("it", "refuted", "At x = 2: 2 > 1.", {"x": 2}, (2, 1))
    assert refutation(false, true).outcome == refutation(false).outcome == "undecided"


def test_a_follow_up_paper_gets_a_proof_and_a_counterexample(tmp_path):
    (file := tmp_path / "sequel.py").write_text('''
import theory
from llpverify.verification import provable, prove

@provable("true", "Lemma 1")
def positive():
    yield prove("κ2 > 0", lambda q, k: theory.kappa2(q, k) > 0, q="2..inf", k="1..q-1")

@provable("false", "Lemma 2")
def large():
    yield prove("κ2 > 1e-6", lambda q: theory.kappa2(q, 1) > 1e-6, q="2..inf")
''', encoding="utf-8")  # fmt: skip
    true, false = verify(claims=str(file)).results
    assert [(it.verdict, it.proved) for it in (true, false)] == [("holds", True), ("refuted", True)]
    assert 16 / np.pi / false.counterexample.parameters["q"] ** 2 < 1e-6


def test_listing_the_claims_imports_neither_library():
    code = "import sys, llpverify.verification as v; v.select(); "
    code += "sys.exit('sympy' in sys.modules or 'flint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
