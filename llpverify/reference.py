"""The paper on plain arrays: its oracle and Algorithms 1 to 4.

``bags`` has shape (m, q, d) and ``rng`` is a ``numpy.random.Generator``. The four algorithms pool
all rows and pairs; with ``pooled=False`` they use the estimator exactly as printed.
"""

from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms.paper.centered import learn_centered
from llpverify.algorithms.paper.general import learn_general
from llpverify.algorithms.paper.mean import learn_mean
from llpverify.algorithms.paper.moments import estimate_moments
from llpverify.problems import Problem, fixed_count_bags
from llpverify.problems.arrays import Floats

__all__ = ["estimate_moments", "learn_centered", "learn_general", "learn_mean", "sample_bags"]


def sample_bags(
    mean: ArrayLike,
    cov: ArrayLike,
    normal: ArrayLike,
    offset: float,
    m: int,
    q: int,
    k: int,
    rng: Generator,
) -> Floats:
    """m bags from Ex(f, N(mean, cov), q, k) of Definition 1.2, each in a random order."""
    return fixed_count_bags(Problem(mean, cov, normal, offset), m, q, k, rng).rows
