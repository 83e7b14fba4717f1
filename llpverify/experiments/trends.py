"""The trends that the paper's prose states, each as comparisons between cells."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from llpverify.experiments.cells import Cell
from llpverify.experiments.tables import TABLE_CELL, TABLES
from llpverify.problems.arrays import Floats

FALSE_ALARM = 0.01
"""The chance that some comparison of a trend counts for or against it by luck."""

LEAST_REPEATS = 5
"""Fewer data sets decide nothing: two are always equally far from their median."""

type Errors = Callable[[Cell, str], Floats]
"""The exact errors of a learner in a cell, one a repeat; NaN where there is none."""

type Gaps = Iterator[Floats]
"""For each comparison, one number a repeat, whose mean is positive if the paper is right."""


class Trend(NamedTuple):
    name: str
    place: str
    statement: str
    gaps: Callable[[Errors], Gaps]


def _against_baselines() -> Iterator[tuple[Cell, str, Cell, str]]:
    """Each of the paper's algorithms beside each baseline in a noiseless row of a table."""
    pairs = {
        (row, ours, cell, baseline): None
        for table in TABLES.values()
        for row, baseline, cell in table.entries()
        if baseline in ("random", "sdp") and not row.flip
        for ours in table.columns
        if ours in ("algorithm2", "algorithm3", "algorithm4")
    }
    return iter(pairs)


def _beats(name: str) -> Callable[[Errors], Gaps]:
    return lambda error: (
        error(cell, baseline) - error(row, ours)
        for row, ours, cell, baseline in _against_baselines()
        if baseline == name
    )


def _steadier(error: Errors) -> Gaps:
    """Brown and Forsythe's comparison of spreads: distances from each cell's median."""
    for row, ours, cell, baseline in _against_baselines():
        theirs, own = error(cell, baseline), error(row, ours)
        yield np.abs(theirs - np.median(theirs)) - np.abs(own - np.median(own))


def _with_bag_size(error: Errors) -> Gaps:
    """Balanced bags are compared with balanced ones, which are scored alike."""
    series = [[(2, 1), (10, 5), (50, 25)], [(3, 1), (10, 8), (50, 35)]]
    larger = dict(pair for shapes in series for pair in pairwise(shapes))
    for row in TABLES[1].rows:
        if (row.q, row.k) in larger:
            q, k = larger[row.q, row.k]
            yield error(row._replace(q=q, k=k), "algorithm2") - error(row, "algorithm2")


def _with_dimension(error: Errors) -> Gaps:
    for row in TABLES[1].rows:
        if row.d == 10:
            yield error(row._replace(d=50), "algorithm2") - error(row, "algorithm2")


def _with_mean(error: Errors) -> Gaps:
    for row in TABLES[1].rows:
        if row.family == "centred":
            yield error(row._replace(family="general"), "algorithm2") - error(row, "algorithm2")


def _spectral_wins(error: Errors) -> Gaps:
    for row in TABLES[2].rows:
        yield error(row, "algorithm3") - error(row, "algorithm2")


def _mean_wins(error: Errors) -> Gaps:
    for row in TABLES[5].rows:
        if (row.m, row.d) == (100, 50) and row.q >= 10:
            yield error(row, "algorithm2") - error(row, "algorithm3")


def _noisy(error: Errors) -> Iterator[list[Floats]]:
    """The errors at flip rates 0, 0.1 and 0.5, all up to a flip, as noisy cells are scored."""
    for row in TABLES[9].rows + TABLES[10].rows:
        if row.flip == 0:
            errors = [error(row._replace(flip=flip), "algorithm2") for flip in (0, 0.1, 0.5)]
            yield [np.minimum(values, 1 - values) for values in errors]


TRENDS = [
    Trend(
        "beats-random",
        "Section 6, F.2",
        "The algorithms are more accurate than the best of 100 random halfspaces",
        _beats("random"),
    ),
    Trend(
        "beats-sdp",
        "Section 6, F.2",
        "With 2000 bags they are more accurate than the SDPs with 200",
        _beats("sdp"),
    ),
    Trend(
        "steadier",
        "Section 6, F.2",
        "Their scores vary less than those of the baselines",
        _steadier,
    ),
    Trend("bag-size", "Section 6", "Algorithm 2 loses accuracy as q grows", _with_bag_size),
    Trend("dimension", "Section 6", "Algorithm 2 loses accuracy as d grows", _with_dimension),
    Trend(
        "mean",
        "Section 6",
        "Algorithm 2 is usually less accurate on general than on centred Gaussians",
        _with_mean,
    ),
    Trend(
        "many-bags",
        "F.2",
        "On N(0, I), Algorithm 2 beats Algorithm 3 at large m (2000)",
        _spectral_wins,
    ),
    Trend(
        "few-bags",
        "F.2",
        "Algorithm 3 beats Algorithm 2 at small m (100) with large q (10, 50) and d (50)",
        _mean_wins,
    ),
    Trend(
        "large-noise",
        "F.2",
        "Large noise (0.5) degrades Algorithm 2",
        lambda error: (large - none for none, _, large in _noisy(error)),
    ),
    Trend(
        "small-noise",
        "F.2",
        "Small noise (0.1) is tolerated: it costs under half of what 0.5 costs",
        lambda error: ((none + large) / 2 - small for none, small, large in _noisy(error)),
    ),
]


def judge_trends(trials: pd.DataFrame) -> pd.DataFrame:
    """A verdict on each trend that these trials bear on, for the printed and the pooled estimator.

    ``agree`` and ``disagree`` count the comparisons that a t test decides. ``gap`` is the mean over
    all comparisons, and its standard error is taken over repeats, which are independent.
    """
    table = trials.pivot(index=[*TABLE_CELL, "learner"], columns="repeat", values="error")
    found = dict(zip(table.index, table.to_numpy(), strict=True))
    missing, rows = np.full(table.shape[1], np.nan), []
    for trend in TRENDS:
        for estimator, suffix in (("printed", "-printed"), ("pooled", "")):

            def error(cell: Cell, learner: str, suffix: str = suffix) -> Floats:
                name = learner + suffix if learner.startswith("algorithm") else learner
                return found.get((*cell[: len(TABLE_CELL)], name), missing)

            if gaps := [gap for gap in trend.gaps(error) if not np.isnan(gap).any()]:
                rows.append((*trend[:3], estimator, *_judge(np.array(gaps))))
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
