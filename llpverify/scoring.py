"""The exact error of a learned halfspace. A learner never scores itself."""

import theory
from llpverify.problems import Halfspace, Problem


def exact_error(problem: Problem, learned: Halfspace, *, up_to_flip: bool = False) -> float:
    """Pr[f ≠ h] under the problem's Gaussian; ``up_to_flip`` takes the better of h and 1 - h."""
    error = float(theory.disagreement(problem.mean, problem.cov, *problem.target, *learned))
    if up_to_flip:
        return min(error, exact_error(problem, Halfspace(*learned).complement()))
    return error
