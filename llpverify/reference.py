"""The paper on plain arrays: its oracle and Algorithms 1 to 4.

A bag has q rows of d features, and k of its rows are positive. A row x is positive where
``normal @ x + offset > 0``. The algorithms pool all rows and all pairs of rows; with
``pooled=False`` they take one row and one pair from each bag, exactly as printed.
"""

from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms import paper
from llpverify.algorithms.paper import BagStream
from llpverify.algorithms.paper.algorithm1 import Moments, algorithm1
from llpverify.arrays import Floats, bag_array, generator, whole
from llpverify.problems import Halfspace, Problem, fixed_count_bags
from llpverify.problems.undrawn import Oracle

__all__ = [
    "estimate_moments",
    "learn_centered",
    "learn_general",
    "learn_mean",
    "sample_bags",
    "sample_moments",
]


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
    """Draw bags from the oracle Ex(f, N(mean, cov), q, k) of Definition 1.2.

    Parameters
    ----------
    mean : array-like of shape (d,)
    cov : array-like of shape (d, d)
        The Gaussian of the rows. The covariance is positive definite.
    normal : array-like of shape (d,)
    offset : float
        The halfspace f that labels the rows.
    m, q, k : int
        The number of bags, the rows in each, and the positive rows in each, from 1 to q - 1.
    rng : numpy.random.Generator

    Returns
    -------
    ndarray of shape (m, q, d)
        The rows of each bag are in a random order.

    Examples
    --------
    >>> import numpy as np
    >>> bags = sample_bags([0, 0], np.eye(2), [1, 0], -0.5, 4, 5, 2, np.random.default_rng(0))
    >>> (bags[:, :, 0] > 0.5).sum(axis=1)
    array([2, 2, 2, 2])
    """
    return fixed_count_bags(Problem(mean, cov, normal, offset), m, q, k, rng).rows


def estimate_moments(bags: ArrayLike, rng: Generator, *, pooled: bool = True) -> Moments:
    """Algorithm 1: estimate the moments of a row, and of a difference of two rows of one bag.

    Parameters
    ----------
    bags : array-like of shape (m, q, d)
    rng : numpy.random.Generator
        Picks the rows if ``pooled`` is false.
    pooled : bool, default=True
        Use every row and pair. If false, use one row and one pair from each bag, as printed.

    Returns
    -------
    mu_B : ndarray of shape (d,)
        The mean of a row.
    Sigma_B : ndarray of shape (d, d)
        The covariance of a row.
    Sigma_D : ndarray of shape (d, d)
        The second moments of a difference.

    Raises
    ------
    ValueError
        On NaN or infinity, and on fewer than two bags.

    Examples
    --------
    >>> import numpy as np
    >>> estimate_moments([[[0], [2]], [[4], [6]]], np.random.default_rng(0))
    Moments(mu_B=array([3.]), Sigma_B=array([[5.]]), Sigma_D=array([[4.]]))
    """
    return algorithm1([bag_array(bags)], rng, pooled=pooled)


def sample_moments(
    mean: ArrayLike,
    cov: ArrayLike,
    normal: ArrayLike,
    offset: float,
    m: int,
    q: int,
    k: int,
    rng: Generator,
    *,
    pooled: bool = True,
) -> Moments:
    """Sample ``estimate_moments(sample_bags(...), rng, pooled=pooled)`` without drawing the bags.

    The cost does not grow with m. Past 128 bags or more, the sums along the normal come from a
    central limit. An m whose noise float64 cannot resolve is refused: for N(0, I), past 2e29 rows.

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> sample_moments([0, 0], np.eye(2), [1, 0], 0, 10**24, 3, 1, rng).Sigma_D.diagonal().round(9)
    array([2.42441318, 2.        ])
    """
    oracle, m = Oracle(Problem(mean, cov, normal, offset), q, k), whole("m (the bags)", m, 2)
    return Moments(*oracle.moments(m, generator(rng), pooled=pooled))


def learn_centered(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Floats:
    """Algorithm 2: learn a halfspace through the origin, from rows of N(0, Σ) (Theorem 1.4).

    It takes what ``learn_general`` takes, and returns the unit normal. Balanced bags (k = q/2) fit
    both signs, and either is returned.
    """
    learned = paper.learn_spectral(BagStream.of(bags, k), rng, fit_intercept=False, pooled=pooled)
    return learned.halfspace.normal


def learn_mean(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Floats:
    """Algorithm 3: learn a halfspace through the origin, from rows of N(0, I) (Theorem 1.3).

    It takes what ``learn_general`` takes, and returns the unit normal. Balanced bags (k = q/2) are
    refused, since their mean is zero.
    """
    return paper.learn_mean(BagStream.of(bags, k), rng, pooled=pooled).halfspace.normal


def learn_general(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """Algorithm 4: learn any halfspace, from rows of any Gaussian (Theorem 1.5).

    Parameters
    ----------
    bags : array-like of shape (m, q, d)
    k : int
        The positive rows in each bag, from 1 to q - 1.
    rng : numpy.random.Generator
        Picks the rows if ``pooled`` is false.
    pooled : bool, default=True
        Use every row and pair. If false, use one row and one pair from each bag, as printed.

    Returns
    -------
    normal : ndarray of shape (d,)
        Of unit length.
    offset : float
        Balanced bags (k = q/2) fit a halfspace and its complement, and either is returned.

    Raises
    ------
    ValueError
        On NaN or infinity, on a singular covariance, and on no more bags than features.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bags = sample_bags([1, 0], np.eye(2), [0.6, 0.8], -1, 5000, 3, 1, rng)
    >>> normal, offset = learn_general(bags, 1, rng)
    >>> normal.round(1), round(offset, 1)
    (array([0.6, 0.8]), -1.0)
    """
    return paper.learn_spectral(BagStream.of(bags, k), rng, pooled=pooled).halfspace
