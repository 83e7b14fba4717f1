"""The program for mixed triples as it is published: three d × d matrices a bag."""

import cvxpy as cp
import numpy as np

OTHERS = [(1, 2), (0, 2), (0, 1)]


def orderings(R, parts):
    """What must be positive semidefinite. ``parts[i]`` is Rⱼₖ, for the pair without row i."""
    sums = [parts[j] + parts[k] - R for j, k in OTHERS]
    return [*parts, *(R - part for part in parts), *sums]


def products(X, parts):
    """What must be negative: xᵢᵀ Rᵢⱼ xⱼ + xᵢᵀ Rᵢₖ xₖ for each row i."""
    return [X[i] @ parts[k] @ X[j] + X[i] @ parts[j] @ X[k] for i, (j, k) in enumerate(OTHERS)]


def _program(bags, margins):
    d = bags.shape[2]
    R = cp.Variable((d, d), PSD=True)
    constraints = [cp.trace(R) == 1]
    for X, margin in zip(bags, margins, strict=True):
        parts = [cp.Variable((d, d), symmetric=True) for _ in OTHERS]
        constraints += [matrix >> 0 for matrix in orderings(R, parts)]
        constraints += [value <= -margin[i] for i, value in enumerate(products(X, parts))]
    return R, constraints


def solve_as_published(bags):
    """A feasibility problem with the margin 1e-7, solved by SCS at its default tolerance."""
    R, constraints = _program(bags, np.full((len(bags), 3), 1e-7))
    problem = cp.Problem(cp.Minimize(0), constraints)
    problem.solve(solver="SCS")
    assert problem.status == cp.OPTIMAL
    return R.value


def widest_margin(bags):
    """The largest t for which every row's product is at most -t |xᵢ| (|xⱼ| + |xₖ|)."""
    t, lengths = cp.Variable(), np.linalg.norm(bags, axis=2)
    _, constraints = _program(bags, [t * (n * (n.sum() - n)) for n in lengths])
    return cp.Problem(cp.Maximize(t), constraints).solve(solver="CLARABEL")
