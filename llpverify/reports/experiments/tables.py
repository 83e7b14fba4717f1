"""The files, the plots and the terminal text of ``reproduce``."""

import math
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from llpverify.experiments.learners import label_of
from llpverify.experiments.reproduce import Reproduction
from llpverify.experiments.tables import TABLE_CELL, TABLES
from llpverify.experiments.trends import judge_trends
from llpverify.files import AnyPath, write_text
from llpverify.reports import latex, sheets, style
from llpverify.reports.experiments import output
from llpverify.reports.experiments.runs import ResultFiles, joined
from llpverify.reports.sheets import Sheet
from llpverify.reports.style import COLOURS, legend, panels

NOTES = (
    "Each entry is the accuracy on 1000 test rows and then, in brackets, the exact error: both in "
    "percent, as mean ± standard error over the data sets. Balanced and noisy cells take the "
    "better of a halfspace and its complement, in every column. The SDPs get at most 200 bags. "
    "A classifier that is not linear has its error estimated on fresh rows. "
    "† marks a cell with failed trials, which the means leave out. The paper's own numbers and its "
    "way of drawing means and covariances were not available, so no match is claimed. "
    "A trend counts the comparisons between cells that are significantly for and against it; its "
    "gap is their mean in points of exact error, positive if the paper is right."
)

_COLOURS = dict(zip(["algorithm2", "llp", "sdp", "algorithm3"], COLOURS, strict=False))
_COLOURS |= {"algorithm4": COLOURS[0], "random": COLOURS[-1]}
_ADDED_COLOURS = [COLOURS[4], COLOURS[5], "black"]


def write_tables(found: Reproduction, folder: AnyPath) -> None:
    """Write a run's CSV, Markdown, LaTeX and pictures. What other runs measured stays.

    Running times are left out, so that equal settings and code give equal files.
    """
    with output.holding(folder):
        trials = found.trials.drop(columns="seconds", errors="ignore")
        _write(replace(found, trials=trials), Path(folder))


def _write(found: Reproduction, folder: Path) -> None:
    runs = [found]
    for run in read_tables(folder):
        if _FILES.run_id(run.settings) == _FILES.run_id(found.settings):
            cells = joined([found.cells, run.cells]).drop_duplicates(["table", "row", "learner"])
            trials = joined([found.trials, run.trials])
            runs[0] = _of_cells(found.settings, cells.sort_values("table", kind="stable"), trials)
        else:
            runs.append(run)
    _FILES.write(folder, runs)

    pages = _sheets(runs[0])
    for run in runs[1:]:
        pages += output.from_earlier_run(_sheets(run), run.settings)
    notes = f"{NOTES} {output.stamp(found.settings)}."
    shown = sorted({number for run in runs for number in run.settings["tables"]})
    pictures = "".join(f"\n![Table {n}](table-{n:02}.png)\n" for n in shown)
    text = sheets.markdown("The paper's tables, run again", notes, pages)
    write_text(folder / "tables.md", f"{text}\n## Plots\n{pictures}")
    write_text(folder / "tables.tex", latex.document(notes, pages))
    for number in found.settings["tables"]:
        style.save(table_figure(runs[0], number), folder / f"table-{number:02}.png")


def read_tables(folder: AnyPath) -> list[Reproduction]:
    """Open the results that ``reproduce`` left in a folder, the latest run first."""
    return _FILES.read(Path(folder))


def _of_cells(settings: dict[str, Any], cells: pd.DataFrame, trials: pd.DataFrame) -> Reproduction:
    """A run with just these cells, their trials, and the trends that those show."""
    key = [*TABLE_CELL, "learner"]
    trials = trials.drop_duplicates([*key, "repeat"]).merge(cells[key].drop_duplicates())
    tables = cells.table.unique().tolist()
    return Reproduction({**settings, "tables": tables}, cells, trials, judge_trends(trials))


def _sheets(run: Reproduction) -> list[Sheet]:
    tables = [table_sheet(run, int(number)) for number in run.cells.table.unique()]
    return [*output.failure_sheets(run.trials), *_trend_sheets(run.trends), *tables]


def _check(run: Reproduction) -> None:
    output.from_earlier_run(_sheets(run), run.settings)
    _of_cells(run.settings, run.cells, run.trials)


_FILES = ResultFiles(
    Reproduction,
    "tables.json",
    {"cells": "tables.csv", "trends": "trends.csv", "trials": "trials.csv"},
    ("tables",),
    _check,
)


def show_tables(found: Reproduction, folder: AnyPath) -> None:
    """The terminal has room for the accuracies of the first table, and for the trends."""
    first = table_sheet(found, found.settings["tables"][0], brief=True)
    pages = [first, *_trend_sheets(found.trends, brief=True), *output.failure_sheets(found.trials)]
    sheets.show(pages, f"Tables with exact and standard errors: {Path(folder) / 'tables.md'}")


def table_sheet(found: Reproduction, number: int, *, brief: bool = False) -> Sheet:
    table, cells = TABLES[number], found.cells[found.cells.table == number]
    text = {(c["row"], c["learner"]): _entry(c, brief) for c in cells.to_dict("records")}
    fields = ["family", "d", "q", "k", "m", *(["flip"] if cells.flip.any() else [])]
    columns = list(dict.fromkeys([*table.columns, *cells.learner]))
    rows = [
        [str(getattr(row, field)) for field in fields]
        + [text.get((index, learner), "–") for learner in columns]
        for index, row in enumerate(table.rows)
    ]
    header = ["Gaussian", *fields[1:], *map(label_of, columns)]
    unit = ": test accuracy in percent" if brief else ""
    return Sheet(f"Table {number}. {table.title}{unit}", header, rows, keys=len(fields))


def _entry(cell: dict[Any, Any], brief: bool) -> str:
    if cell["failed"] == cell["trials"]:
        return "failed†"
    mark = "†" if cell["failed"] else ""
    if brief:
        return f"{100 * cell['accuracy']:.1f}{mark}"
    accuracy, error = (_percent(cell[name], cell[f"{name}_se"]) for name in ("accuracy", "error"))
    return f"{accuracy} [{error}]{mark}"


def _percent(mean: float, se: float) -> str:
    """As many decimals, from 1 to 4, as show the standard error."""
    digits = min(max(-math.floor(math.log10(100 * se)), 1), 4) if se > 1e-9 else 2
    return f"{100 * mean:.{digits}f}" + ("" if math.isnan(se) else f" ± {100 * se:.{digits}f}")


def _trend_sheets(trends: pd.DataFrame, *, brief: bool = False) -> list[Sheet]:
    def judged(trend: dict[Any, Any]) -> str:
        if brief:
            return str(trend["verdict"])
        counts = "{agree} for and {disagree} against of {comparisons}".format(**trend)
        return f"{trend['verdict']}: {counts}, gap {_percent(trend['gap'], trend['gap_se'])}"

    text = {(t["statement"], t["estimator"]): judged(t) for t in trends.to_dict("records")}
    rows = [
        [statement, *(text.get((statement, kind), "–") for kind in ("printed", "pooled"))]
        for statement in trends.statement.unique()
    ]
    header = ["The paper says", "Printed estimator", "Pooled estimator"]
    return [Sheet("Trends stated in the paper's prose", header, rows, "<<<")] if rows else []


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
    rows = len(groups) // columns
    title = f"Table {number}. {table.title}; bars are standard errors"
    figure, grid = panels(rows, columns, f"{title}\n{output.stamp(found.settings)}")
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
