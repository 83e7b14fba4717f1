"""Find a matrix that meets every constraint of the relaxation, by constraint generation."""

import warnings
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from scipy import sparse

from llpverify.algorithms.sdp.relaxation import INFEASIBLE, Relaxation
from llpverify.algorithms.sdp.triples import (
    I,
    J,
    K,
    guess_witnesses,
    margins,
    mend_witnesses,
    psd_root,
    weights,
)
from llpverify.problems.arrays import Floats, Ints

MARGIN = 0.1
"""What the solver is asked for. R may grow, so every strictly feasible program can give it."""

ROUNDING = 1e-12
"""A checked margin must pass this share of trace(R), which bounds the check's own rounding."""

TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-7, 1e-9)
BATCH = 60
LOG = []
OPT = {"solver": "SCS"}


class Solution(NamedTuple):
    """R = ``root @ root.T``, and a witness for each mixed triple."""

    root: Floats
    witnesses: Floats


def solve(relaxation: Relaxation) -> Solution:
    _, pairs, triples, lengths, _ = relaxation
    p = len(pairs)
    root, H = np.eye(pairs.shape[2]), np.zeros((0, 3, 3, 3))
    working = np.zeros(p + len(triples), dtype=bool)
    tolerances = list(TOLERANCES)
    while True:
        B = triples @ root
        G = B @ B.mT
        witnesses = guess_witnesses(G, lengths)
        witnesses[working[p:]] = mend_witnesses(G[working[p:]], H)
        found = np.concatenate(
            [-np.vecdot(pairs[:, 0] @ root, pairs[:, 1] @ root), margins(G, witnesses, lengths)]
        )
        failed = found <= ROUNDING * np.sum(root**2)
        if not failed.any():
            return Solution(root, witnesses)
        if failed[working].any():
            tolerances.pop(0)
        if not tolerances:
            raise ValueError("stuck")
        near = np.flatnonzero(~working & (found < MARGIN))
        if failed[near].any():
            working[near[np.argsort(found[near])[: max(BATCH, working.sum())]]] = True
        kept = working[p:]
        R, H = _nearest(pairs[working[:p]], triples[kept], lengths[kept], tolerances[0])
        root = psd_root(R)


def _nearest(
    pairs: Floats, triples: Floats, lengths: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    t, _, d = triples.shape
    r, cells = cp.Variable(d * (d + 1) // 2), _symmetric(d, 1)
    R = _matrices(r, cells)
    constraints = [cp.PSD(R)]
    if len(pairs):
        constraints.append(_products(pairs[:, 0], pairs[:, 1]) @ r <= -MARGIN)
    if t:
        g, h = cp.Variable(6 * t), cp.Variable(18 * t)
        G, H = _symmetric(3, t), _symmetric(3, 3 * t).reshape(t, 3, 3, 3)
        first, second = np.triu_indices(3)
        average = sparse.bsr_array((weights(lengths), np.arange(t), np.arange(t + 1))).tocsr()
        constraints += [
            _products(triples[:, first], triples[:, second]) @ r == g,
            cp.PSD(_matrices(h, H)),
            cp.PSD(_matrices(g, G.repeat(3, axis=0)) - _matrices(h, H[:, J], H[:, K])),
            average @ _pick(g, G[:, J, K]) @ g - average @ _pick(h, H[:, I, J, K]) @ h <= -MARGIN,
        ]
    first, second = np.triu_indices(d)
    on = first == second
    objective = cp.quad_form(r, sparse.diags_array(2.0 - on).tocsc(), assume_PSD=True) - 2 * on @ r
    problem = cp.Problem(cp.Minimize(objective), constraints)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        o = dict(OPT)
        if o["solver"] == "SCS":
            o.update(eps=tolerance, max_iters=3000)
        problem.solve(canon_backend="COO", **o)
    s = problem.solver_stats
    LOG.append(
        (
            len(pairs) + t,
            s.num_iters,
            round(problem.compilation_time * 1e3),
            round((s.setup_time or 0) * 1e3),
            round(s.solve_time * 1e3),
        )
    )
    if problem.status in (cp.INFEASIBLE, cp.INFEASIBLE_INACCURATE):
        raise ValueError(INFEASIBLE)
    return r.value[cells[0]], h.value[H] if t else np.zeros((0, 3, 3, 3))


def _symmetric(n: int, count: int) -> Ints:
    """Where each cell of ``count`` symmetric matrices lies in a vector of their upper triangles."""
    first, second = np.triu_indices(n)
    cells = np.empty((n, n), dtype=np.int64)
    cells[first, second] = cells[second, first] = np.arange(len(first))
    return len(first) * np.arange(count)[:, None, None] + cells


def _products(x: Floats, y: Floats) -> Any:
    """The matrix that takes the upper triangle of R to each xᵀ R y."""
    i, j = np.triu_indices(x.shape[-1])
    entries = (x[..., i] * y[..., j] + x[..., j] * y[..., i]) / (1 + (i == j))
    return sparse.csc_array(entries.reshape(-1, len(i)))


def _pick(vector: Any, cells: Ints) -> Any:
    return sparse.eye_array(vector.size, format="csr")[cells.ravel()]


def _matrices(vector: Any, *cells: Ints) -> Any:
    """The sum of the matrices at ``cells``, as one sparse product: indexing is slow to compile."""
    n = cells[0].shape[-1]
    total = sum(_pick(vector, where) for where in cells) @ vector
    return cp.reshape(total, (cells[0].size // n**2, n, n), order="C")
