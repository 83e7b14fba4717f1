"""Find a matrix that meets every constraint of the relaxation, by constraint generation."""

import warnings
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from scipy import sparse

from llpverify.algorithms.baselines.sdp import triples as reduced
from llpverify.algorithms.baselines.sdp.relaxation import INFEASIBLE, Relaxation
from llpverify.algorithms.baselines.sdp.triples import I, J, K
from llpverify.arrays import Floats, Ints
from llpverify.errors import InputError

MARGIN = 0.1
"""What SCS is asked to meet each strict inequality by. R may grow, so any margin above 0 scales."""

TOLERANCES = {cp.OPTIMAL: 1e-7, cp.OPTIMAL_INACCURATE: 1e-3}
"""Ten times Clarabel's own. A widest margin this far below 0 shows the program infeasible."""

ROUNDING = 1e-12
"""A margin counts if it passes this share of trace(R), which bounds the rounding of the check."""


class Solution(NamedTuple):
    """R = ``root @ root.T``, and a witness for each mixed triple."""

    root: Floats
    witnesses: Floats


class Attempt(NamedTuple):
    """A way to solve, with cvxpy's ``options``.

    The feasible R nearest to the identity is quick to find, but huge if the margins are thin. The
    R of fixed trace with the ``widest`` margin always exists and is well scaled.
    """

    widest: bool
    options: dict[str, Any]


def solve(relaxation: Relaxation) -> Solution:
    """A solution on which every constraint has been checked, whatever the solver said of it.

    Start from the identity. While a constraint fails, add the tightest ones to a working set and
    solve for those alone. Few bags ever bind, and if they are infeasible then so are all.
    """
    _, pairs, triples, lengths, _ = relaxation
    p, _, d = pairs.shape
    R, H = np.eye(d), np.zeros((0, 3, 3, 3))
    working = np.zeros(p + len(triples), dtype=bool)
    attempts = _attempts(d)
    while True:
        root = reduced.psd_root(R)
        ends, B = pairs @ root, triples @ root
        G = B @ B.mT
        witnesses = reduced.guess_witnesses(G, lengths)
        witnesses[working[p:]] = reduced.mend_witnesses(G[working[p:]], H)
        found = np.concatenate(
            [-np.vecdot(ends[:, 0], ends[:, 1]), reduced.margins(G, witnesses, lengths)]
        )
        failed = ~(found > ROUNDING * np.sum(root**2))
        if not failed.any():
            return Solution(root, witnesses)
        if failed[working].any():
            attempts.pop(0)
        if failed[~working].any():
            reached = found[working].min(initial=MARGIN)
            tight = np.flatnonzero(~working & (failed | (found < reached)))
            working[tight[np.argsort(found[tight])[: max(100, 4 * d, working.sum())]]] = True
        kept = working[p:]
        R, H = _first_answer(attempts, pairs[working[:p]], triples[kept], lengths[kept])


def _attempts(d: int) -> list[Attempt]:
    """From the quickest to the most exact. Each is used until one of its answers fails the check.

    A step of Clarabel costs d⁶, so the more features there are, the longer SCS may try.
    """
    scs = {"solver": "SCS", "use_indirect": False}
    rough = [Attempt(False, scs | {"eps": 1e-2, "max_iters": 25 * d})] if d > 7 else []
    fine = [Attempt(False, scs | {"eps": 1e-4, "max_iters": 2000})] if d > 20 else []
    return [*rough, *fine, Attempt(True, {"solver": "CLARABEL", "max_threads": 1})]


def _first_answer(
    attempts: list[Attempt], pairs: Floats, triples: Floats, lengths: Floats
) -> tuple[Floats, Floats]:
    """Attempts that give no answer leave the list."""
    while attempts:
        try:
            return solve_model(pairs, triples, lengths, attempts[0])
        except cp.SolverError:
            attempts.pop(0)
    raise InputError(
        "no solver met the constraints of the semidefinite program: it is infeasible, or within "
        "rounding of that. Are the counts noisy? LLPClassifier takes such data"
    )


def solve_model(
    pairs: Floats, triples: Floats, lengths: Floats, attempt: Attempt
) -> tuple[Floats, Floats]:
    """R and its witnesses, to the solver's tolerance. cvxpy gets the 3 × 3 cones in batches.

    Raises InputError on a proof of infeasibility, and SolverError if there is no answer.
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
        average = sparse.bsr_array(
            (reduced.weights(lengths), np.arange(t), np.arange(t + 1))
        ).tocsr()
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
