"""alter-∝SVM (Yu et al. 2013): guess the rows' labels, fit an SVM to them, and repeat.

The objective is |w|²/2 + C Σ hinge(y w·x) + Cp Σ |α̂ - α|, where α̂ is a bag's share under the
guessed labels y. To escape poor minima, C rises slowly from near 0.

A fit takes hundreds of SVMs, each close to the last. scikit-learn's solvers cannot start from an
earlier solution, so the dual coordinate descent of Hsieh et al. (2008) is written out here.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.baselines.field.tuning import platt, tune
from llpverify.algorithms.contract import Learned
from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.arrays import Floats, Ints
from llpverify.problems import Bags

COSTS = 10 / 1.5 ** np.arange(28, -11, -1)
"""C rises by half at each step, as in the paper, to 580. Every other step is a candidate."""

SHARE_COSTS = (1e2, 1e5)
"""The values of Cp to choose from. The second all but forces the guessed labels to add up."""

_STARTS = 3
_FIRM = 30
"""While C·n is below this, alternating only drifts towards the direction of most variance."""

_SWEEPS = 4

THOROUGH, ROUGH = (60, 0.003), (8, 0.02)
"""The most rounds at one C, and the duality gap, as a share of the objective, that ends them.
The fit that is returned is thorough. Those of the folds only choose C and Cp, and are rough."""


def learn_alter_svm(bags: Bags, rng: Generator, *, fit_intercept: bool = True) -> Learned:
    """Choose C and Cp on held-out bags. Platt scaling of the margin gives the log-odds."""

    def path(share_cost: float, part: Bags) -> Iterator[Floats]:
        effort = THOROUGH if len(part) == len(bags) else ROUGH
        return islice(anneal(part, rng, COSTS, share_cost, _STARTS, effort), 2, None, 2)

    paths = [partial(path, share_cost) for share_cost in SHARE_COSTS]
    return tune(paths, partial(platt, shift=fit_intercept), bags, rng, fit_intercept)


def anneal(
    bags: Bags,
    rng: Generator,
    costs: Floats,
    share_cost: float,
    starts: int,
    effort: tuple[int, float] = THOROUGH,
) -> Iterator[Floats]:
    """For each C of the rising ``costs``, the weights of the start with the least objective.

    The first labels are random, except in one start, which follows the bags' shares and is
    held to them while C is small.
    """
    rows, n = np.ascontiguousarray(bags.rows), len(bags.rows)
    edges, counts = np.append(bags.starts, n), np.rint(bags.counts).astype(np.int64)
    squares, order = np.einsum("ij,ij->i", rows, rows), rng.permutation(n)
    labels, duals = rng.choice([-1.0, 1.0], (starts, n)), np.ones((starts, n))
    excess = np.repeat(bags.counts / bags.sizes - bags.counts.sum() / n, bags.sizes)
    informed = np.where(rows @ (excess @ rows) > 0, 1.0, -1.0)
    for cost in costs:
        if cost * n < _FIRM or cost == costs[0]:
            labels[0] = informed
        runs = [
            _alternate(rows, squares, order, edges, counts, cost, share_cost, *state, *effort)
            for state in zip(labels, duals, strict=True)
        ]
        yield min(runs, key=lambda run: run[0])[1]


@compiled
def _alternate(
    rows: Floats,
    squares: Floats,
    order: Ints,
    edges: Ints,
    counts: Ints,
    cost: float,
    share_cost: float,
    labels: Floats,
    duals: Floats,
    rounds: int,
    tolerance: float,
) -> tuple[float, Floats]:
    """The least objective at one C, and its w. Updates the labels and duals: w = C Σ dual y x."""
    n, d = rows.shape
    w, margins, active = np.zeros(d), np.empty(n), order.copy()
    for i in range(n):
        _add(w, rows, i, cost * duals[i] * labels[i])
    unsettled, least, best = n, np.inf, w.copy()
    for _ in range(rounds):
        for _ in range(_SWEEPS):
            for i in active[:unsettled]:
                slack = 1 - labels[i] * _dot(w, rows, i)
                dual = min(1.0, max(0.0, duals[i] + slack / (cost * squares[i] + 1e-300)))
                if dual != duals[i]:
                    _add(w, rows, i, cost * (dual - duals[i]) * labels[i])
                    duals[i] = dual
            if unsettled == n:  # A full sweep is dear, and the next check narrows the rows down.
                break
        for i in range(n):
            margins[i] = _dot(w, rows, i)
        scored, norm = w.copy(), np.sum(w * w)
        wanted, missed = _relabel(margins, labels, edges, counts, share_cost / cost)
        hinge, gap, unsettled = 0.0, 0.0, 0
        for i in order:
            slack = 1 - wanted[i] * margins[i]
            if wanted[i] != labels[i]:
                _add(w, rows, i, -cost * duals[i] * labels[i])
                labels[i], duals[i] = wanted[i], 0.0
            hinge += max(slack, 0.0)
            excess = max(slack, 0.0) - duals[i] * slack  # The row's part of the duality gap.
            gap += excess
            if excess > 0 or abs(slack) < 0.1:
                active[unsettled] = i
                unsettled += 1
        objective = norm / 2 + cost * hinge + share_cost * missed
        if objective < least:
            least, best = objective, scored
        if cost * gap <= tolerance * (norm / 2 + cost * hinge):
            break
    return least, best


@compiled
def _relabel(
    margins: Floats, old: Floats, edges: Ints, counts: Ints, price: float
) -> tuple[Floats, float]:
    """The labels that minimise Σ hinge + ``price`` Σ |α̂ - α|, and the second sum."""
    labels, missed = old.copy(), 0.0
    for bag in range(len(counts)):
        first, end = edges[bag], edges[bag + 1]
        step = price / (end - first)
        least, most, now, lowest, highest = 0, 0, 0, np.inf, -np.inf
        for i in range(first, end):
            z = margins[i]
            saving = max(0.0, 1 + z) - max(0.0, 1 - z)  # From calling the row positive.
            least += saving > step
            most += saving > -step
            if old[i] > 0:
                now, lowest = now + 1, min(lowest, z)
            else:
                highest = max(highest, z)
        positives = min(max(counts[bag], least), most)
        missed += abs(positives - counts[bag]) / (end - first)
        if positives != now or lowest < highest:
            for rank, i in enumerate(np.argpartition(-margins[first:end], max(positives - 1, 0))):
                labels[first + i] = 1.0 if rank < positives else -1.0
    return labels, missed


@compiled
def _dot(w: Floats, rows: Floats, i: int) -> float:
    total = 0.0
    for j in range(len(w)):
        total += w[j] * rows[i, j]
    return total


@compiled
def _add(w: Floats, rows: Floats, i: int, step: float) -> None:
    for j in range(len(w)):
        w[j] += step * rows[i, j]
