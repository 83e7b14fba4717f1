"""A comparison as tables."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.text import Text

from llpverify.experiments.compare import Scoreboard
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.compare.summary import CEILINGS, CELL, WIDEST_TIE, standings
from llpverify.experiments.learners import label_of
from llpverify.reports import latex
from llpverify.reports.sheets import Sheet

TITLES = {"accuracy": "Accuracy", "auc": "AUC", "log_loss": "Log-loss", "seconds": "Seconds"}


def notes(found: Scoreboard) -> str:
    """How to read the tables."""
    return (
        "A cell is a data set under a rule for bags. Scores are means on test rows. A gap is how "
        "far a learner is behind the reference on the same data sets. After ± stands the 95% "
        "interval of the number before it. Bold marks the best learner from bags in a cell, and "
        f"those that tie with it: they are within {WIDEST_TIE} of it, and a paired t test at 95% "
        f"cannot tell them from it in {found.settings['repeats']} repeats. Times include tuning."
    )


def overview(found: Scoreboard) -> Sheet:
    """A line a learner. Those that ran in the most cells come first, by their gap in log-loss."""
    table = standings(found.summary).sort_values(["cells", "log_loss_gap"], ascending=[False, True])
    rows = []
    for name, row in table.iterrows():
        best = ["" if row.ceiling else f"{row[f'{metric}_best']:.0f}" for metric in METRICS]
        gaps = [_number(row[f"{metric}_gap"]) for metric in METRICS]
        rows.append([label_of(str(name)), f"{row.cells:.0f}", *best, *gaps, _time(row.seconds)])
    kinds = [f"{kind}: {name}" for kind in ("best", "gap") for name in ("acc.", "AUC", "log-loss")]
    title = f"Cells in which a learner is best or tied, and its mean gap to {_reference(found)}"
    return Sheet(title, ["learner", "cells", *kinds, "seconds"], rows)


def low_ceiling(found: Scoreboard) -> list[Sheet]:
    """A sheet if the gaps are to a linear ceiling that a learner has clearly passed."""
    auc = found.summary[found.summary.metric == "auc"]
    above = auc[auc.gap + auc.gap_interval.fillna(0) < -WIDEST_TIE]
    if above.empty or auc.reference.iloc[0] != CEILINGS[1]:
        return []
    rows = [[label_of(str(name)), own.data.iloc[0]] for name, own in above.groupby("learner")]
    title = f"The linear ceiling is too low, so add --learner {CEILINGS[0]} for true gaps"
    return [Sheet(title, ["above it", "on"], rows, "<<")]


def by_cell(found: Scoreboard) -> Iterator[Sheet]:
    """A line a cell, and a column a learner: a sheet a metric, and then those of the gaps."""
    repeats, reference = found.settings["repeats"], _reference(found)
    means = f"mean and 95% interval over {repeats} repeats, with the best and its ties in bold"
    for metric in METRICS:
        yield _sheet(found, f"{TITLES[metric]}: {means}", metric, "mean", "interval")
    yield _sheet(found, "Seconds: the median, with tuning", "seconds", "mean", "interval")
    for metric in METRICS:
        title = f"{TITLES[metric]}, gap to {reference}: mean and paired 95% interval"
        yield _sheet(found, title, metric, "gap", "gap_interval")


def for_a_paper(found: Scoreboard) -> str:
    """The tables in LaTeX. Each learner gets a line, since cells can go on in another table."""
    turned = []
    for title, (_, _, *learners), rows, *_ in by_cell(found):
        header = ["learner", *(f"{data} {bags}" for data, bags, *_ in rows)]
        turned.append(Sheet(title, header, [*zip(learners, *(r[2:] for r in rows), strict=True)]))
    return latex.fragment([overview(found), *turned])


def _sheet(found: Scoreboard, title: str, metric: str, value: str, interval: str) -> Sheet:
    """A learner that does not apply to a cell has an empty entry."""

    def entry(row: pd.Series[Any]) -> str | Text:
        if row["repeats"] == 0:
            return "failed"
        if metric == "seconds":
            return _time(row[value])
        is_reference = value == "gap" and row["learner"] == row["reference"]
        text = _number(row[value])
        text += "" if pd.isna(row[interval]) or is_reference else f" ± {_number(row[interval])}"
        text += f" (of {row['repeats']})" if row["repeats"] < found.settings["repeats"] else ""
        return Text(text, "bold") if row["best"] else text

    summary = found.summary[found.summary.metric == metric]
    learners, rows = summary.learner.unique(), []
    for cell, own in summary.groupby(CELL, sort=False):
        entries = {row["learner"]: entry(row) for _, row in own.iterrows()}
        rows.append([*map(str, cell), *(entries.get(name, "") for name in learners)])
    return Sheet(title, [*CELL, *map(label_of, learners)], rows, "<<")


def _reference(found: Scoreboard) -> str:
    return label_of(found.summary.reference.iloc[0])


def _number(value: float) -> str:
    return "" if pd.isna(value) else f"{value:z.3f}"


def _time(seconds: float) -> str:
    return "" if pd.isna(seconds) else f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}"
