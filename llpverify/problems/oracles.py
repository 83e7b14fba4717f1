"""The bag oracles. Each draws the labels first, and then every row given its label."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtr, ndtri_exp

from llpverify.arrays import (
    CHUNK_VALUES,
    Bools,
    Floats,
    Ints,
    finite,
    generator,
    positives,
    whole,
)
from llpverify.errors import InputError
from llpverify.problems.problem import Halfspace, Problem
from llpverify.threads import one_blas_thread_for

MAX_VALUES = 2**31
"""The most floats (16 GiB) in one sample. Larger jobs use a ``BagStream``."""

RAREST = 10**4
"""``bags_from`` draws at most so many rows for each that it keeps."""


class Sample(NamedTuple):
    """m bags as ``rows`` of shape (m, q, d), with the ``labels`` that a learner never sees."""

    rows: Floats
    labels: Bools

    @property
    def counts(self) -> Ints:
        """The label sum of each bag."""
        return np.asarray(self.labels.sum(axis=1), dtype=np.int64)


def fixed_count_bags(problem: Problem, m: int, q: int, k: int, rng: Generator) -> Sample:
    """Draw m bags of q rows, k of them positive, in random places (Definition 1.2)."""
    m, q = _shape(problem.dim, m, q, rng)
    return _given_labels(problem, _shuffled_labels(np.full(m, positives(k, q)), q, rng), rng)


def mixed_count_bags(
    problem: Problem, m: int, q: int, weights: ArrayLike, rng: Generator
) -> Sample:
    """Draw bags that have k positives with probability ``weights[k]`` (Definition H.1)."""
    m, q = _shape(problem.dim, m, q, rng)
    weights = finite("weights", weights)
    if weights.shape != (q + 1,) or weights.min() < 0 or abs(weights.sum() - 1) > 1e-8:
        raise InputError(f"weights must be q + 1 = {q + 1} probabilities that sum to 1")
    counts = rng.choice(q + 1, size=m, p=weights)
    return _given_labels(problem, _shuffled_labels(counts, q, rng), rng)


def flipped_bags(problem: Problem, m: int, q: int, k: int, flip: float, rng: Generator) -> Sample:
    """Draw bags with the label noise of Appendix F.

    Each bag starts with k positive labels. Each label flips with probability ``flip``, and then
    its row is drawn. A learner is told k, while the sample's ``counts`` are the true ones.
    """
    m, q = _shape(problem.dim, m, q, rng)
    if not 0 <= flip <= 1:
        raise InputError(f"flip must be a probability, got {flip!r}")
    labels = _shuffled_labels(np.full(m, positives(k, q)), q, rng)
    return _given_labels(problem, labels ^ (rng.random((m, q)) < flip), rng)


def iid_bags(problem: Problem, m: int, q: int, rng: Generator) -> Sample:
    """Draw bags of independent rows of N(μ, Σ), so that their counts are binomial."""
    m, q = _shape(problem.dim, m, q, rng)
    return _given_labels(problem, rng.random((m, q)) < ndtr(-problem.ell), rng)


def bags_from(
    rows: Callable[[int, Generator], ArrayLike],
    target: Halfspace,
    m: int,
    q: int,
    k: int,
    rng: Generator,
) -> Sample:
    """Draw m bags with k positives each from any distribution: Ex(f, D, q, k) of Definition 1.2.

    ``rows(n, rng)`` draws n independent rows of D, and ``target`` labels them. Rows of a class
    that is full are thrown away, so a class that is too rare is refused.

    >>> uniform = lambda n, rng: rng.uniform(-1, 1, (n, 2))
    >>> bags_from(uniform, Halfspace(np.ones(2)), 3, 5, 2, np.random.default_rng(0)).counts
    array([2, 2, 2])
    """
    target = Halfspace(finite("normal", target[0]), float(finite("offset", target[1])))
    d = target.normal.size
    m, q = _shape(d, m, q, rng)
    labels = _shuffled_labels(np.full(m, positives(k, q)), q, rng)
    empty = [np.flatnonzero(labels == label) for label in (False, True)]
    bags, n, drawn = np.empty((m * q, d)), max(256, CHUNK_VALUES // d), 0
    while any(map(len, empty)):
        batch, drawn = finite("rows", rows(n, rng)), drawn + n
        if batch.shape != (n, d):
            raise InputError(f"rows({n}, rng) must have shape ({n}, {d}), got {batch.shape}")
        for label, places in enumerate(empty):
            found = batch[target.labels(batch) == label][: len(places)]
            bags[places[: len(found)]], empty[label] = found, places[len(found) :]
            kept = m * (k if label else q - k) - len(empty[label])
            if len(empty[label]) and drawn > RAREST * (kept + 100):
                raise InputError(f"the label {label} is too rare: under 1 in {RAREST:,} rows")
    return Sample(bags.reshape(m, q, d), labels)


def _shape(d: int, m: int, q: int, rng: Generator) -> tuple[int, int]:
    generator(rng)
    m, q = whole("m (the number of bags)", m, 1), whole("q (the bag size)", q, 1)
    if m * q * d > MAX_VALUES:
        raise InputError(
            f"m·q·d = {m * q * d:,} is past the limit of {MAX_VALUES:,} values "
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
            z[:, 0] = truncated_normal(flat[start : start + step], problem.ell, rng)
            np.matmul(z, problem.factor.T, out=chunk)
            chunk += problem.mean
    return Sample(rows.reshape(*labels.shape, d), labels)


def truncated_normal(above: Bools, ell: float, rng: Generator) -> Floats:
    """N(0, 1) given g > ell where ``above``, else given g <= ell.

    Inverts the distribution function in logarithms, so no tail underflows and nothing is rejected.
    """
    side = above.astype(np.intp)
    log_mass = log_ndtr([ell, -ell]).take(side)
    lower_tail: Floats = ndtri_exp(log_mass - rng.standard_exponential(above.shape))
    return np.asarray(lower_tail * np.array([1.0, -1.0]).take(side))
