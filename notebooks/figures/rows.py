"""Bags in two dimensions: the rows themselves, and their differences."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator

from llpverify.algorithms.paper.algorithm1 import one_difference_each
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems import Halfspace, Problem, Sample
from llpverify.reports.style import BLUE, GREEN, GREY, PINK, RED, YELLOW, canvas, title

MOST_DOTS = 1200
BAG_COLOURS = (GREEN, PINK, YELLOW)


def bags_figure(problem: Problem, sample: Sample, learned: Halfspace | None = None) -> Figure:
    """Draw what a learner is given, beside the labels that it never sees."""
    figure, (given, hidden) = canvas(2)
    draw_bags(given, problem, sample)
    rows, labels = _dots(sample.rows), sample.labels.ravel()[:MOST_DOTS]
    for label, colour in ((1, RED), (0, BLUE)):
        _scatter(hidden, rows[labels == label], colour, f"label {label}")
    _frame(hidden, problem, rows)
    draw_plane(hidden, problem.target, "black", "-", "the halfspace")
    if learned is not None:
        draw_plane(hidden, Halfspace(*learned), GREEN, "--", "learned")
    title(hidden, "Hidden: each row's label")
    hidden.legend(loc="upper left", frameon=False, fontsize="small", markerscale=2)
    return figure


def draw_bags(panel: Axes, problem: Problem, sample: Sample) -> None:
    """Unlabelled rows, with the first few bags outlined and their counts in the legend."""
    rows, q = _dots(sample.rows), sample.rows.shape[1]
    _frame(panel, problem, rows)
    _scatter(panel, rows, "0.82")
    for bag, count, colour in zip(sample.rows, sample.counts, BAG_COLOURS, strict=False):
        x, y = (bag - bag.mean(axis=0)).T
        around = np.argsort(np.arctan2(y, x))
        outline = bag[[*around, around[0]]].T
        panel.fill(*outline, color=colour, alpha=0.15, lw=0)
        panel.plot(*outline, "o-", color=colour, lw=1, ms=5, label=f"{count} of {q} positive")
    title(panel, "Given: bags, and each one's count")
    panel.legend(loc="upper left", frameon=False, fontsize="small")


def draw_plane(panel: Axes, halfspace: Halfspace, colour: str, style: str, label: str) -> None:
    (a, b), offset = halfspace
    x, y = -offset * np.array([a, b]) / (a * a + b * b)
    panel.axline((x, y), (x - b, y + a), color=colour, ls=style, lw=1.5, label=label)


def differences_figure(problem: Problem, sample: Sample, rng: Generator) -> Figure:
    """Draw the differences of two rows, from two bags and from one.

    The rows are whitened, so that the normal is the horizontal axis.
    """
    figure, row = canvas(2)
    bags = problem.whiten(sample.rows)
    unrelated = rng.permutation(bags.reshape(-1, problem.dim)).reshape(bags.shape)
    for panel, pairs, name in zip(row, (unrelated, bags), ("two bags", "one bag"), strict=True):
        differences = one_difference_each(pairs, rng)
        along, across = (differences[:, :2] ** 2).mean(axis=0)
        _scatter(panel, differences[:MOST_DOTS], GREY)
        panel.set(xlim=(-6, 6), ylim=(-5, 5), aspect="equal")
        panel.set_xlabel(f"along the normal: variance {along:.2f}")
        panel.set_ylabel(f"across it: variance {across:.2f}")
        title(panel, f"Differences of two rows from {name}")
    return figure


def _dots(bags: Floats) -> Floats:
    return bags.reshape(-1, bags.shape[-1])[:MOST_DOTS]


def _scatter(panel: Axes, rows: Floats, colour: str, label: str | None = None) -> None:
    panel.scatter(rows[:, 0], rows[:, 1], s=6, lw=0, color=colour, label=label)


def _frame(panel: Axes, problem: Problem, rows: Floats) -> None:
    if problem.dim != 2:
        raise InputError(f"this figure needs a problem in 2 dimensions, got {problem.dim}")
    (x, y), reach = rows.mean(axis=0), 3 * rows.std(axis=0).max()
    panel.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach))
    panel.set(aspect="equal", xticks=[], yticks=[])
    panel.spines[:].set_visible(False)
