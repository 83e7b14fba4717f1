"""Learning curves, alone and as the last panel of the project in one picture."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from numpy.random import default_rng

from figures.curves import learning_curves
from figures.ratio import draw_ratio
from figures.rows import draw_bags, draw_plane
from llpverify.experiments.axes import Point
from llpverify.problems import Problem, fixed_count_bags
from llpverify.reports.style import BLUE, GREEN, GREY, PINK, RED, canvas, title

NAMES = {
    "algorithm4-printed": ("Algorithm 4, as printed", PINK),
    "algorithm4": ("Algorithm 4, pooled", BLUE),
    "llp": ("LLPClassifier", RED),
    "supervised": ("given every row's label", GREY),
}


def curve_figure(curves: pd.DataFrame) -> Figure:
    """Draw each learner's error against the number of bags, with bars of two standard errors."""
    figure, (panel,) = canvas(1, width=7, height=4.4)
    _draw_curves(panel, curves)
    return figure


def overview_figure(repeats: int = 50) -> Figure:
    """Draw the project in one picture: the problem, the ratio ρ, and what the learners reach."""
    figure, (given, lemma, learners) = canvas(3, height=4)
    problem, rng = Problem([0, 0], [[1.5, 0.5], [0.5, 1]], [1, -1], -0.3), default_rng(0)
    sample = fixed_count_bags(problem, 5000, 4, 1, rng)
    draw_bags(given, problem, sample)
    draw_plane(given, problem.target, "black", "--", "hidden halfspace")
    given.legend(frameon=False, fontsize="small", loc="upper left")
    given.set_anchor("N")
    draw_ratio(lemma, problem, sample, rng)
    title(lemma, "The paper: a ratio peaks at the hidden normal")
    lemma.set_ylabel("ρ = Var(difference in a bag) / Var(row)")
    lemma.legend(frameon=False, fontsize="small", loc="upper left")
    point = Point(dim=10, bag_size=4, positives=1, ell=0.5, condition=10)
    _draw_curves(learners, learning_curves(point, [100, 300, 1000, 3000, 10000], repeats=repeats))
    title(learners, "Error on new rows (d = 10, 1 of 4 positive)")
    return figure


def _draw_curves(panel: Axes, curves: pd.DataFrame) -> None:
    for name, own in curves.groupby("learner", sort=False):
        label, colour = NAMES.get(str(name), (own.label.iloc[0].replace("$", r"\$"), GREEN))
        if name == "supervised":  # A band, since the best learner's line lies on top of it.
            panel.plot(own.m, own.error, color=colour, alpha=0.3, lw=6, zorder=1, label=label)
        else:
            bars = 2 * own.standard_error
            panel.errorbar(own.m, own.error, bars, fmt="o-", color=colour, ms=4, lw=1, label=label)
    for _, own in curves.groupby("learner") if "law" in curves else ():
        panel.plot(own.m, own.law, ":", color="black", lw=1.2, zorder=3)
    if "law" in curves:
        panel.plot([], [], ":", color="black", label="the formula")
    panel.set(xscale="log", yscale="log", xlabel="bags", ylabel="mean error")
    panel.set_xticks(curves.m.unique(), [f"{m:,}" for m in curves.m.unique()])
    panel.xaxis.set_minor_locator(NullLocator())
    panel.yaxis.set_major_formatter(lambda error, _: f"{100 * error:g}%")
    panel.set_ylim(bottom=curves.error.min() / 2.5)  # Room for the legend.
    panel.grid(alpha=0.25)
    panel.legend(frameon=False, fontsize="small", loc="lower left")
