"""The whole learner: whiten, check on held-out bags, fit on all of them, and judge the result."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from llpverify.algorithms.likelihood.data import (
    is_labelled,
    is_symmetric,
    one_row_bags,
    positive_share,
    refuse_malformed,
)
from llpverify.algorithms.likelihood.diagnosis import Diagnosis, diagnose
from llpverify.algorithms.likelihood.finish import final_weights
from llpverify.algorithms.likelihood.flips import despite_flips
from llpverify.algorithms.likelihood.heldout import DECISIVE, FOLDS, check_held_out
from llpverify.algorithms.likelihood.search import FEW_BAGS, allow_noise, race, search, survivors
from llpverify.algorithms.likelihood.teacher import taught
from llpverify.algorithms.likelihood.whitening import Basis, moments, whiten
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import generator
from llpverify.threads import one_blas_thread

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
    generator(rng)
    refuse_malformed(bags)

    def report(done_before: int, done: int) -> None:
        if progress is not None:
            progress(done_before + done, len(units) * STAGES)

    # NumPy and SciPy each bring a BLAS, and on many small products their threads fight.
    with one_blas_thread():
        units = moments(bags)
        results = [
            _learn(*whiten(bags, each, fit_intercept), rng, partial(report, number * STAGES))
            for number, each in enumerate(units)
        ]
    return max(results, key=lambda result: result[0])[1]


def _learn(
    bags: Bags, basis: Basis, rng: Generator, report: Callable[[int], None]
) -> tuple[float, Learned]:
    """The evidence for what is learned from whitened bags, and the result."""
    report(0)
    if not len(basis.variances):
        report(STAGES)
        diagnosis = Diagnosis("undetermined", "No feature varies, so nothing tells the rows apart.")
        return -np.inf, Learned(basis.halfspace(logit([positive_share(bags)])), diagnosis)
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
    if (weights := despite_flips(fits[0])) is None:
        best = fits[0] if diagnosis.status == "undetermined" else taught(fits[0], rng)
        weights = final_weights(best) if best is fits[0] else best.model.weights
    report(STAGES)
    return fits[0].evidence, Learned(basis.halfspace(weights), diagnosis)
