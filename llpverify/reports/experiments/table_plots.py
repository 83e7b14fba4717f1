"""A table of ``reproduce`` as a picture of its exact errors."""

from itertools import cycle

from matplotlib.figure import Figure

from llpverify.experiments.learners import label_of
from llpverify.experiments.reproduce import Reproduction
from llpverify.experiments.tables import TABLES
from llpverify.reports.experiments.output import stamp
from llpverify.reports.style import COLOURS, legend, panels

_COLOURS = dict(zip(["algorithm2", "llp", "sdp", "algorithm3"], COLOURS, strict=False))
_COLOURS |= {"algorithm4": COLOURS[0], "random": COLOURS[-1]}
_ADDED_COLOURS = [COLOURS[4], COLOURS[5], "black"]


def table_figure(found: Reproduction, number: int) -> Figure:
    """A panel for each Gaussian, d and flip rate. In it each (q, k) has a run of rising m."""
    table, cells = TABLES[number], found.cells[found.cells.table == number]
    shapes = list(dict.fromkeys((row.q, row.k) for row in table.rows))
    sizes = sorted({row.m for row in table.rows})
    places = [
        shapes.index((row.q, row.k)) + 0.27 * (sizes.index(row.m) - (len(sizes) - 1) / 2)
        for row in table.rows
    ]
    cells = cells.assign(x=[places[row] for row in cells.row])
    groups = cells.groupby(["family", "d", "flip"])
    columns = min(len(groups), 4)
    title = f"Table {number}. {table.title}; bars are standard errors\n{stamp(found.settings)}"
    figure, grid = panels(len(groups) // columns, columns, title)
    styles = {name: (_COLOURS[name.removesuffix("-printed")], "o") for name in table.columns}
    added = [name for name in cells.learner.unique() if name not in styles]
    styles |= dict(zip(added, zip(cycle(_ADDED_COLOURS), cycle("sD^vP")), strict=False))
    for panel, ((family, d, flip), group) in zip(grid, groups, strict=True):
        for name, (colour, marker) in styles.items():
            own = group[group.learner == name]
            x, error, se = own.x, 100 * own.error, 100 * own.error_se
            face = "white" if name.endswith("-printed") else colour
            fewer = f", m = {own.m.max()}" if own.m.max() < sizes[-1] else ""
            panel.vlines(x, error - se, error + se, color=colour, linewidth=1)
            for _, run in own.groupby(["q", "k"]):
                panel.plot(run.x, 100 * run.error, color=colour, linewidth=0.8)
            label = f" {label_of(name)}{fewer}"  # Matplotlib hides a label that starts with _.
            panel.plot(x, error, marker, color=colour, mfc=face, markersize=4, label=label)
        panel.set_title(
            f"{family}, d = {d}" + (f", flip {flip}" if flip else ""), fontsize="medium"
        )
        panel.set_yscale("log")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.set_xticks(range(len(shapes)), [f"{q},{k}" for q, k in shapes], fontsize="small")
        panel.set_xlabel(f"q,k with m = {', '.join(map(str, sizes))}")
        panel.set_xlim(-0.5, len(shapes) - 0.5)
    for panel in grid[::columns]:
        panel.set_ylabel("exact error, %")
    legend(figure, 3 if columns < 4 else 6)
    return figure
