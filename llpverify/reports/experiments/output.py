"""What the result files of both commands share."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from llpverify.experiments.frames import failures
from llpverify.files import replacing, write_text
from llpverify.reports.experiments.sheets import Sheet

FORMAT = 1
"""The version of the result files: the first column of each CSV, and a key of the JSON."""

MOST_FAILURES = 20


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    safe = frame.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    safe.insert(0, "format", FORMAT)
    write_text(path, safe.to_csv(index=False, float_format="%.10g", lineterminator="\n"))


def write_settings(path: Path, settings: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **settings}, indent=2, default=float) + "\n")


def write_figure(path: Path, figure: Figure) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110)


def stamp(settings: dict[str, Any]) -> str:
    """The line that ties a page or a picture to its run."""
    return (
        f"Seed {settings['seed']}, repeats {settings['repeats']}, "
        f"llpverify {settings['versions']['llpverify']}, code {settings['code']}, format {FORMAT}"
    )


def failure_sheets(trials: pd.DataFrame) -> list[Sheet]:
    """One sheet if any trial failed, and else none."""
    found = failures(trials)
    rows = [
        [
            f.learner,
            f.failure[:300],
            f"d={f.d} q={f.q} k={f.k} m={f.m} repeat {f.repeat}",
            str(f.trials),
        ]
        for f in found.head(MOST_FAILURES).to_records(index=False)
    ]
    title = f"{found.trials.sum()} of {len(trials)} trials failed"
    if len(found) > MOST_FAILURES:
        title += f" (the first {MOST_FAILURES} messages; the CSV of trials has all)"
    return [Sheet(title, ["learner", "failure", "first in", "trials"], rows, 3)] if rows else []
