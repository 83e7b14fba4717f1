"""A comparison as tables."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from llpverify.experiments.compare import Scoreboard
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.compare.summary import CEILING, CELL, WIDEST_TIE, standings
from llpverify.experiments.learners import label_of
from llpverify.reports.sheets import Sheet

TITLES = {"accuracy": "Accuracy", "auc": "AUC", "log_loss": "Log-loss", "seconds": "Seconds"}

_PAGE_WIDTH = 11
"""The learners that fit side by side on a page of LaTeX."""


def notes(found: Scoreboard) -> str:
    """How to read the tables."""
    return (
        "A cell is a data set under a rule for bags. Scores are means on test rows. A gap is how "
        "far a learner is behind the reference on the same data sets. After ± stands the paired "
        "95% interval of that gap, or for the reference itself the interval of its mean. A † "
        "marks the best learner from bags in a cell, and those that tie with it: they are within "
        f"{WIDEST_TIE} of it, and a paired t test at 95% cannot tell them from it in "
        f"{found.settings['repeats']} repeats. Times are medians of wall time, with tuning."
    )


def overview(found: Scoreboard) -> Sheet:
    """A line a learner. Those that ran in the most cells come first, by their gap in log-loss."""
    table = standings(found.summary).sort_values(["cells", "log_loss_gap"], ascending=[False, True])
    rows = []
    for name, row in table.iterrows():
        best = ["" if name == CEILING else f"{row[f'{metric}_best']:.0f}" for metric in METRICS]
        gaps = [_number(row[f"{metric}_gap"]) for metric in METRICS]
        rows.append([label_of(str(name)), f"{row.cells:.0f}", *best, *gaps, _time(row.seconds)])
    kinds = [f"{kind}: {name}" for kind in ("best", "gap") for name in ("acc.", "AUC", "log-loss")]
    reference = label_of(found.summary.reference.iloc[0])
    title = f"Cells in which a learner is best or tied, and its mean gap to {reference}"
    return Sheet(title, ["learner", "cells", *kinds, "seconds"], rows)


def by_cell(found: Scoreboard, metric: str) -> Iterator[Sheet]:
    """A line a cell, and a column a learner. One that does not apply has an empty entry."""
    summary = found.summary[found.summary.metric == metric]
    entries = {
        (str(data), str(bags)): {row.learner: _entry(row, found) for _, row in cell.iterrows()}
        for (data, bags), cell in summary.groupby(CELL, sort=False)
    }
    names = summary.learner.unique()
    for first in range(0, len(names), _PAGE_WIDTH):
        learners = names[first : first + _PAGE_WIDTH]
        rows = [[*cell, *(own.get(name, "") for name in learners)] for cell, own in entries.items()]
        title = TITLES[metric] + ", continued" * bool(first)
        yield Sheet(title, [*CELL, *map(label_of, learners)], rows, "<<")


def _entry(row: pd.Series[Any], found: Scoreboard) -> str:
    if row["repeats"] == 0:
        return "failed"
    if row["metric"] == "seconds":
        return _time(row["mean"])
    width = row["interval" if row["learner"] == row["reference"] else "gap_interval"]
    interval = "" if pd.isna(width) else f" ± {_number(width)}"
    short = f" (of {row['repeats']})" if row["repeats"] < found.settings["repeats"] else ""
    return "† " * bool(row["best"]) + _number(row["mean"]) + interval + short


def _number(value: float) -> str:
    return "" if pd.isna(value) else f"{value:z.3f}"


def _time(seconds: float) -> str:
    return "" if pd.isna(seconds) else f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}"
