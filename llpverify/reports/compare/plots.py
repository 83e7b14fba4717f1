"""A metric against the size of the bags."""

from itertools import cycle, islice
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.experiments.compare import Scoreboard
from llpverify.experiments.learners import BUILT_IN, label_of
from llpverify.problems.bagging import BagRule
from llpverify.reports.compare.tables import TITLES
from llpverify.reports.experiments.output import stamp
from llpverify.reports.style import COLOURS, legend, panels, plain

MOST_PANELS = 60

_OTHER_COLOURS = [*COLOURS[2:], "#8c564b", "#9467bd", "#999933"]


def metric_figure(found: Scoreboard, metric: str) -> Figure:
    """A panel for each data set. Its rules stand by kind, and in each kind by the size of a bag."""
    summary = found.summary[found.summary.metric == metric].dropna(subset="mean")
    groups = list(islice(summary.groupby("data", sort=False), MOST_PANELS))
    rules = max((group.bags.nunique() for _, group in groups), default=1)
    columns = max(1, min(len(groups), 2 if rules > 2 else 5))
    rows = ceil(max(len(groups), 1) / columns)
    reference = label_of(found.summary.reference.iloc[0])
    bars = "" if metric == "seconds" else f"; bars are paired 95% intervals against {reference}"
    title = f"{TITLES[metric]}{bars}\n{stamp(found.settings)}"
    figure, grid = panels(rows, columns, title, shared=False)
    figure.set_size_inches(np.clip(columns * (1.5 + 1.2 * rules), 8, 20), 1.5 + 3 * rows)
    styles = _styles(found.summary.learner[~found.summary.ceiling].unique().tolist())
    for panel, (data, group) in zip(grid, groups, strict=False):
        _draw(panel, group, styles)
        _frame(panel, group["mean"], is_log=metric == "seconds")
        panel.set_title(plain(fill(str(data), 32)), fontsize="medium")
    for panel in grid[len(groups) :]:
        panel.set_visible(False)
    for panel in grid[::columns]:
        panel.set_ylabel(TITLES[metric])
    legend(figure, 4 if columns == 1 else 5)
    return figure


def _draw(panel: Axes, group: pd.DataFrame, styles: dict[str, dict[str, Any]]) -> None:
    """Learners stand side by side, so no bar is hidden. A line joins the rules of one kind."""
    group = group.assign(kind=pd.factorize(group.bags.map(_kind))[0])
    group = group.sort_values(["kind", "bag_size"], kind="stable")
    group = group.assign(x=pd.factorize(group.bags)[0])
    rivals = [name for name in styles if name in set(group.learner)]
    for place, name in enumerate(rivals):
        own = group[group.learner == name]
        x = own.x + 0.7 * (place - (len(rivals) - 1) / 2) / len(rivals)
        label = f" {label_of(name)}"  # Matplotlib hides a label that starts with _.
        for _, run in own.groupby("kind"):
            panel.plot(x[run.index], run["mean"], label=label, **styles[name])
        ends = own["mean"] - own.gap_interval, own["mean"] + own.gap_interval
        panel.vlines(x, *ends, color=styles[name]["color"], linewidth=0.8)
    for ceiling, own in group[group.ceiling].groupby("learner"):
        dashes, label = ":" if ceiling == own.reference.iloc[0] else "--", label_of(str(ceiling))
        panel.hlines(own["mean"], own.x - 0.45, own.x + 0.45, "k", ls=dashes, label=f" {label}")
    cells = group.drop_duplicates("bags")
    ticks = [
        plain(bags) + f"\n{size:,.0f} rows a bag" * bags.startswith(("clusters", "column"))
        for bags, size in zip(cells.bags, cells.bag_size, strict=True)
    ]
    panel.set_xticks(range(len(cells)), ticks, fontsize="small")
    panel.set_xlim(-0.5, len(cells) - 0.5)
    panel.grid(visible=False, axis="x")


def _kind(bags: str) -> str:
    """Balanced bags are far harder than the paper's other bags, and get a line of their own."""
    rule = BagRule.parse(bags)
    return "balanced" if rule.kind == "fixed" and 2 * rule.positives == rule.number else rule.kind


def _styles(learners: list[str]) -> dict[str, dict[str, Any]]:
    """``LLPClassifier`` and a user's learners come first, and stand out."""
    leading = [name for name in learners if name == "llp" or name not in BUILT_IN]
    others = [name for name in learners if name not in leading]
    colours = [
        *islice(cycle(COLOURS[:2]), len(leading)),
        *islice(cycle(_OTHER_COLOURS), len(others)),
    ]
    return {
        name: {"color": colour, "marker": marker, "markersize": 4, "linewidth": 0.6}
        | ({"markersize": 5, "linewidth": 2, "zorder": 3} if name in leading else {})
        for name, colour, marker in zip([*leading, *others], colours, cycle("osD^vP<>X*h"))
    }


def _frame(panel: Axes, means: pd.Series[float], *, is_log: bool) -> None:
    """The means set the range. A wide interval runs off the panel and does not squash them."""
    if is_log:
        panel.set_yscale("log")
        panel.yaxis.set_major_formatter("{x:g}")
    else:
        margin = max(means.max() - means.min(), 0.01) / 12
        panel.set_ylim(means.min() - margin, means.max() + margin)
