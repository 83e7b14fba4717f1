"""The log-log plots of ``scaling``."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.errors import InputError
from llpverify.experiments.axes import AXES
from llpverify.experiments.learners import BUILT_IN, label_of
from llpverify.experiments.scaling import Scaling
from llpverify.reports.experiments.output import stamp
from llpverify.reports.style import COLOURS, legend, panels

HEADROOM = 30
"""How far above the largest measurement a bound is followed."""


def scaling_figure(found: Scaling, quantity: str = "bags") -> Figure:
    """Draw a result of ``scaling``, with a panel for each axis.

    The ``quantity`` is "bags", beside the paper's bound and the sharp law, or "seconds".
    """
    if quantity not in ("bags", "seconds"):
        raise InputError(f"quantity must be 'bags' or 'seconds', got {quantity!r}")
    settings, axes = found.settings, found.points.groupby("axis", sort=False)
    what = "Bags that reach" if quantity == "bags" else "Seconds to fit the bags that reach"
    title = f"{what} error ε with probability {1 - settings['delta']:g}, with 95% intervals"
    figure, grid = panels(1, len(axes), f"{title}\n{stamp(settings)}")
    colours = dict(zip(found.points.learner.unique(), cycle(COLOURS)))
    for panel, (axis, points) in zip(grid, axes, strict=True):
        values = sorted(set(points.value))
        panel.set_xscale("log" if values[0] > 0 else "linear")
        if len(values) == 1 and values[0] > 0:
            panel.set_xlim(values[0] / 2, values[0] * 2)
        for name in points.learner.unique():
            own = points[points.learner == name]
            colour, label = colours[name], label_of(name)
            panel.vlines(own.value, own[f"{quantity}_low"], own[f"{quantity}_high"], color=colour)
            panel.plot(own.value, own[quantity], "o-", color=colour, ms=4, lw=1, label=f" {label}")
        if quantity == "bags":
            _predictions(panel, points, colours)
        panel.set_xticks(values, [f"{value:g}" for value in values])
        panel.set_xticks([], minor=True)
        panel.set_xlabel(AXES[str(axis)].symbol)
    law, room = (["law"], HEADROOM) if quantity == "bags" else ([], 2)
    seen = found.points[[f"{quantity}_low", f"{quantity}_high", *law]].to_numpy().ravel()
    seen = seen[np.isfinite(seen)] if np.isfinite(seen).any() else np.ones(1)
    grid[0].set(ylim=(seen.min() / 2, room * seen.max()), yscale="log", ylabel=quantity)
    legend(figure, max(2, len(axes)))
    return figure


def _predictions(panel: Axes, points: pd.DataFrame, colours: dict[str, str]) -> None:
    """Each learner's own law and bound. If no learner has one, Algorithm 4's is the yardstick.

    An O() bound has no constant, so it is drawn through its learner's easiest point.
    """

    def curves(names: list[str]) -> Iterator[tuple[pd.DataFrame, str, str]]:
        for name in names:
            yield points[points.learner == name], colours[name], label_of(name)
        if not names:
            yield points[points.learner == points.learner.iloc[0]], "black", label_of("algorithm4")

    known = [BUILT_IN[name] for name in points.learner.unique() if name in BUILT_IN]
    for own, colour, label in curves([learner.name for learner in known if learner.law]):
        panel.plot(own.value, own.law, "--", color=colour, lw=1, label=f"{label}: sharp law")
    for own, colour, label in curves([learner.name for learner in known if learner.algorithm]):
        easiest = int(own.bound.argmin())
        bound = own.bound / own.bound.iloc[easiest] * own.bags.fillna(own.law).iloc[easiest]
        panel.plot(own.value, bound, ":", color=colour, label=f"{label}: paper's bound, rescaled")
