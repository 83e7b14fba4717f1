"""The error of each learner against the number of bags, beside one that sees every label."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd
from numpy.random import Generator

from llpverify.experiments.axes import Point
from llpverify.experiments.cells import DataSet
from llpverify.experiments.frames import trial_frame
from llpverify.experiments.learners import Learn, Learner, find_learner
from llpverify.experiments.sweep import SERIAL
from llpverify.experiments.trials import Trial
from llpverify.problems import Halfspace
from llpverify.problems.arrays import whole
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

    All learners see the same data sets. ``point`` gives the problems; its error is not used.
    """
    chosen = {learner.name: learner for learner in [*map(find_learner, learners), SUPERVISED]}
    trials = trial_frame(
        SERIAL.run(
            Trial(point.cell._replace(m=m), learner, repeat, seed)
            for m in bags
            for learner in chosen.values()
            for repeat in range(whole("repeats", repeats, 2))
        )
    )
    for failed in trials[trials.failure != ""].itertuples():
        raise ValueError(f"{failed.learner!s} failed on {failed.m!s} bags: {failed.failure!s}")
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


def _load_supervised() -> Learn:
    from sklearn.linear_model import LogisticRegression

    # The rows are separable, and a stronger penalty would flatter the learners that see less.
    return partial(_fit_labels, LogisticRegression(C=1e7, solver="newton-cg", tol=1e-9))


def _fit_labels(model: Any, data: DataSet, rng: Generator) -> Halfspace:
    rows = data.bags.rows
    model.fit(rows, data.problem.target.labels(rows))
    return Halfspace(model.coef_[0], model.intercept_[0])


SUPERVISED = Learner("supervised", "supervised", _load_supervised)
