"""The gate's decisions, on scripted readings."""

import itertools

import numpy as np
import pytest
from gate import describe, summarise
from judging import ROUNDS, Finding, Reading, exit_code, judge

FAILED = Reading(state="failed", detail="Traceback\nValueError: got nan")
SKIPPED = Reading(state="skipped", detail="asv: skipped")


def decide(base, head, order=None, **options):
    """Judge two scripts of readings. The last of each repeats for ever."""

    def reader(side, script):
        readings = (r if isinstance(r, Reading) else Reading(r) for r in script)
        last = script[-1] if isinstance(script[-1], Reading) else Reading(script[-1])
        readings = itertools.chain(readings, itertools.repeat(last))

        def read():
            if order is not None:
                order.append(side)
            return next(readings)

        return read

    old, new = reader("b", base), reader("h", head)
    return judge((old(), new()), old, new, **{"seeded": False} | options)


@pytest.mark.parametrize(
    ("base", "head", "verdict", "rounds"),
    [
        ([1], [1.1], "same", 0),
        ([1], [0.3], "same", 0),
        ([1], [3, 1], "same", 1),
        ([1], [2, 2, 2, 2, 2, 2, 1], "same", 6),
        ([1], [1.4], "same", ROUNDS),
        ([1, 2], [2], "same", ROUNDS),
        ([1], [2], "regressed", ROUNDS),
        ([1.4, 1, 2, 1, 2.5, 1], [2], "regressed", ROUNDS),
        ([1], [10], "regressed", 3),
        ([1], [2, FAILED], "unmeasured", 1),
    ],
)
def test_a_cost_is_believed_only_when_measured_again(base, head, verdict, rounds):
    finding = decide(base, head)
    assert (finding.verdict, finding.rounds) == (verdict, rounds)


def test_the_order_alternates():
    order = []
    decide([1], [2], order)
    assert "".join(order[2:10]) == "hbbhhbbh"


def test_noise_of_forty_percent_neither_convicts_nor_hides_a_doubling():
    rng = np.random.default_rng(0)
    for _ in range(1000):
        base, head = rng.uniform(1, 1.4, (2, ROUNDS + 1))
        assert decide(base, head).verdict == "same"
        assert decide(base, 2 * head).verdict == "regressed"


@pytest.mark.parametrize(
    ("head", "verdict"), [(1, "same"), (0.5, "changed"), (1.2, "changed"), (1.3, "regressed")]
)
def test_a_seeded_loss_is_read_once_and_has_its_own_tolerance(head, verdict):
    assert decide([1], [head, 1], seeded=True, tolerance=1.25).verdict == verdict


@pytest.mark.parametrize(
    ("base", "head", "may_skip", "verdict"),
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
def test_a_reading_without_a_value(base, head, may_skip, verdict):
    assert decide(base, head, may_skip=may_skip).verdict == verdict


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
    assert exit_code(Finding(verdict, Reading(), Reading()) for verdict in verdicts.split()) == code


def test_a_regression_is_told_with_its_name_and_both_values():
    slow, broken = decide([0.25], [0.5]), decide([0.25], [FAILED])
    assert describe("a.b(1)", "seconds", slow) == (
        "REGRESSION a.b(1): 0.25 seconds -> 0.5 seconds (2.00x, best of 8 each)"
    )
    assert describe("c", "error", broken) == (
        "REGRESSION c: 0.25 error -> failed (ValueError: got nan)"
    )
    assert summarise([slow, broken], 3, 9) == (
        "Failed: 2 regressed, 1 not tried; 1 measured again; 9 s."
    )
