"""The gate's decisions, on scripted readings."""

import numpy as np
import pytest
from gate import describe
from judging import ROUNDS, AsvReading, Finding, exit_code, judge

FAILED, SKIPPED = AsvReading(state="failed"), AsvReading(state="skipped")


def decide(base, head, **options):
    """Judge two scripts of readings, whose last repeats. Returns the finding and the rounds."""

    def reading(script, number):
        value = script[min(number, len(script) - 1)]
        return value if isinstance(value, AsvReading) else AsvReading(value)

    pairs = []
    for number in range(ROUNDS):
        pairs.append((reading(base, number), reading(head, number)))
        if finding := judge(pairs, **{"seeded": False} | options):
            return finding, len(pairs)
    raise AssertionError("the judge never decided")


def verdict(base, head, **options):
    return decide(base, head, **options)[0].verdict


def paired(before, after):
    return verdict(*([AsvReading(x.mean(), losses=tuple(x))] for x in (before, after)), seeded=True)


@pytest.mark.parametrize(
    ("base", "head", "expected", "rounds"),
    [
        ([1], [1.1], "same", 1),
        ([1], [0.3], "same", 1),
        ([1], [3, 1], "same", 2),
        ([1], [2, 2, 2, 1], "same", 4),
        ([1], [1.4], "same", ROUNDS),
        ([1, 2], [2], "same", ROUNDS),
        ([1], [2], "regressed", ROUNDS),
        ([1.4, 1, 2, 1], [2], "regressed", ROUNDS),
    ],
)
def test_a_cost_is_believed_only_when_measured_again(base, head, expected, rounds):
    finding, taken = decide(base, head)
    assert (finding.verdict, taken) == (expected, rounds)


def test_noise_of_forty_percent_never_convicts_and_seldom_hides_a_doubling():
    base, head = np.random.default_rng(0).uniform(1, 1.4, (2, 1000, ROUNDS))
    assert {verdict(old, new) for old, new in zip(base, head, strict=True)} == {"same"}
    caught = [verdict(old, 2 * new) == "regressed" for old, new in zip(base, head, strict=True)]
    assert np.mean(caught) > 0.99


@pytest.mark.parametrize(
    ("head", "expected"), [(1, "same"), (0.5, "changed"), (1.2, "changed"), (1.3, "regressed")]
)
def test_a_seeded_number_is_read_once_and_has_its_own_tolerance(head, expected):
    assert verdict([1], [head, 1], seeded=True, tolerance=1.25) == expected


def test_paired_losses_show_ten_percent_through_a_spread_of_thirty():
    rng = np.random.default_rng(0)
    for _ in range(20):
        before, after = rng.lognormal(0, 1, 600) ** 0.2 * rng.lognormal(0, 0.21, (2, 600))
        assert paired(before, after) == "changed"
        assert paired(before, 1.1 * after) == "regressed"
    assert paired(before, before) == "same"


@pytest.mark.parametrize(("confident", "expected"), [(2, "changed"), (20, "regressed")])
def test_false_confidence_is_judged_from_none_at_all(confident, expected):
    assert paired(np.zeros(120), 1.0 * (np.arange(120) < confident)) == expected


@pytest.mark.parametrize(
    ("base", "head", "may_skip", "expected"),
    [
        ([1], [FAILED], True, "regressed"),
        ([1], [SKIPPED], True, "regressed"),
        ([1], [FAILED, 1], False, "same"),
        ([FAILED, 1], [2], False, "regressed"),
        ([FAILED], [1], False, "new"),
        ([SKIPPED], [1], False, "new"),
        ([SKIPPED], [SKIPPED], True, "absent"),
        ([SKIPPED], [SKIPPED], False, "unmeasured"),
        ([SKIPPED], [FAILED], True, "unmeasured"),
        ([FAILED], [SKIPPED], True, "unmeasured"),
        ([FAILED], [FAILED], True, "unmeasured"),
    ],
)
def test_a_reading_without_a_value(base, head, may_skip, expected):
    assert verdict(base, head, may_skip=may_skip) == expected


@pytest.mark.parametrize(
    ("verdicts", "code"),
    [
        ("same changed new absent", 0),
        ("same unmeasured regressed", 1),
        ("same unmeasured", 2),
        ("new absent", 2),
        ("", 2),
    ],
)
def test_exit_code(verdicts, code):
    assert exit_code(Finding(each, AsvReading(), AsvReading()) for each in verdicts.split()) == code


def test_a_regression_is_told_with_its_name_and_both_values():
    assert describe("a.b(1)", "seconds", decide([0.25], [0.5])[0]) == (
        "REGRESSION a.b(1): 0.25 seconds -> 0.5 seconds (2.00x, best of 4 each)"
    )
    assert describe("c", "error", decide([0.25], [FAILED])[0]) == (
        "REGRESSION c: 0.25 error -> failed"
    )
