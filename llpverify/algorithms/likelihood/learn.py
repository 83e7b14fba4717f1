"""The whole learner: whiten, check on held-out bags, fit on all of them, and judge the result."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.data import (
    is_labelled,
    is_symmetric,
    one_row_bags,
    positive_share,
    refuse_malformed,
)
from llpverify.algorithms.likelihood.diagnosis import Diagnosis, diagnose
from llpverify.algorithms.likelihood.finish import final_weights
from llpverify.algorithms.likelihood.heldout import DECISIVE, FOLDS, check_held_out
from llpverify.algorithms.likelihood.search import FEW_BAGS, allow_noise, race, search, survivors
from llpverify.algorithms.likelihood.teacher import taught
from llpverify.algorithms.likelihood.whitening import whiten
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import generator

STAGES = FOLDS + 4


class Learned(NamedTuple):
    """``halfspace.normal @ x + halfspace.offset`` is the log-odds that row x is positive."""

    halfspace: Halfspace
    diagnosis: Diagnosis


def learn_likelihood(
    bags: Bags,
    rng: Generator,
    *,
    fit_intercept: bool = True,
    progress: Callable[[float, float], None] | None = None,
) -> Learned:
    """Learn from any mix of bag sizes and counts. ``progress(done, total)`` hears of the work."""

    def report(done: int) -> None:
        if progress is not None:
            progress(done, STAGES)

    generator(rng)
    refuse_malformed(bags)
    report(0)
    bags, basis = whiten(bags, fit_intercept)
    if not len(basis.variances):
        report(STAGES)
        share = positive_share(bags)
        return Learned(
            basis.halfspace(np.log([share / (1 - share)])),
            Diagnosis("undetermined", "No feature varies, so nothing tells the rows apart."),
        )
    check = check_held_out(bags, basis, rng, report)
    if is_labelled(bags):  # The same likelihood, whose curvature is then exact.
        bags = one_row_bags(bags.rows, np.repeat(bags.counts / bags.sizes, bags.sizes))
    fits = race(bags, check.models) if check.models else []
    report(FOLDS + 1)
    if not fits or (len(bags) < FEW_BAGS * bags.rows.shape[1] and not check.gain.exceeds(DECISIVE)):
        fits = survivors(fits + search(bags, basis, is_symmetric(bags), rng))
    report(FOLDS + 2)
    fits = allow_noise(fits)
    report(FOLDS + 3)
    diagnosis = diagnose(fits, check)
    best = fits[0] if diagnosis.status == "undetermined" else taught(fits[0], rng)
    weights = final_weights(best) if best is fits[0] else best.model.weights
    report(STAGES)
    return Learned(basis.halfspace(weights), diagnosis)
