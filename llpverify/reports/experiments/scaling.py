"""The files and the terminal text of ``scaling``."""

import math
from pathlib import Path
from typing import Any

from llpverify.experiments.axes import AXES
from llpverify.experiments.scaling import Scaling
from llpverify.files import AnyPath, write_text
from llpverify.reports.experiments import output, sheets
from llpverify.reports.experiments.scaling_plots import scaling_figure
from llpverify.reports.experiments.sheets import Sheet


def write_scaling(found: Scaling, folder: AnyPath) -> None:
    folder, settings = Path(folder), found.settings
    output.write_csv(folder / "scaling.csv", found.points)
    output.write_csv(folder / "exponents.csv", found.exponents)
    output.write_csv(folder / "scaling-trials.csv", found.trials)
    output.write_settings(folder / "scaling.json", settings)
    base = ", ".join(f"{name} {value:g}" for name, value in settings["base"].items())
    notes = (
        f"One setting moves at a time from: {base.replace('_', ' ')}. Brackets hold 95% intervals. "
        "The paper's exponents are upper bounds. A learner from outside the paper is set beside "
        f"Theorem 1.5 and the law of pooled Algorithm 4. {output.stamp(settings)}."
    )
    text = sheets.markdown("Measured sample complexity", notes, _sheets(found))
    write_text(folder / "scaling.md", f"{text}\n![Bags](bags.png)\n\n![Seconds](seconds.png)\n")
    for quantity in ("bags", "seconds"):
        output.write_figure(folder / f"{quantity}.png", scaling_figure(found, quantity))


def show_scaling(found: Scaling, folder: AnyPath) -> None:
    sheets.show(_sheets(found), f"Tables and plots: {Path(folder) / 'scaling.md'}")


def _sheets(found: Scaling) -> list[Sheet]:
    points = Sheet(
        f"Bags that reach error ε with probability {1 - found.settings['delta']:g}",
        ["learner", "setting", "bags", "sharp law", "seconds"],
        [_point(point) for point in found.points.to_dict("records")],
        2,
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
        2,
    )
    return [points, exponents, *output.failure_sheets(found.trials)]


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
