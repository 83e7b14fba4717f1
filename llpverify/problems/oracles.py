"""The bag oracles. Each draws the labels first, and then every row given its label."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtr, ndtri_exp

from llpverify.errors import InputError
from llpverify.problems.arrays import (
    CHUNK_VALUES,
    Bools,
    Floats,
    Ints,
    finite,
    generator,
    positives,
    whole,
)
from llpverify.problems.problem import Problem
from llpverify.threads import one_blas_thread_for

MAX_VALUES = 2**31
"""The most floats (16 GiB) in one sample. Larger jobs use a ``BagStream``."""


class Sample(NamedTuple):
    """Bags from an oracle, with the labels that a learner never sees.

    Attributes
    ----------
    rows : ndarray of shape (m, q, d)
        m bags of q rows.
    labels : ndarray of bool, shape (m, q)
    counts : ndarray of int, shape (m,)
        The positive rows in each bag.

    Examples
    --------
    >>> Sample(np.zeros((1, 3, 2)), np.array([[True, False, True]])).counts
    array([2])
    """

    rows: Floats
    labels: Bools

    @property
    def counts(self) -> Ints:
        """The label sum of each bag."""
        return np.asarray(self.labels.sum(axis=1), dtype=np.int64)


def fixed_count_bags(problem: Problem, m: int, q: int, k: int, rng: Generator) -> Sample:
    """Draw bags with k positives each: Ex(f, N(μ, Σ), q, k) of Definition 1.2.

    Parameters
    ----------
    problem : Problem
        The Gaussian, and the halfspace that labels it.
    m, q : int
        The number of bags, and the rows in each.
    k : int
        The positive rows in each bag, from 1 to q - 1. Their places in the bag are random.
    rng : numpy.random.Generator

    Returns
    -------
    Sample

    Examples
    --------
    >>> problem, rng = Problem([0, 0], np.eye(2), [1, 0]), np.random.default_rng(0)
    >>> sample = fixed_count_bags(problem, 3, 5, 2, rng)
    >>> sample.rows.shape, sample.counts
    ((3, 5, 2), array([2, 2, 2]))
    """
    m, q = _shape(problem, m, q, rng)
    return _given_labels(problem, _shuffled_labels(np.full(m, positives(k, q)), q, rng), rng)


def mixed_count_bags(
    problem: Problem, m: int, q: int, weights: ArrayLike, rng: Generator
) -> Sample:
    """Draw bags whose counts are random, with given probabilities (Definition H.1).

    Parameters
    ----------
    problem : Problem
        The Gaussian, and the halfspace that labels it.
    m, q : int
        The number of bags, and the rows in each.
    weights : array-like of shape (q + 1,)
        A bag has k positives with probability ``weights[k]``.
    rng : numpy.random.Generator

    Returns
    -------
    Sample

    Examples
    --------
    >>> problem, rng = Problem([0, 0], np.eye(2), [1, 0]), np.random.default_rng(0)
    >>> np.unique(mixed_count_bags(problem, 100, 2, [0.5, 0, 0.5], rng).counts)
    array([0, 2])
    """
    m, q = _shape(problem, m, q, rng)
    weights = finite("weights", weights)
    if weights.shape != (q + 1,) or weights.min() < 0 or abs(weights.sum() - 1) > 1e-8:
        raise InputError(f"weights must be q + 1 = {q + 1} probabilities that sum to 1")
    counts = rng.choice(q + 1, size=m, p=weights)
    return _given_labels(problem, _shuffled_labels(counts, q, rng), rng)


def flipped_bags(problem: Problem, m: int, q: int, k: int, flip: float, rng: Generator) -> Sample:
    """Draw bags with the label noise of Appendix F.

    Each bag starts with k positive labels. Each label may flip, and then its row is drawn. A
    learner is told k, while the sample's ``counts`` are the true ones.

    Parameters
    ----------
    problem : Problem
        The Gaussian, and the halfspace that labels it.
    m, q : int
        The number of bags, and the rows in each.
    k : int
        The positive labels in each bag before the flips, from 1 to q - 1.
    flip : float
        The probability that a label flips.
    rng : numpy.random.Generator

    Returns
    -------
    Sample

    Examples
    --------
    >>> problem, rng = Problem([0, 0], np.eye(2), [1, 0]), np.random.default_rng(0)
    >>> flipped_bags(problem, 3, 5, 1, 1.0, rng).counts
    array([4, 4, 4])
    """
    m, q = _shape(problem, m, q, rng)
    if not 0 <= flip <= 1:
        raise InputError(f"flip must be a probability, got {flip!r}")
    labels = _shuffled_labels(np.full(m, positives(k, q)), q, rng)
    return _given_labels(problem, labels ^ (rng.random((m, q)) < flip), rng)


def iid_bags(problem: Problem, m: int, q: int, rng: Generator) -> Sample:
    """Draw bags of independent rows of N(μ, Σ), so that their counts are binomial.

    Parameters
    ----------
    problem : Problem
        The Gaussian, and the halfspace that labels it.
    m, q : int
        The number of bags, and the rows in each.
    rng : numpy.random.Generator

    Returns
    -------
    Sample

    Examples
    --------
    >>> problem, rng = Problem([0, 0], np.eye(2), [1, 0]), np.random.default_rng(0)
    >>> sample = iid_bags(problem, 100, 4, rng)
    >>> np.array_equal(sample.labels, sample.rows[:, :, 0] > 0)
    True
    """
    m, q = _shape(problem, m, q, rng)
    return _given_labels(problem, rng.random((m, q)) < ndtr(-problem.ell), rng)


def _shape(problem: Problem, m: int, q: int, rng: Generator) -> tuple[int, int]:
    generator(rng)
    m, q = whole("m (the number of bags)", m, 1), whole("q (the bag size)", q, 1)
    if m * q * problem.dim > MAX_VALUES:
        raise InputError(
            f"m·q·d = {m * q * problem.dim:,} is past the limit of {MAX_VALUES:,} values "
            "in one sample; draw the bags in chunks"
        )
    return m, q


def _shuffled_labels(counts: Ints, q: int, rng: Generator) -> Bools:
    return np.asarray(rng.permuted(np.arange(q) < counts[:, None], axis=1), dtype=bool)


def _given_labels(problem: Problem, labels: Bools, rng: Generator) -> Sample:
    """Lemma E.13: the label conditions one whitened coordinate and leaves the others N(0, 1)."""
    flat, d = labels.ravel(), problem.dim
    rows = np.empty((flat.size, d))
    step = max(256, CHUNK_VALUES // d)
    with one_blas_thread_for(rows.size * d):
        for start in range(0, flat.size, step):
            chunk = rows[start : start + step]
            z = rng.standard_normal(chunk.shape)
            z[:, 0] = _truncated_normal(flat[start : start + step], problem.ell, rng)
            np.matmul(z, problem.factor.T, out=chunk)
            chunk += problem.mean
    return Sample(rows.reshape(*labels.shape, d), labels)


def _truncated_normal(above: Bools, ell: float, rng: Generator) -> Floats:
    """N(0, 1) given g > ell where ``above``, else given g <= ell.

    Inverts the distribution function in logarithms, so no tail underflows and nothing is rejected.
    """
    side = above.astype(np.intp)
    log_mass = log_ndtr([ell, -ell]).take(side)
    lower_tail: Floats = ndtri_exp(log_mass - rng.standard_exponential(above.size))
    return np.asarray(lower_tail * np.array([1.0, -1.0]).take(side))
