"""The files and the terminal text of ``scaling``."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from llpverify.experiments.axes import AXES
from llpverify.experiments.cells import Cell
from llpverify.experiments.scaling import Scaling, fit_exponent
from llpverify.files import AnyPath, write_text
from llpverify.reports import sheets, style
from llpverify.reports.experiments import output
from llpverify.reports.experiments.runs import ResultFiles, joined
from llpverify.reports.experiments.scaling_plots import scaling_figure
from llpverify.reports.sheets import Sheet

_PLACE = ["learner", "axis", "value"]


def write_scaling(found: Scaling, folder: AnyPath) -> None:
    """Write a run's CSV, Markdown and pictures. All that the folder had measured stays."""
    with output.holding(folder):
        runs = _with_earlier(found, read_scaling(folder))
        _FILES.write(Path(folder), runs)
        _write_page(runs, Path(folder))


def _write_page(runs: list[Scaling], folder: Path) -> None:
    notes = (
        "Brackets hold 95% intervals. The paper's exponents are upper bounds. A learner from "
        "outside the paper is set beside Theorem 1.5. One without a sharp law of its own is set "
        "beside that of pooled Algorithm 4. "
        f"{output.stamp(runs[0].settings)}."
    )
    pages = _sheets(runs[0])
    for run in runs[1:]:
        pages += output.from_earlier_run(_sheets(run), run.settings)
    text = sheets.markdown("Measured sample complexity", notes, pages)
    write_text(folder / "scaling.md", f"{text}\n![Bags](bags.png)\n\n![Seconds](seconds.png)\n")
    for quantity in ("bags", "seconds"):
        style.save(scaling_figure(runs[0], quantity), folder / f"{quantity}.png")


def read_scaling(folder: AnyPath) -> list[Scaling]:
    """Open the results that ``scaling`` left in a folder: a run for each settings, latest first."""
    return _FILES.read(Path(folder))


def _with_earlier(found: Scaling, runs: list[Scaling], revision: int = 0) -> list[Scaling]:
    """A run joins one with the same settings, unless they disagree on a point that both have.

    They can, since a learner may depend on what no digest covers. Then it is a new revision.
    """
    settings = found.settings | ({"revision": revision} if revision else {})
    same = [run for run in runs if _FILES.run_id(run.settings) == _FILES.run_id(settings)]
    for run in same:
        both = _rounded(run.points).merge(_rounded(found.points), on=_PLACE)
        if not np.array_equal(both.bags_x, both.bags_y, equal_nan=True):
            return _with_earlier(found, runs, revision + 1)
    parts = [found, *same]
    points = joined([_rounded(run.points) for run in parts]).drop_duplicates(_PLACE)
    curves = dict(list(points.sort_values("value").groupby(_PLACE[:2])))
    fits = joined([run.exponents for run in parts]).drop_duplicates([*_PLACE[:2], "quantity"])
    exponents = pd.DataFrame(
        fit | fit_exponent(curves[fit["learner"], fit["axis"]], fit["quantity"], fit["paper"])
        for fit in fits.to_dict("records")
    )
    points = joined(
        [curves[curve] for curve in dict.fromkeys(zip(points.learner, points.axis, strict=True))]
    )
    trials = joined([run.trials for run in parts])
    trials = trials.drop_duplicates([*Cell._fields, "learner", "repeat"])
    settings |= {"learners": [*points.learner.unique()], "axes": [*points.axis.unique()]}
    return [Scaling(settings, points, exponents, trials), *(r for r in runs if r not in same)]


def _rounded(points: pd.DataFrame) -> pd.DataFrame:
    """With the values that a CSV file gives back."""
    return points.assign(value=[float(f"{value:.10g}") for value in points.value])


def show_scaling(found: Scaling, folder: AnyPath) -> None:
    sheets.show(_sheets(found), f"Tables and plots: {Path(folder) / 'scaling.md'}")


def _sheets(found: Scaling) -> list[Sheet]:
    base = ", ".join(f"{name} {value:g}" for name, value in found.settings["base"].items())
    points = Sheet(
        f"Bags that reach error ε with probability {1 - found.settings['delta']:g}, "
        f"as one setting moves from {base.replace('_', ' ')}",
        ["learner", "setting", "bags", "sharp law", "seconds"],
        [_point(point) for point in found.points.to_dict("records")],
        "<<",
    )
    fits = found.exponents.to_dict("records")
    exponents = Sheet(
        "Exponents",
        ["learner", "in", "bags", "paper", "sharp law", "seconds"],
        [
            [
                bags["learner"],
                AXES[bags["axis"]].symbol,
                _exponent(bags),
                _number(bags["paper"], "g"),
                _number(bags["law"], "z.2f"),
                _exponent(seconds),
            ]
            for bags, seconds in zip(fits[::2], fits[1::2], strict=True)
        ],
        "<<",
    )
    return [points, exponents, *output.failure_sheets(found.trials)]


_FILES = ResultFiles(
    Scaling,
    "scaling.json",
    {"points": "scaling.csv", "exponents": "exponents.csv", "trials": "scaling-trials.csv"},
    ("learners", "axes"),
    lambda run: output.from_earlier_run(_sheets(run), run.settings),
)


def _point(point: dict[Any, Any]) -> list[str]:
    return [
        point["learner"],
        f"{AXES[point['axis']].symbol} = {point['value']:g}",
        point["note"] or "{bags:.0f} [{bags_low:.0f}, {bags_high:.0f}]".format(**point),
        _number(point["law"], ".0f"),
        _number(point["seconds"], ".2g"),
    ]


def _exponent(fit: dict[Any, Any]) -> str:
    if math.isnan(fit["exponent"]):
        return "–"
    return "{exponent:z.2f} [{low:z.2f}, {high:z.2f}]".format(**fit)


def _number(value: float, form: str) -> str:
    return "–" if math.isnan(value) else format(value, form)
