"""The baseline S of Section 6: Saket's semidefinite relaxations for bags of at most 2 and 3 rows.

``relaxation`` states the constraints, ``triples`` checks those of one mixed bag of three, and
``program`` finds a matrix that meets them all. Here it is rounded to a halfspace.
"""

import numpy as np
from numpy.random import Generator
from scipy.optimize import linprog

from llpverify.algorithms.baselines.random_search import MAX_CANDIDATES, most_satisfying
from llpverify.algorithms.baselines.sdp.program import solve
from llpverify.algorithms.baselines.sdp.relaxation import relax
from llpverify.algorithms.chance import diagnose_search
from llpverify.algorithms.contract import Learned
from llpverify.arrays import Floats, generator, whole
from llpverify.problems import Bags


def learn_sdp(
    bags: Bags, rng: Generator, *, fit_intercept: bool = True, roundings: int = 100
) -> Learned:
    """Solve the relaxation, draw some r ~ N(0, R), and keep the ±r that satisfies the most bags.

    One draw satisfies in expectation 1/2 of mixed pairs, and 1/12 of bags of at most three rows.
    One more candidate separates the rows of the one-label bags. It lifts the guarantee for bags of
    at most two rows to 2/5: with a share α of mixed bags, max(α/2 + (1-α)/4, 1-α) ≥ 2/5.
    """
    rng, roundings = generator(rng), whole("roundings", roundings, 1, MAX_CANDIDATES)
    relaxation = relax(bags, fit_intercept=fit_intercept)
    root = solve(relaxation).root
    draws = rng.standard_normal((roundings, len(root))) @ root.T
    planes = np.vstack([draws, -draws, *_separator(relaxation.labelled)]) @ relaxation.basis.T
    d = bags.rows.shape[1]
    lengths = np.hypot.reduce(planes[:, :d], axis=1, initial=0.0, keepdims=True)
    planes /= np.where(lengths > 0, lengths, 1)
    offsets = planes[:, d] if fit_intercept else np.zeros(len(planes))
    best = most_satisfying(bags, planes[:, :d], offsets)
    return Learned(best, diagnose_search(bags, best))


def _separator(rows: Floats) -> list[Floats]:
    """The r of least hinge loss, which has r · x > 0 for all rows if any r has; none for no rows.

    It is read from the multipliers of the dual linear program, which has only d constraints.
    """
    if not len(rows):
        return []
    dual = linprog(-np.ones(len(rows)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1))
    if not dual.success:
        raise RuntimeError(f"the linear program for the one-label bags failed: {dual.message}")
    return [-dual.eqlin.marginals]
