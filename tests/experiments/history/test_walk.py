"""Decisions and bisection, on a bench whose commits have scripted errors and times."""

import numpy as np
import pytest

from llpverify.errors import InputError
from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.experiments.history import inside
from llpverify.experiments.history.git import Commit, Span
from llpverify.experiments.history.measuring import Gap
from llpverify.experiments.history.steps import bags_needed
from llpverify.experiments.history.walk import Walk

CELLS = make_scenarios(["gaussian", "noisy"], ["random:4"], None, {})


class Scripted:
    """A commit's error is a number or one for each cell, None is a gap, and noise is 20%."""

    learner = "mine.py:Mine"

    def __init__(self, errors, times, seed):
        self.errors, self.seconds, self.seed, self.seen = errors, times, seed, set()

    def refusals(self, commit, cells):
        self.seen.add(commit.time)
        if self.errors[commit.time] is None:
            raise Gap(commit, "it is broken")
        return [""] * len(cells)

    def noise(self, count, *name):
        return np.random.default_rng([self.seed, *name]).lognormal(0, 0.2, count)

    def trials(self, task, commit, cell, count):
        self.refusals(commit, [])
        place = CELLS.index(cell)
        errors = np.broadcast_to(self.errors[commit.time], 2)[place]
        errors = 0.05 * errors * self.noise(count, commit.time, place)
        if task is inside.error:
            return errors
        return [[(540 * share, error / share**0.5) for share in inside.SHARES] for error in errors]

    def times(self, old, new, cell, count):
        sides = [self.seconds[c.time] * self.noise(count, c.time, 2) for c in (old, new)]
        return np.transpose([sides, np.ones((2, count))])


def walk(errors, times=None, *, steps=None, most=4096, based=False, seed=0):
    line = [Commit(f"{number:040}", number, "") for number in range(len(errors))]
    bench = Scripted(errors, times or [1] * len(errors), seed)
    span = Span(line, line[0] if based else None)
    return Walk(bench, span, [CELLS], steps, most, None, lambda *_: None).run()


def marks(track, metric):
    steps = [point for point in track.points if point.metric == metric and point.step]
    return {
        (point.against.time, point.commit.time): point.step.verdict
        for point in steps
        if point.step.verdict != "same"
    }


def test_small_changes_are_seen_through_noise_and_no_change_is_seldom_marked():
    """A step errs with chance 0.002 at each of about four looks, so 2 of 40 has chance 4%."""
    wrong = 0
    for seed in range(20):
        track = walk([1, 1, 1.05, 1], [1, 1.3, 1, 1], seed=seed)
        errors, times = marks(track, "error"), marks(track, "seconds")
        assert (errors.pop((1, 2)), errors.pop((2, 3))) == ("worse", "better")
        assert (times.pop((0, 1)), times.pop((1, 2))) == ("worse", "better")
        wrong += len(errors) + len(times)
    assert wrong <= 2


def test_a_gain_in_one_cell_does_not_hide_a_loss_in_another():
    step = walk([1, (0.5, 1.1)]).overall["error"]
    assert (step.verdict, step.cell) == ("worse", "noisy, random:4")


def test_bisection_finds_each_change_and_each_edge_of_a_gap():
    track = walk([None] * 11 + [1] * 30 + [1.5] * 40 + [None] * 20, [1] * 60 + [2] * 41, steps=4)
    assert marks(track, "error") == marks(track, "bags_needed") == {(40, 41): "worse"}
    assert marks(track, "seconds") == {(59, 60): "worse"}
    assert (track.points[0].commit.time, track.points[-1].commit.time) == (11, 80)
    assert len(track.trials.bench.seen) < 35


def test_small_steps_that_add_up_fail():
    track = walk([1] * 6, [1.06**number for number in range(6)])
    assert track.overall["seconds"].verdict == "worse"
    assert not track.passes


@pytest.mark.parametrize(
    ("errors", "options", "passes"),
    [
        ([None, 1, None, 2, 1], {}, True),
        ([1, 0.5], {"based": True}, True),
        ([1, 1], {"most": 8}, False),
        ([1, 1, None], {}, False),
        ([None, 1, 1], {"based": True}, False),
        ([None, 1], {}, False),
        ([1], {}, False),
    ],
)
def test_only_a_newest_commit_that_is_shown_to_be_no_worse_passes(errors, options, passes):
    assert walk(errors, **options).passes is passes


def test_a_learner_that_loads_nowhere_is_refused_without_trying_every_commit():
    with pytest.raises(InputError, match=r"any commit that was tried.*it is broken"):
        walk([None] * 1000)


@pytest.mark.parametrize(
    ("target", "bags"), [(0.5, 10), (0.3, 20), (0.2, 40), (0.1, 160), (0, 160)]
)
def test_bags_needed_is_where_the_curve_passes_the_target(target, bags):
    assert bags_needed([(10, 0.4), (40, 0.2), (160, 0.1)], target) == pytest.approx(bags)
