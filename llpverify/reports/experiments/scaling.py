"""The files and the terminal text of ``scaling``."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from llpverify.experiments.axes import AXES
from llpverify.experiments.cells import Cell
from llpverify.experiments.scaling import Scaling
from llpverify.files import AnyPath, write_text
from llpverify.reports import sheets, style
from llpverify.reports.experiments import output
from llpverify.reports.experiments.runs import ResultFiles, joined
from llpverify.reports.experiments.scaling_plots import scaling_figure
from llpverify.reports.sheets import Sheet


def write_scaling(found: Scaling, folder: AnyPath) -> None:
    """Write a run's CSV, Markdown and pictures. The folder's other learners and axes stay.

    Parameters
    ----------
    found : Scaling
    folder : path

    Examples
    --------
    >>> from llpverify.experiments.scaling import Point, scaling
    >>> from tempfile import TemporaryDirectory
    >>> found = scaling(["algorithm3"], {"error": [0.2]}, base=Point(dim=3), repeats=20)
    >>> with TemporaryDirectory() as folder:
    ...     write_scaling(found, folder)
    ...     read_scaling(folder)[0].points.value.tolist()
    [0.2]
    """
    folder, runs = Path(folder), [found]
    for run in read_scaling(folder):
        points, exponents = (_not_in(part, found.points) for part in (run.points, run.exponents))
        if points.empty:
            continue
        if _FILES.run_id(run.settings) == _FILES.run_id(found.settings):
            points, exponents = joined([found.points, points]), joined([found.exponents, exponents])
            runs[0] = _of_points(found, points, exponents, joined([found.trials, run.trials]))
        else:
            runs.append(_of_points(run, points, exponents, run.trials))
    _FILES.write(folder, runs)

    notes = (
        "Brackets hold 95% intervals. The paper's exponents are upper bounds. A learner from "
        "outside the paper is set beside Theorem 1.5. One without a sharp law of its own is set "
        "beside that of pooled Algorithm 4. "
        f"{output.stamp(found.settings)}."
    )
    pages = _sheets(runs[0])
    for run in runs[1:]:
        pages += output.from_earlier_run(_sheets(run), run.settings)
    text = sheets.markdown("Measured sample complexity", notes, pages)
    write_text(folder / "scaling.md", f"{text}\n![Bags](bags.png)\n\n![Seconds](seconds.png)\n")
    for quantity in ("bags", "seconds"):
        style.save(scaling_figure(runs[0], quantity), folder / f"{quantity}.png")


def read_scaling(folder: AnyPath) -> list[Scaling]:
    """Open the results that ``scaling`` left in a folder.

    Parameters
    ----------
    folder : path

    Returns
    -------
    list of Scaling
        One for each set of settings that the folder's points were run with, the latest first.

    Examples
    --------
    >>> read_scaling("a folder with no results")
    []
    """
    return _FILES.read(Path(folder))


def _not_in(frame: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """The rows whose learner and axis are not among these points."""
    own, other = (pd.MultiIndex.from_frame(f[["learner", "axis"]]) for f in (frame, points))
    return frame[~own.isin(other)]


def _of_points(
    run: Scaling, points: pd.DataFrame, exponents: pd.DataFrame, trials: pd.DataFrame
) -> Scaling:
    """The run with just these points, and their learners' trials."""
    chosen = {"learners": points.learner.unique().tolist(), "axes": points.axis.unique().tolist()}
    trials = trials[trials.learner.isin(points.learner)]
    trials = trials.drop_duplicates([*Cell._fields, "learner", "repeat"])
    return Scaling(run.settings | chosen, points, exponents, trials)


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
