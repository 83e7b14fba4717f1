"""Means and paired intervals. Learners in a cell saw the same data sets, so they are paired."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats

from llpverify.experiments.compare.split import METRICS

CEILINGS = ("supervised-nonlinear", "supervised")
"""The learners that see the rows' labels, the higher first."""

CELL = ["data", "bags"]

WIDEST_TIE = 0.05
"""Without a limit, an erratic learner would tie with the best because of its wide interval."""

_COLUMNS = ["mean", "interval", "gap", "gap_interval", "best", "repeats"]


def summarise(scores: pd.DataFrame, given: Iterable[str] = ()) -> pd.DataFrame:
    """A row for each cell, learner and metric.

    ``mean`` is over the ``repeats`` that did not fail (for seconds it is the median). ``gap`` is
    how far the learner is behind the ``reference``: the higher ceiling, or else the first learner.
    The two intervals are half-widths at 95%. ``best`` is true unless a paired t test at that level
    puts the learner behind the one with the best mean, or it is ``WIDEST_TIE`` behind. A
    ``ceiling`` does not compete. ``given`` is the learners as typed, which may rename one.
    """
    learners = scores.learner.unique().tolist()
    typed = [text.rpartition("=") for text in [*given, *learners]]
    names = [a.strip() or top for top in CEILINGS for a, _, b in typed if b.strip().lower() == top]
    ceilings = [name for name in names if name in learners]
    reference, parts = [*ceilings, *learners][0], []
    for _, cell in scores.groupby(CELL, sort=False):
        place = {name: cell[name].iloc[0] for name in CELL} | {"bag_size": cell.bag_size.mean()}
        for metric in (*METRICS, "seconds"):
            table = cell.pivot(index="repeat", columns="learner", values=metric)
            part = _metric(table[cell.learner.unique()], metric, reference, ceilings).reset_index()
            parts.append(part.assign(**place, metric=metric))
    summary = pd.concat(parts, ignore_index=True)
    summary = summary[[*CELL, "bag_size", "learner", "metric", *_COLUMNS]]
    return summary.assign(reference=reference, ceiling=summary.learner.isin(ceilings))


def standings(summary: pd.DataFrame) -> pd.DataFrame:
    """A row a learner: in how many cells it ran and was best or tied, its mean gaps, its time."""
    learners, tables = summary.learner.unique(), summary.groupby(["learner", "metric"])
    best, gaps = tables.best.sum().unstack(), tables.gap.mean().unstack()
    seconds = summary[summary.metric == "seconds"].groupby("learner")["mean"]
    columns = {"cells": seconds.size(), "seconds": seconds.median()}
    columns["ceiling"] = summary.groupby("learner").ceiling.first()
    for metric in METRICS:
        columns |= {f"{metric}_best": best[metric], f"{metric}_gap": gaps[metric]}
    return pd.DataFrame(columns).reindex(learners)


def _metric(table: pd.DataFrame, metric: str, reference: str, ceilings: list[str]) -> pd.DataFrame:
    """``table`` has a row a repeat and a column a learner."""
    summary = pd.DataFrame({"mean": table.mean(), "repeats": table.count(), "best": False})
    if metric == "seconds":  # A first fit may have to compile its code.
        return summary.assign(mean=table.median()).reindex(columns=_COLUMNS)
    losses = table if metric == "log_loss" else -table
    gaps = losses.sub(losses.get(reference, np.nan), axis=0)
    rivals = losses.drop(columns=ceilings, errors="ignore").dropna(axis=1)  # A failure forfeits.
    if not rivals.empty:
        behind = rivals.sub(rivals[rivals.mean().idxmin()], axis=0)
        summary.loc[rivals.columns, "best"] = behind.mean() <= _half_width(behind).fillna(0).clip(
            upper=WIDEST_TIE
        )
    return summary.assign(
        interval=_half_width(table), gap=gaps.mean(), gap_interval=_half_width(gaps)
    )


def _half_width(table: pd.DataFrame) -> pd.Series[float]:
    width: pd.Series[float] = table.sem() * stats.t.isf(0.025, table.count() - 1)
    return width
