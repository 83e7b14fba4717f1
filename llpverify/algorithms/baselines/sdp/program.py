"""Find a matrix that meets every constraint of the relaxation, by constraint generation."""

from typing import NamedTuple

import numpy as np
from cvxpy import SolverError

from llpverify.algorithms.baselines.sdp.model import MARGIN, Attempt, solve_model
from llpverify.algorithms.baselines.sdp.relaxation import Relaxation
from llpverify.algorithms.baselines.sdp.triples import (
    guess_witnesses,
    margins,
    mend_witnesses,
    psd_root,
)
from llpverify.errors import InputError
from llpverify.problems.arrays import Floats

ROUNDING = 1e-12
"""A margin counts if it passes this share of trace(R), which bounds the rounding of the check."""


class Solution(NamedTuple):
    """R = ``root @ root.T``, and a witness for each mixed triple."""

    root: Floats
    witnesses: Floats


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
        root = psd_root(R)
        ends, B = pairs @ root, triples @ root
        G = B @ B.mT
        witnesses = guess_witnesses(G, lengths)
        witnesses[working[p:]] = mend_witnesses(G[working[p:]], H)
        found = np.concatenate([-np.vecdot(ends[:, 0], ends[:, 1]), margins(G, witnesses, lengths)])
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
        except SolverError:
            attempts.pop(0)
    raise InputError(
        "no solver met the constraints of the semidefinite program: it is infeasible, or within "
        "rounding of that. Are the counts noisy? LLPClassifier takes such data"
    )
