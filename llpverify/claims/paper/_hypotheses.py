"""Halfspaces near the target, and their errors (Theorem 2.2 and Appendix D)."""

import numpy as np

import theory
from llpverify.engine import Function, Trial
from llpverify.problems import shaped_problem
from llpverify.problems.arrays import Floats
from theory import generalisation

DELTA = 1e-7
"""With C0 = 1, Hoeffding's inequality leaves each hypothesis a chance below δ² of a false alarm."""


def errors_near_the_target(
    trial: Trial, sample_bags: Function, m: int, q: int, k: int, d: int, ell: float, count: int
) -> tuple[Floats, Floats, Floats]:
    """The sample bag error, oracle bag error and instance error of ``count`` halfspaces.

    They lie at distances 0.003 to 1 from the target, and every other one is complemented.
    """
    problem = shaped_problem(d, trial.instance, ell=ell, condition=10, shift=1)
    gaussian = problem.mean, problem.cov
    moves = np.geomspace(0.003, 1, count)[:, None] * trial.instance.standard_normal((count, d + 1))
    planes = (np.append(*problem.target) + moves) * np.resize([1, -1], (count, 1))
    normals, offsets = planes[:, :-1], planes[:, -1]
    bags = sample_bags(*gaussian, *problem.target, m, q, k, trial.rng)
    sums = np.sum([bags[:, row] @ normals.T > -offsets for row in range(q)], axis=0, dtype=np.int8)
    angles = theory.whitened_angle(problem.cov, problem.normal, normals)
    whitened = angles, ell, theory.ell(*gaussian, normals, offsets)
    oracle = generalisation.bag_error(q, k, *generalisation.class_errors(*whitened))
    return (sums != k).mean(axis=0), oracle, theory.whitened_disagreement(*whitened)
