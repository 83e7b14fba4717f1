"""The relaxation in cvxpy, with 3 × 3 cones in batches and one sparse matrix a constraint."""

import warnings
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from scipy import sparse

from llpverify.algorithms.baselines.sdp.relaxation import INFEASIBLE
from llpverify.algorithms.baselines.sdp.triples import I, J, K, weights
from llpverify.errors import InputError
from llpverify.problems.arrays import Floats, Ints

MARGIN = 0.1
"""What SCS is asked to meet each strict inequality by. R may grow, so any margin above 0 scales."""

TOLERANCES = {cp.OPTIMAL: 1e-7, cp.OPTIMAL_INACCURATE: 1e-3}
"""Ten times Clarabel's own. A widest margin this far below 0 shows the program infeasible."""


class Attempt(NamedTuple):
    """A way to solve, with cvxpy's ``options``.

    The feasible R nearest to the identity is quick to find, but huge if the margins are thin. The
    R of fixed trace with the ``widest`` margin always exists and is well scaled.
    """

    widest: bool
    options: dict[str, Any]


def solve_model(
    pairs: Floats, triples: Floats, lengths: Floats, attempt: Attempt
) -> tuple[Floats, Floats]:
    """R and its witnesses, to the solver's tolerance.

    Raises ValueError on a proof of infeasibility, and SolverError if there is no answer.
    """
    t, _, d = triples.shape
    r, R = cp.Variable(d * (d + 1) // 2), _cells(d, 1)
    margin = cp.Variable() if attempt.widest else cp.Constant(MARGIN)
    constraints = [cp.PSD(_matrices(r, R))]
    if len(pairs):
        constraints.append(_products(pairs[:, 0], pairs[:, 1]) @ r <= -margin)
    if t:
        g, G = cp.Variable(6 * t), _cells(3, t)
        h, H = cp.Variable(18 * t), _cells(3, 3 * t).reshape(t, 3, 3, 3)
        first, second = np.triu_indices(3)
        average = sparse.bsr_array((weights(lengths), np.arange(t), np.arange(t + 1))).tocsr()
        constraints += [
            _products(triples[:, first], triples[:, second]) @ r == g,
            cp.PSD(_matrices(h, H)),
            cp.PSD(_matrices(g, G.repeat(3, axis=0)) - _matrices(h, H[:, J], H[:, K])),
            average @ _pick(g, G[:, J, K]) @ g - average @ _pick(h, H[:, I, J, K]) @ h <= -margin,
        ]
    entries = _pick(r, R)
    trace = np.eye(d).ravel() @ entries @ r
    if attempt.widest:
        problem = cp.Problem(cp.Maximize(margin), [*constraints, trace == d])
    else:
        squared_norm = cp.quad_form(r, entries.T @ entries, assume_PSD=True)
        problem = cp.Problem(cp.Minimize(squared_norm - 2 * trace), constraints)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")  # The caller checks it.
        problem.solve(canon_backend="COO", **attempt.options)
    status = problem.status
    if status == cp.INFEASIBLE or (status in TOLERANCES and margin.value < -TOLERANCES[status]):
        raise InputError(INFEASIBLE)
    if status not in TOLERANCES:
        raise cp.SolverError(f"its status is {status}")
    return r.value[R[0]], h.value[H] if t else np.zeros((0, 3, 3, 3))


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
