"""The search finds worst cases, and its cases depend on nothing but the seed."""

import importlib

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from llpverify.claims.strategies import bag_types, grid, parameters
from llpverify.engine.judge import Judge
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import at_least, at_most, claim, equal

CUBE = parameters(x=grid(-30, 30), y=grid(-5, 5, 10))


def run(check, seed=0, **options):
    return run_claim(claim("toy", "Toy", **options)(check), Settings(seed=seed))


def bump(x, y):
    return 1 / (1 + (x - 7.77) ** 2 + (y + 1.2) ** 2)


@pytest.mark.parametrize("seed", range(5))
def test_the_optimiser_finds_a_violation_that_fills_a_thousandth_of_the_range(seed):
    result = run(lambda x, y: [at_most("bump", bump(x, y), 0.84)], seed, over=CUBE)
    assert result.verdict == "refuted"
    assert bump(**result.counterexample.parameters) > 0.84


def test_a_tight_inequality_does_not_hide_the_worst_case_of_another():
    def check(x):
        yield at_most("tight", 1, 1)
        yield at_most("bump", bump(x, -1.2), 2)

    tight, other = run(check, over=parameters(x=grid(-30, 30)), examples=2).evidence
    assert tight.steps > 0
    assert other.tightest["x"] == pytest.approx(7.77, abs=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_the_optimiser_widens_a_range_that_depends_on_another(seed):
    result = run(lambda q, k: [at_most("k", k, 99)], seed, over=bag_types(50), examples=5)
    assert result.evidence[0].tightest["k"] >= 45


def test_no_steps_are_reported_where_there_is_nothing_to_climb():
    assert run(lambda: [at_most("one", 1, 2)]).steps == 0
    assert run(lambda x, y: [equal("x", x, x)], over=CUBE).steps == 0


def test_the_false_alarm_budget_covers_the_steps():
    toy = claim("toy", "Toy", over=CUBE)(lambda trial, x, y: [at_most("bump", bump(x, y), 2)])
    assert toy.examples < run_claim(toy, Settings()).cases <= Judge(toy, Settings()).looks


@pytest.mark.parametrize(
    ("values", "edge"),
    [(grid(-9, 9), 0), (grid(1, 99), 1), (st.floats(-1, 1), 0), (st.floats(0, 1), 1)],
)
def test_a_claim_that_fails_only_at_an_edge_is_refuted(values, edge):
    result = run(lambda x: [equal("elsewhere", x != edge, True)], over=parameters(x=values))
    assert result.counterexample.parameters == {"x": edge}


@pytest.mark.parametrize(
    ("over", "cause"),
    [(st.nothing(), "nothing"), (st.integers(), "dict"), (st.integers(5, 1), "max_value")],
)
def test_a_strategy_that_gives_no_case_is_inconclusive(over, cause):
    result = run(lambda: [equal("one", 1, 1)], over=over)
    assert result.verdict == "inconclusive"
    assert cause in result.reason


def test_cases_keep_to_a_filter():
    odd = parameters(n=st.integers(0, 999).filter(lambda n: n % 2))
    result = run(lambda n: [equal("odd", n % 2, 1), at_most("n", n, 999)], over=odd)
    assert (result.verdict, result.tightness) == ("holds", 1)


def test_cases_do_not_depend_on_the_modules_that_are_imported(tmp_path, monkeypatch):
    def cases():
        seen = []
        run(lambda n: [at_most("n", seen.append(n) or n, 1e9)], over=wide, examples=200)
        return seen

    wide = parameters(n=st.integers(0, 10**6))
    before = cases()
    (tmp_path / "many_constants.py").write_text(f"NUMBERS = {list(range(1000, 99_000, 997))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("many_constants")
    assert cases() == before


@pytest.mark.parametrize(
    ("values", "distance"),
    [
        (st.floats(-30, 30), lambda x: x + 17.3),
        (st.floats(min_value=0, exclude_min=True), lambda x: 1e3 * (x - 0.0123)),
        (st.floats(-30, 30, width=32), lambda x: x - 4.4),
        (st.integers(), lambda n: n - 123_456),
        (st.integers(0, 2**80), lambda n: 1e3 * (n / 2**80 - 0.7)),
        (st.none() | st.floats(0, 99), lambda x: (x or 0) - 77),
        (st.lists(st.floats(0, 9), min_size=3), lambda xs: 9 * (sum(xs) - 21.5)),
        (st.text("abc"), lambda text: text.count("b") - 9),
        (arrays(float, 2, elements=st.floats(-9, 9)), lambda v: np.hypot(v[0] - 5, v[1] - 5)),
    ],
)
def test_the_optimiser_climbs_on_any_strategy(values, distance):
    result = run(
        lambda x: [at_least("distance", abs(distance(x)), 0.05)], over=parameters(x=values)
    )
    assert result.verdict == "refuted", result.reason


def test_the_optimiser_climbs_to_a_bound_of_zero():
    result = run(lambda x, y: [at_most("bump", bump(x, y) - 0.84, 0)], over=CUBE)
    assert result.verdict == "refuted"


def test_a_case_that_is_assumed_away_is_replaced_and_is_not_said_to_be_tried():
    def check(x):
        assume(x > 20)
        yield equal("large", x > 20, True)

    result = run(check, over=parameters(x=grid(-30, 30)), corners=[{"x": 0}], examples=8)
    assert (result.verdict, result.cases) == ("holds", 8)
    assert result.tried["x"][0] > 20


def test_a_claim_whose_cases_are_all_assumed_away_does_not_hold():
    assert run(lambda x, y: [equal("x", assume(False), 1)], over=CUBE).verdict == "inconclusive"
