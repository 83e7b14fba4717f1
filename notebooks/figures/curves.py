"""The error of each learner against the number of bags, beside one that sees every label."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from llpverify.arrays import whole
from llpverify.errors import InputError
from llpverify.experiments.axes import Point
from llpverify.experiments.cells import SCORES
from llpverify.experiments.frames import trial_frame
from llpverify.experiments.learners import find_learner
from llpverify.experiments.sweep import SERIAL
from llpverify.experiments.trials import SweepTrial
from theory import sharp

LEARNERS = ("algorithm4-printed", "algorithm4", "llp")


def learning_curves(
    point: Point,
    bags: Iterable[int],
    learners: Sequence[Any] = LEARNERS,
    *,
    repeats: int = 20,
    seed: int = 0,
) -> pd.DataFrame:
    """The mean exact error with its standard error, and the sharp law for the paper's algorithms.

    All learners see the same data sets, and so does a logistic regression with every row's label.
    """
    chosen = {learner.name: learner for learner in map(find_learner, [*learners, "supervised"])}
    sizes = [whole("bags", m, 1) for m in bags]
    largest = point.cell._replace(m=max(sizes)).workload
    for reason in filter(None, (learner.refusal(largest) for learner in chosen.values())):
        raise InputError(reason)
    trials = trial_frame(
        SERIAL.run(
            SweepTrial(point.cell._replace(m=m), learner, repeat, seed)
            for m in sizes
            for learner in chosen.values()
            for repeat in range(whole("repeats", repeats, 2))
        ),
        SCORES,
    )
    for failed in trials[trials.failure != ""].itertuples():
        raise InputError(f"{failed.learner!s} failed on {failed.m!s} bags: {failed.failure!s}")
    errors = trials.groupby(["learner", "m"], sort=False).error
    curves = errors.agg(error="mean", standard_error="sem").reset_index()
    shape = point.dim, point.bag_size, point.positives, point.ell
    for name, learner in chosen.items():
        own = curves.learner == name
        curves.loc[own, "label"] = learner.label
        if learner.algorithm:
            law = sharp.mean_error(curves.m[own], *shape, learner.algorithm, learner.pooled)
            curves.loc[own, "law"] = law
    return curves
