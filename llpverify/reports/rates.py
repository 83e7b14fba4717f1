"""Subgroups' rates, in the terminal and as a picture file."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from llpverify.errors import InputError
from llpverify.files import AnyPath, replacing
from llpverify.reports.model import print_columns, print_notes, print_written
from llpverify.tabular import Rates
from llpverify.tabular.text import counted

SCALE = 30
"""The characters from 0% to 100%."""


def print_rates(
    rates: Rates, notes: list[str], paths: Sequence[str | None], stream: TextIO
) -> None:
    print(f"{rates.table.people.sum():,.0f} people in {counted(rates.bags, 'bag')}\n", file=stream)
    lines = [["group", "people", "rate", "95% interval", "bounds", f"0%{'100%':>{SCALE + 1}}"]]
    for group, rate, low, high, least, most, people in rates.table.itertuples(index=False):
        figures = ["", "", "", ""]
        if not math.isnan(rate):
            spans = [f"{low:.1%} to {high:.1%}", f"{least:.1%} to {most:.1%}"]
            figures = [f"{rate:.1%}", *spans, _bar(rate, low, high, least, most)]
        lines.append([group, f"{people:,.0f}", *figures])
    print_columns(lines, "<>>>><", stream)
    print("\nIn the bars, o is the rate, = its interval and - its bounds.", file=stream)
    print_notes(rates.notes + notes, stream)
    print(textwrap.fill(rates.assumption, 100), file=stream)
    print_written(paths, stream)


def _bar(rate: float, low: float, high: float, least: float, most: float) -> str:
    marks = [" "] * (SCALE + 1)
    for mark, start, end in (("-", least, most), ("=", low, high), ("o", rate, rate)):
        for place in range(round(start * SCALE), round(end * SCALE) + 1):
            marks[place] = mark
    return f"|{''.join(marks)}|"


def check_picture_name(path: AnyPath) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw {path}; end the name in .png, .svg or .pdf")


def save_picture(rates: Rates, path: AnyPath) -> None:
    from llpverify.reports.figures import rates_figure  # Only a picture needs Matplotlib.

    with replacing(path) as scratch:
        rates_figure(rates).savefig(scratch, dpi=150)
