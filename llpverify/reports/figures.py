"""Subgroups' rates as a picture."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from llpverify.reports.style import BLUE, canvas, title
from llpverify.reports.text import printable
from llpverify.tabular import Rates

MOST_GROUPS = 60


def rates_figure(rates: Rates) -> Figure:
    """Draw each group's rate and interval, inside the bounds that the counts alone prove."""
    known = rates.table.dropna()
    table = known.loc[known.people.nlargest(MOST_GROUPS).index].sort_index()
    places = np.arange(len(table))
    figure, (panel,) = canvas(1, width=7.5, height=1.3 + 0.36 * len(table))
    panel.plot(table.rate, places, "o", color="black", ms=5, zorder=3, clip_on=False, label="rate")
    panel.hlines(places, table.low, table.high, color=BLUE, lw=3, label="95% interval")
    label = "bounds that the counts alone prove"
    panel.barh(places, table.most - table.least, 0.6, table.least, color="#dddddd", label=label)
    names = [printable(name if len(name) <= 40 else name[:39] + "…") for name in table.group]
    panel.set_yticks(places, names, parse_math=False)
    panel.set(
        xlim=(0, rates.axis),
        ylim=(len(table) - 0.5, -0.5),
        xlabel="share of the group that is positive",
    )
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    if len(table) < len(known):
        title(panel, f"The {len(table)} largest of {len(known):,} groups")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
