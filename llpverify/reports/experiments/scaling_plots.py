"""The log-log plots of ``scaling``."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.experiments.axes import AXES
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.scaling import Scaling
from llpverify.reports.experiments.output import stamp
from llpverify.reports.experiments.style import COLOURS, legend, panels

HEADROOM = 100
"""How far above the largest measurement the bound is followed."""


def scaling_figure(found: Scaling, quantity: str = "bags") -> Figure:
    """A panel an axis: the "bags" needed beside the bound and the sharp law, or the "seconds"."""
    if quantity not in ("bags", "seconds"):
        raise ValueError(f"quantity must be 'bags' or 'seconds', got {quantity!r}")
    settings, axes = found.settings, found.points.groupby("axis", sort=False)
    what = "Bags that reach" if quantity == "bags" else "Seconds to fit the bags that reach"
    title = f"{what} error ε with probability {1 - settings['delta']:g}, with 95% intervals"
    figure, grid = panels(1, len(axes), f"{title}\n{stamp(settings)}")
    for panel, (axis, points) in zip(grid, axes, strict=True):
        values = sorted(set(points.value))
        panel.set(xscale="log" if values[0] > 0 else "linear", yscale="log")
        for name, own in points.groupby("learner", sort=False):
            colour = COLOURS[settings["learners"].index(name) % len(COLOURS)]
            label = BUILT_IN[name].label if name in BUILT_IN else name
            limits = own[f"{quantity}_low"], own[f"{quantity}_high"]
            panel.vlines(own.value, *limits, color=colour)
            panel.plot(own.value, own[quantity], "o-", color=colour, ms=4, lw=1, label=f" {label}")
        if quantity == "bags":
            _predictions(panel, points)
        elif points.seconds.isna().all():
            panel.set_ylim(1e-3, 1)
        panel.set_xticks(values, [f"{value:g}" for value in values])
        panel.set_xticks([], minor=True)
        panel.set_xlabel(AXES[str(axis)].symbol)
    grid[0].set_ylabel(quantity)
    legend(figure, max(2, len(axes)))
    return figure


def _predictions(panel: Axes, points: pd.DataFrame) -> None:
    """An O() bound has no constant, so it is drawn through the first point of its own learner."""
    drawn: list[list[float]] = []
    for name, own in points.groupby("learner", sort=False):
        has_law = name in BUILT_IN and BUILT_IN[str(name)].algorithm
        label = f"sharp law of {BUILT_IN[str(name) if has_law else 'algorithm4'].label}"
        if own.law.notna().any() and own.law.tolist() not in drawn:
            panel.plot(own.value, own.law, "--", color="black", lw=1, label=label)
        heights = own.bags.fillna(own.law).fillna(1.0)
        if own.bound.tolist() not in drawn:
            first = own.bound.idxmin()
            scaled = own.bound * (heights[first] / own.bound[first])
            panel.plot(own.value, scaled, ":", color="black", label="paper's bound, rescaled")
        drawn += [own.law.tolist(), own.bound.tolist()]
    seen = points[["bags_low", "bags_high", "law"]].to_numpy()
    if np.isfinite(seen).any():
        panel.set_ylim(np.nanmin(seen) / 2, min(panel.get_ylim()[1], HEADROOM * np.nanmax(seen)))
