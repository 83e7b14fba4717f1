"""The relaxation in cvxpy, with 3 × 3 cones in batches and one sparse matrix a constraint."""

import warnings
from typing import Any

import cvxpy as cp
import numpy as np
from scipy import sparse

from llpverify.algorithms.sdp.relaxation import INFEASIBLE
from llpverify.algorithms.sdp.triples import I, J, K, weights
from llpverify.problems.arrays import Floats, Ints

MARGIN = 0.1
"""What each strict inequality must hold by. R may grow, so this excludes no feasible program."""


def nearest_feasible(
    pairs: Floats, triples: Floats, lengths: Floats, solver: dict[str, Any]
) -> tuple[Floats, Floats]:
    """The feasible R nearest to the identity, and its witnesses, to the solver's tolerance."""
    t, _, d = triples.shape
    r, R = cp.Variable(d * (d + 1) // 2), _cells(d, 1)
    constraints = [cp.PSD(_matrices(r, R))]
    if len(pairs):
        constraints.append(_products(pairs[:, 0], pairs[:, 1]) @ r <= -MARGIN)
    if t:
        g, G = cp.Variable(6 * t), _cells(3, t)
        h, H = cp.Variable(18 * t), _cells(3, 3 * t).reshape(t, 3, 3, 3)
        first, second = np.triu_indices(3)
        average = sparse.bsr_array((weights(lengths), np.arange(t), np.arange(t + 1))).tocsr()
        constraints += [
            _products(triples[:, first], triples[:, second]) @ r == g,
            cp.PSD(_matrices(h, H)),
            cp.PSD(_matrices(g, G.repeat(3, axis=0)) - _matrices(h, H[:, J], H[:, K])),
            average @ _pick(g, G[:, J, K]) @ g - average @ _pick(h, H[:, I, J, K]) @ h <= -MARGIN,
        ]
    entries = _pick(r, R)
    squared_norm = cp.quad_form(r, entries.T @ entries, assume_PSD=True)
    trace = np.eye(d).ravel() @ entries @ r
    _solve(cp.Problem(cp.Minimize(squared_norm - 2 * trace), constraints), solver)
    return r.value[R[0]], h.value[H] if t else np.zeros((0, 3, 3, 3))


def _solve(problem: Any, solver: dict[str, Any]) -> None:
    """Raise ValueError on a proof of infeasibility, and SolverError if there is no answer."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")  # The caller checks it.
        problem.solve(canon_backend="COO", **solver)
    if problem.status == cp.INFEASIBLE:
        raise ValueError(INFEASIBLE)
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise cp.SolverError(f"its status is {problem.status}")


def _cells(n: int, count: int) -> Ints:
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
