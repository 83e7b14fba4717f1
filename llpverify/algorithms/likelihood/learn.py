"""The whole learner: whiten, check on held-out bags, fit on all of them, and judge the result."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.diagnosis import Diagnosis, diagnose
from llpverify.algorithms.likelihood.finish import final_weights
from llpverify.algorithms.likelihood.heldout import DECISIVE, FOLDS, check_held_out
from llpverify.algorithms.likelihood.search import (
    FEW_BAGS,
    allow_noise,
    is_symmetric,
    race,
    search,
    survivors,
)
from llpverify.algorithms.likelihood.starts import positive_share
from llpverify.algorithms.likelihood.whitening import whiten
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import generator

MAX_FEATURES = 2000
"""Each step factorises a d × d matrix, and a fit takes hundreds of steps."""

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
    _refuse_malformed(bags)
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
    fits = race(bags, check.models) if check.models else []
    report(FOLDS + 1)
    if not fits or (len(bags) < FEW_BAGS * bags.rows.shape[1] and not check.gain.exceeds(DECISIVE)):
        fits = survivors(fits + search(bags, basis, is_symmetric(bags), rng))
    report(FOLDS + 2)
    fits = allow_noise(fits)
    report(FOLDS + 3)
    learned = Learned(basis.halfspace(final_weights(fits[0])), diagnose(fits, check))
    report(STAGES)
    return learned


def _refuse_malformed(bags: Bags) -> None:
    """The compiled loops trust these sizes, and would read past the rows if they were wrong."""
    rows, sizes, counts = bags.rows, bags.sizes, bags.counts
    if rows.ndim != 2 or 0 in rows.shape:
        raise ValueError(f"rows must have shape (n, d) with n, d >= 1, got {rows.shape}")
    if rows.shape[1] > MAX_FEATURES:
        raise ValueError(
            f"{rows.shape[1]:,} features are past the limit of {MAX_FEATURES:,}; "
            "drop some, or merge rare categories"
        )
    if sizes.ndim != 1 or sizes.sum() != len(rows) or (sizes < 1).any() or (sizes % 1).any():
        raise ValueError(f"sizes must be positive whole numbers that add up to {len(rows):,} rows")
    if counts.shape != sizes.shape:
        raise ValueError(f"counts must hold one number a bag, got the shape {counts.shape}")
    possible = (counts > -0.5) & (counts < sizes + 0.5)
    if not possible.all():
        j = int(possible.argmin())
        raise ValueError(f"bag {j} has the count {counts[j]:g}, outside 0..{sizes[j]}")
