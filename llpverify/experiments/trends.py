"""The trends that the paper's prose states, each as comparisons between cells."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from llpverify.arrays import Floats
from llpverify.experiments.cells import Cell
from llpverify.experiments.tables import TABLE_CELL, TABLES

FALSE_ALARM = 0.01
"""The chance that some comparison of a trend counts for or against it by luck."""

LEAST_REPEATS = 5
"""Fewer data sets decide nothing: two are always equally far from their median."""

_FLIPS = (0, 0.1, 0.5)
_LARGER = [*pairwise([(2, 1), (10, 5), (50, 25)]), *pairwise([(3, 1), (10, 8), (50, 35)])]
"""Balanced bags are compared with balanced ones, which are scored alike."""

type Errors = Callable[[Cell, str], Floats]
"""The exact errors of a learner in a cell, one a repeat; NaN where there is none."""

type Gaps = Iterable[Floats]
"""For each comparison, one number a repeat, whose mean is positive if the paper is right."""


def _against(baseline: str, error: Errors) -> Iterator[tuple[Floats, Floats]]:
    """A baseline's errors and an algorithm's, wherever they stand in one noiseless row."""
    pairs = dict.fromkeys(
        (cell, row, ours)
        for table in TABLES.values()
        for row, column, cell in table.entries()
        if column == baseline and not row.flip
        for ours in table.columns
        if ours in ("algorithm2", "algorithm3", "algorithm4")
    )
    return ((error(cell, baseline), error(row, ours)) for cell, row, ours in pairs)


def _trends(error: Errors) -> Iterator[tuple[str, str, str, Gaps]]:
    """Each trend's name, its place in the paper, what it says, and its comparisons."""
    random, sdp, both = [*_against("random", error)], [*_against("sdp", error)], "Section 6, F.2"
    says = "The algorithms are more accurate than the best of 100 random halfspaces"
    yield "beats-random", both, says, [theirs - own for theirs, own in random]
    says = "With 2000 bags they are more accurate than the SDPs with 200"
    yield "beats-sdp", both, says, [theirs - own for theirs, own in sdp]
    # Brown and Forsythe's comparison of variances: distances from each cell's median.
    gaps = [abs(a - np.median(a)) - abs(b - np.median(b)) for a, b in random + sdp]
    yield "steadier", both, "Their scores vary less than those of the baselines", gaps

    def rise(row: Cell, **change: Any) -> Floats:
        return error(row._replace(**change), "algorithm2") - error(row, "algorithm2")

    rows = TABLES[1].rows
    gaps = [rise(r, q=q, k=k) for r in rows for was, (q, k) in _LARGER if was == (r.q, r.k)]
    yield "bag-size", "Section 6", "Algorithm 2 loses accuracy as q grows", gaps
    gaps = [rise(row, d=50) for row in rows if row.d == 10]
    yield "dimension", "Section 6", "Algorithm 2 loses accuracy as d grows", gaps
    says = "Algorithm 2 is usually less accurate on general than on centred Gaussians"
    gaps = [rise(row, family="general") for row in rows if row.family == "centred"]
    yield "mean", "Section 6", says, gaps

    gaps = [error(row, "algorithm3") - error(row, "algorithm2") for row in TABLES[2].rows]
    yield "many-bags", "F.2", "On N(0, I), Algorithm 2 beats Algorithm 3 at large m (2000)", gaps
    says = "Algorithm 3 beats Algorithm 2 at small m (100) with large q (10, 50) and d (50)"
    rows = [row for row in TABLES[5].rows if (row.m, row.d) == (100, 50) and row.q >= 10]
    yield "few-bags", "F.2", says, [error(r, "algorithm2") - error(r, "algorithm3") for r in rows]

    rows = [row for row in TABLES[9].rows + TABLES[10].rows if not row.flip]
    errors = np.array([[error(r._replace(flip=f), "algorithm2") for r in rows] for f in _FLIPS])
    none, small, large = np.minimum(errors, 1 - errors)  # As noisy cells are scored.
    yield "large-noise", "F.2", "Large noise (0.5) degrades Algorithm 2", large - none
    says = "Small noise (0.1) is tolerated: it costs under half of what 0.5 costs"
    yield "small-noise", "F.2", says, (none + large) / 2 - small


def judge_trends(trials: pd.DataFrame) -> pd.DataFrame:
    """A verdict on each trend that these trials bear on, for the printed and the pooled estimator.

    ``agree`` and ``disagree`` count the comparisons that a t test decides. ``gap`` is the mean over
    all comparisons, and its standard error is taken over repeats, which are independent.
    """
    table = trials.pivot(index=[*TABLE_CELL, "learner"], columns="repeat", values="error")
    found = dict(zip(table.index, table.to_numpy(), strict=True))
    missing, rows = np.full(table.shape[1], np.nan), []

    def error(suffix: str, cell: Cell, learner: str) -> Floats:
        name = learner + suffix if learner.startswith("algorithm") else learner
        return found.get((*cell[: len(TABLE_CELL)], name), missing)

    for pair in zip(_trends(partial(error, "-printed")), _trends(partial(error, "")), strict=True):
        for estimator, (*trend, gaps) in zip(("printed", "pooled"), pair, strict=True):
            if known := [gap for gap in gaps if not np.isnan(gap).any()]:
                rows.append((*trend, estimator, *_judge(np.array(known))))
    numbers = ["comparisons", "agree", "disagree", "gap", "gap_se"]
    columns = ["trend", "place", "statement", "estimator", "verdict", *numbers]
    return pd.DataFrame(rows, columns=columns)


def _judge(gaps: Floats) -> tuple[str, int, int, int, float, float]:
    """``gaps`` has a row for each comparison. Their mean is tested as one more comparison."""
    count, repeats = gaps.shape
    if repeats < LEAST_REPEATS:
        return "undecided", count, 0, 0, gaps.mean(), np.nan
    tests = np.vstack([gaps, gaps.mean(axis=0)])
    mean, se = tests.mean(axis=1), tests.std(axis=1, ddof=1) / np.sqrt(repeats)
    margin = se * stdtrit(repeats - 1, 1 - FALSE_ALARM / 2 / len(tests))
    agree, disagree = mean > margin, mean < -margin
    for_it, against_it = int(agree[:-1].sum()), int(disagree[:-1].sum())
    if disagree.any():
        verdict = "mixed" if agree.any() else "contradicted"
    elif agree.any():
        verdict = "comes out" if for_it > count / 2 else "in part"
    else:
        verdict = "undecided"
    return verdict, count, for_it, against_it, mean[-1], se[-1]
