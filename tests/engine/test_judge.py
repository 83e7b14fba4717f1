"""How a verdict is reached, on claims whose truth is known."""

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.stats import binom

from llpverify.claims.strategies import bag_types, grid, parameters
from llpverify.claims.suite import PAPER
from llpverify.engine.settings import MOST_CLAIMS, Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import (
    assert_claim,
    assert_holds,
    at_least,
    at_most,
    claim,
    equal,
    mean_of,
    rate_of,
    verify,
)


def run(check, settings=None, **options):
    return run_claim(claim("toy", "Toy", **options)(check), settings or Settings(suite=PAPER))


def mean_is_one(n, bias=0.0):
    def check(trial):
        yield equal("mean", mean_of(trial.rng.normal(1 + bias, 1, trial.size(n))), 1)

    return check


def test_an_exact_failure_shrinks_to_the_smallest_case_and_replays():
    def check(q, k):
        yield at_most("k", k, 2)

    result = run(check, over=bag_types(12), examples=100)
    assert result.counterexample.parameters == {"q": 4, "k": 3}
    assert (result.counterexample.measured, result.counterexample.predicted) == (3, 2)
    again = run_claim(
        claim("toy", "Toy")(check), Settings(suite=PAPER), result.counterexample.parameters
    )
    assert again.counterexample == result.counterexample


def test_the_search_climbs_to_the_worst_case_of_an_inequality():
    def check(x):
        yield at_most("bump", 1 / (1 + (x - 7.77) ** 2), 1)

    (evidence,) = run(check, over=parameters(x=grid(-30, 30)), examples=200).evidence
    assert evidence.tightness > 0.99
    assert evidence.tightest["x"] == pytest.approx(7.77, abs=0.1)


def test_corners_run_whatever_is_drawn():
    def check(n):
        yield equal("n is small", n < 100, True)

    result = run(check, over=parameters(n=st.integers(0, 9)), corners=[{"n": 100}])
    assert result.counterexample.parameters == {"n": 100}


@pytest.mark.parametrize(("level", "bias"), [("quick", 0.03), ("full", 0.01)])
def test_each_level_detects_what_it_promises(level, bias):
    assert run(mean_is_one(70_000), Settings(level, suite=PAPER), examples=2).detectable <= bias
    assert (
        run(mean_is_one(70_000, bias), Settings(level, suite=PAPER), examples=2).verdict
        == "refuted"
    )


def verdicts(check, seeds=30, level="quick"):
    return [
        run(check, Settings(level, seed, suite=PAPER), examples=1).verdict for seed in range(seeds)
    ]


def test_a_violation_as_large_as_the_resolution_is_refuted_from_a_small_first_sample():
    """The first sample resolves 3% at only three standard errors, so it must grow."""
    assert set(verdicts(mean_is_one(10_000, bias=0.03))) == {"refuted"}
    assert set(verdicts(mean_is_one(10_000))) == {"holds"}


@pytest.mark.parametrize(
    ("truth", "expected"), [(0.8, {"refuted"}), (1.04, {"holds"}), (1.25, {"refuted"})]
)
def test_within_a_tenth_means_within_a_tenth(truth, expected):
    def check(trial):
        mean = mean_of(trial.rng.normal(truth, 1, trial.size(2000)))
        yield equal("mean", mean, 1, rtol=0.1, resolution=0.1)

    assert set(verdicts(check)) == expected


def test_a_title_that_is_just_violated_does_not_hold():
    def check(trial):
        mean = mean_of(trial.rng.normal(1.11, 1, trial.size(2000)))
        yield equal("mean", mean, 1, rtol=0.1, resolution=0.1)

    assert "holds" not in verdicts(check)


@pytest.mark.parametrize(("level", "resolution"), [("quick", 0.25), ("full", 0.1)])
def test_an_exponent_is_resolved_as_a_difference(level, resolution):
    def slope(truth):
        def check(trial):
            measured = mean_of(trial.rng.normal(truth, 0.5, trial.size(100)))
            yield at_most("slope", measured, 4, unit="exponent")

        return check

    (evidence,) = run(slope(4), Settings(level, suite=PAPER)).evidence
    assert (evidence.unit, evidence.detectable) == ("exponent", pytest.approx(resolution))
    assert set(verdicts(slope(4 + resolution), 10, level)) == {"refuted"}


def test_a_few_runs_without_a_failure_do_not_show_that_failures_are_rare():
    def failures(rate, runs):
        def check(trial):
            failed = rate_of(trial.rng.random(trial.size(runs)) < rate)
            yield at_most("failures", failed, 1e-5, scale=1, resolution=0.1)

        return check

    assert set(verdicts(failures(0.1, runs=8))) == {"refuted"}
    assert run(failures(0, runs=1)).verdict == "inconclusive"


def test_a_sample_that_is_somewhat_small_is_enlarged():
    result = run(mean_is_one(10_000), examples=2)
    assert result.verdict == "holds"
    assert result.detectable <= 0.03


def test_too_little_power_is_inconclusive():
    result = run(mean_is_one(20), examples=2)
    assert result.verdict == "inconclusive"
    assert "too little power" in result.reason


def test_a_failure_that_fresh_data_do_not_confirm_is_no_refutation():
    calls = []

    def check(trial):
        calls.append(trial.instance.random())
        yield from mean_is_one(70_000, bias=len(calls) == 1)(trial)

    assert run(check, examples=1).verdict == "holds"
    assert calls[0] == calls[1]


def test_false_alarms_keep_to_a_budget_large_enough_to_measure(monkeypatch, no_shrinking):
    monkeypatch.setattr("llpverify.engine.judge.FALSE_ALARMS", 0.3 * MOST_CLAIMS)

    def check(trial):
        yield equal("means", mean_of(trial.rng.normal(1, 1, (30, 4))), 1, resolution=10)

    alarms = sum(
        run(check, Settings(seed=s, suite=PAPER), examples=3).verdict == "refuted"
        for s in range(200)
    )
    assert 0 < alarms <= binom.isf(1e-6, 200, 0.3)


@pytest.mark.parametrize(
    ("check", "reason"),
    [
        (lambda: [], "compared nothing"),
        (lambda: [equal("empty", [], [])], "compared nothing"),
        (lambda: None, "must yield"),
        (lambda: [at_most("x", np.nan, 1)], "NaN"),
        (lambda: [equal("x", mean_of([1, 2, 3]), 0)], "scale="),
        (lambda: [1 / 0], "ZeroDivisionError"),
    ],
)
@pytest.mark.parametrize("expected", ["holds", "refuted"])
def test_a_broken_check_never_gets_its_expected_verdict(check, reason, expected):
    result = run(check, expected=expected)
    assert result.verdict == "inconclusive"
    assert reason in result.reason


def test_assert_claim_shows_the_counterexample():
    wrong = claim("toy", "Toy")(lambda: [at_least("one", 1, 2)])
    with pytest.raises(AssertionError, match="measured 1, predicted ≥ 2"):
        assert_claim(wrong)


def test_assert_holds_passes_fails_and_admits_weakness():
    samples = np.random.default_rng(0).normal(1, 1, 100_000)
    assert 0.01 < assert_holds(equal("mean", mean_of(samples), 1)) < 0.03
    with pytest.raises(AssertionError, match=r"predicted 1\.05"):
        assert_holds(equal("mean", mean_of(samples), 1.05))
    with pytest.raises(AssertionError, match="inconclusive"):
        assert_holds(equal("mean", mean_of(samples[:100]), 1))


def test_results_depend_on_the_seed_but_not_on_workers_or_company():
    names = ["kappa2", "lemma-2.3", "oracle-order", "lemma-H.4-printed"]
    serial = verify(names, seed=5)
    assert verify(names, seed=5, jobs=2) == serial
    assert verify(names[-1:], seed=5).results[0] in serial.results
    assert verify(names, seed=6).results != serial.results


def test_an_undecided_case_does_not_hide_a_fault_in_a_later_one():
    def check(trial, n=0, bias=0):
        trial.remark("judged gently")
        yield equal("mean", mean_of(trial.rng.normal(1 + bias, 1, trial.size(n + 30))), 1)

    result = run(check, corners=[{"n": 10, "bias": 0.7}])
    assert (result.verdict, result.remarks) == ("refuted", ("judged gently",))
