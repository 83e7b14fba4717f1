"""The whole learner: whiten, search on some bags, check on the others, and refit on all."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.diagnosis import Diagnosis, diagnose
from llpverify.algorithms.likelihood.heldout import FOLDS, Gain, chance, folds, gains
from llpverify.algorithms.likelihood.search import race
from llpverify.algorithms.likelihood.starts import starts
from llpverify.algorithms.likelihood.whitening import whiten
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import generator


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
    report = progress or (lambda done, total: None)
    bags, basis = whiten(bags, fit_intercept)
    by_chance, found, models = chance(bags), np.zeros(0), []
    for done, out in enumerate(folds(len(bags), generator(rng)) if len(bags) > 1 else []):
        report(done, FOLDS + 1)
        seen = bags.select(~out)
        fits = race(seen, starts(seen, basis, rng))
        models += [fit.model for fit in fits]
        found = np.append(found, gains(fits[0], bags.select(out), by_chance[out]))
        if Gain.of(found).exceeds(6):
            break
    else:
        models += starts(bags, basis, rng)
    fits = race(bags, models, 0)
    report(FOLDS + 1, FOLDS + 1)
    return Learned(basis.halfspace(fits[0].model.weights), diagnose(fits, Gain.of(found)))
