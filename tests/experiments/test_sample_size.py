import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom

from llpverify.experiments.axes import Point
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.sample_size import Goal, measure
from llpverify.experiments.scaling import scaling
from llpverify.experiments.sweep import SERIAL

study = SimpleNamespace(
    **runpy.run_path(Path(__file__).parents[1] / "studies/scaling_intervals.py")
)


@pytest.mark.parametrize("law", ["error falls as 1/√m", "steep cliff", "ledge, then a drop"])
def test_the_intervals_cover_a_known_number_of_bags(law):
    truths, intervals, _ = study.simulate(study.LAWS[law], 100)
    assert study.covers(intervals, truths).sum() >= binom.ppf(1e-4, 100, 0.95)
    slopes = study.slope_errors(truths, intervals)
    assert study.covers(slopes, 0).sum() >= binom.ppf(1e-4, 25, 0.95)


def test_on_a_smooth_curve_the_estimate_is_unbiased_and_the_interval_is_not_idle():
    truths, intervals, _ = study.simulate(study.LAWS["error falls as 1/m"], 100)
    errors = np.log(intervals[:, 0] / truths)
    assert abs(errors.mean()) < 4 * errors.std() / np.sqrt(100)
    assert np.median(intervals[:, 2] / intervals[:, 1]) < 1.5


def test_a_step_is_found_to_the_bag():
    truths, intervals, _ = study.simulate(study.LAWS["step"], 8)
    assert np.array_equal(intervals, truths[:, None] - [0, 1, 0])


def failing(when):
    def learn(bags, k, rng):
        if when(len(bags), rng):
            raise RuntimeError("no")
        return -bags.mean(axis=(0, 1))

    return learn


@pytest.mark.parametrize(
    ("when", "error"),
    [
        (lambda m, rng: True, 0.02),
        (lambda m, rng: m > 50, 0.02),
        (lambda m, rng: rng.random() < 0.6, 0.2),
    ],
    ids=["always", "past a size", "at random"],
)
def test_a_learner_that_keeps_failing_is_stopped_early(when, error):
    found = scaling([failing(when)], {"error": [error]}, base=Point(dim=3))
    assert "trials keep failing" in found.points.note[0]
    assert found.trials.m.max() < 10_000


def test_a_learner_that_needs_some_bags_to_run_is_measured():
    found = scaling([failing(lambda m, rng: m < 200)], {"error": [0.2]}, base=Point(dim=3))
    assert found.points.bags[0] == 200


def test_the_search_ends_at_a_limit_of_the_learner():
    cell = Point(dim=100, bag_size=3).cell
    assert Goal(BUILT_IN["sdp"], cell, 0.1, 0.1, 50, 10**6, 0).grid()[-1] == 1000
    assert Goal(BUILT_IN["random"], cell, 0.1, 0.1, 50, 10**6, 0).grid()[-1] == 2**27 // 300
    assert Goal(BUILT_IN["algorithm4"], cell, 0.1, 0.1, 50, 10**7, 0).grid()[-1] == 10**7


def test_a_result_does_not_depend_on_the_other_searches():
    goals = [
        Goal(BUILT_IN["algorithm3"], Point(dim=3).cell, e, 0.2, 20, 999, 0) for e in (0.1, 0.08)
    ]
    assert measure(goals, SERIAL)[0][0].bags == measure(goals[:1], SERIAL)[0][0].bags
