"""The bag oracles. Each draws the labels first, and then every row given its label."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtr, ndtri_exp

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
    """m bags of q rows: ``rows`` has shape (m, q, d), and the hidden ``labels`` (m, q)."""

    rows: Floats
    labels: Bools

    @property
    def counts(self) -> Ints:
        """The label sum of each bag."""
        return np.asarray(self.labels.sum(axis=1), dtype=np.int64)


def fixed_count_bags(problem: Problem, m: int, q: int, k: int, rng: Generator) -> Sample:
    """Definition 1.2, Ex(f, N(μ, Σ), q, k): k positive and q - k negative rows, shuffled."""
    m, q = _shape(problem, m, q, rng)
    return _given_labels(problem, _shuffled_labels(np.full(m, positives(k, q)), q, rng), rng)


def mixed_count_bags(
    problem: Problem, m: int, q: int, weights: ArrayLike, rng: Generator
) -> Sample:
    """Definition H.1: a bag has label sum k with probability ``weights[k]``, for k in 0..q."""
    m, q = _shape(problem, m, q, rng)
    weights = finite("weights", weights)
    if weights.shape != (q + 1,) or weights.min() < 0 or abs(weights.sum() - 1) > 1e-8:
        raise ValueError(f"weights must be q + 1 = {q + 1} probabilities that sum to 1")
    counts = rng.choice(q + 1, size=m, p=weights)
    return _given_labels(problem, _shuffled_labels(counts, q, rng), rng)


def flipped_bags(problem: Problem, m: int, q: int, k: int, flip: float, rng: Generator) -> Sample:
    """Appendix F's noise: each label of a (q, k) bag flips before its row is drawn.

    The learner is told k, while ``counts`` holds the true label sums.
    """
    m, q = _shape(problem, m, q, rng)
    if not 0 <= flip <= 1:
        raise ValueError(f"flip must be a probability, got {flip!r}")
    labels = _shuffled_labels(np.full(m, positives(k, q)), q, rng)
    return _given_labels(problem, labels ^ (rng.random((m, q)) < flip), rng)


def iid_bags(problem: Problem, m: int, q: int, rng: Generator) -> Sample:
    """Bags of q independent rows of N(μ, Σ), so that the label sum is binomial."""
    m, q = _shape(problem, m, q, rng)
    return _given_labels(problem, rng.random((m, q)) < ndtr(-problem.ell), rng)


def _shape(problem: Problem, m: int, q: int, rng: Generator) -> tuple[int, int]:
    generator(rng)
    m, q = whole("m (the number of bags)", m, 1), whole("q (the bag size)", q, 1)
    if m * q * problem.dim > MAX_VALUES:
        raise ValueError(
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
    return lower_tail * np.array([1.0, -1.0]).take(side)
