"""The constraints on R, a positive semidefinite matrix that stands for r rᵀ.

From R. Saket, NeurIPS 2021 (bags of two) and NeurIPS 2022 (bags of three):

- rows of a one-label bag have xᵢᵀ R xⱼ > 0, and the rows of a mixed pair have x₁ᵀ R x₂ < 0;
- a mixed triple has matrices with 0 ⪯ Rᵢⱼ ⪯ R, Rᵢⱼ + Rᵢₖ ⪰ R and xᵢᵀ Rᵢⱼ xⱼ + xᵢᵀ Rᵢₖ xₖ < 0.
"""

from typing import NamedTuple

import numpy as np

from llpverify.algorithms.whitening import whitening
from llpverify.arrays import Bools, Floats, Ints, finite
from llpverify.errors import InputError
from llpverify.problems import Bags

MAX_FEATURES = 100
MAX_SIZE = 10**7
"""The limit on bags × max(features, 10)², which counts the entries of the constraint matrix."""

INFEASIBLE = (
    "the semidefinite program is infeasible: no halfspace gives every bag its count. The counts "
    "are noisy, the classes overlap, or an intercept is missing; LLPClassifier takes such data"
)


class Relaxation(NamedTuple):
    """The bags in whitened coordinates, as unit rows. A vector r there is ``basis @ r`` outside.

    ``pairs`` (p, 2, d) must have a negative product: a one-label pair has one row negated.
    ``triples`` (t, 3, d) are the mixed ones, whose constraints depend on their ``lengths`` (t, 3).
    ``labelled`` (n, d) are the rows of one-label bags, negated where the label is 0.
    """

    basis: Floats
    pairs: Floats
    triples: Floats
    lengths: Floats
    labelled: Floats


def relax(bags: Bags, *, fit_intercept: bool) -> Relaxation:
    """With ``fit_intercept``, a constant last feature carries the offset."""
    if not len(bags):
        raise InputError("too few bags: got none")
    if why := refusal(len(bags), bags.rows.shape[1], int(bags.sizes.max())):
        raise InputError(f"the semidefinite program {why}; LLPClassifier takes more")
    basis, rows = _whitened(finite("the rows", bags.rows), fit_intercept)
    lengths = np.linalg.norm(rows, axis=1)
    # A zero row has label 0 under every halfspace through the origin, so it leaves its bag.
    live = lengths > 0
    sizes, counts = bags.sums(live).astype(np.int64), np.rint(bags.counts)
    if (counts > sizes).any() or not live.any():
        raise InputError(INFEASIBLE)
    rows, lengths = rows[live] / lengths[live, None], lengths[live]
    starts, mixed = np.cumsum(sizes) - sizes, (counts > 0) & (counts < sizes)

    def members(size: int, of_kind: Bools, *positions: list[int]) -> Ints:
        found = starts[(sizes == size) & of_kind, None, None] + np.array(positions)
        return np.reshape(found, (-1, len(positions[0])))

    alike = np.vstack([members(2, ~mixed, [0, 1]), members(3, ~mixed, [0, 1], [0, 2], [1, 2])])
    pairs = np.vstack([rows[members(2, mixed, [0, 1])], rows[alike] * [[1], [-1]]])
    triples = members(3, mixed, [0, 1, 2])
    signed = rows * np.repeat(np.where(counts > 0, 1, -1), sizes)[:, None]
    labelled = signed[np.repeat(~mixed, sizes)]
    return Relaxation(basis, pairs, rows[triples], lengths[triples], labelled)


def refusal(m: int, d: int, q: int) -> str:
    """The limit that m bags of up to q rows with d features are past, or ""."""
    most = MAX_SIZE // max(d, 10) ** 2
    limits = [(q, 3, "rows a bag"), (d, MAX_FEATURES, "features"), (m, most, "such bags")]
    return next((f"takes at most {b:,} {what}, got {a:,}" for a, b, what in limits if a > b), "")


def _whitened(rows: Floats, fit_intercept: bool) -> tuple[Floats, Floats]:
    """A change of variables, which leaves the program the same, onto the span of the rows."""
    shift = np.eye(rows.shape[1] + fit_intercept)
    if fit_intercept:
        centre = np.median(rows, axis=0)
        shift[-1, :-1] = -centre
        rows = np.column_stack([rows - centre, np.ones(len(rows))])
    peak = np.abs(rows).max(axis=0)
    scale = np.divide(1, peak, out=np.zeros_like(peak), where=peak > 0)
    scaled = rows * scale  # Its squares cannot overflow.
    # One huge row would leave the others below the rounding of the sums, so cap its length.
    lengths = np.linalg.norm(scaled, axis=1, keepdims=True)
    if lengths.any():
        scaled /= np.maximum(lengths, 100 * np.median(lengths[lengths > 0]))
    whiten = scale[:, None] * whitening(scaled.T @ scaled)
    return shift @ whiten, rows @ whiten
