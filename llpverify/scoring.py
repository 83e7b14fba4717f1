"""The exact error of a learned halfspace. A learner never scores itself."""

import theory
from llpverify.problems import Halfspace, Problem


def exact_error(problem: Problem, learned: Halfspace, *, up_to_flip: bool = False) -> float:
    """The probability that a halfspace gives a fresh row the wrong label, in closed form.

    Parameters
    ----------
    problem : Problem
        The Gaussian of the rows, and the true halfspace.
    learned : Halfspace or (normal, offset)
    up_to_flip : bool, default=False
        Score the better of the halfspace and its complement, which balanced bags cannot tell apart.

    Returns
    -------
    float

    Examples
    --------
    Planes through the mean at 45° disagree on a quarter of a standard Gaussian.

    >>> import numpy as np
    >>> round(exact_error(Problem([0, 0], np.eye(2), [1, 0]), Halfspace(np.array([1, 1]))), 9)
    0.25
    """
    error = float(theory.disagreement(problem.mean, problem.cov, *problem.target, *learned))
    if up_to_flip:
        return min(error, exact_error(problem, Halfspace(*learned).complement()))
    return error
