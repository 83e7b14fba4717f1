"""What the result files of the sweeping commands share."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from llpverify.errors import InputError
from llpverify.files import AnyPath, write_text
from llpverify.reports.sheets import Sheet
from llpverify.reports.text import printable
from llpverify.spreadsheet import GUARDED, guarded

FORMAT = 1
"""The version of the result files: the first column of each CSV, and a key of the JSON."""

MOST_FAILURES = 20

_TEXT_COLUMNS = ["learner", "failure", "note"]


@contextmanager
def holding(folder: AnyPath) -> Iterator[None]:
    """Wait for any other run that is reading or writing the results here, and keep the next out."""
    with FileLock(Path(folder).resolve() / ".lock", is_singleton=True):
        yield


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    write_text(path, as_csv(frame))


def as_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    safe = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        safe[column] = guarded([printable(str(v)) for v in frame[column].astype(str).fillna("")])
    safe.insert(0, "format", FORMAT)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def read_csv(path: Path) -> pd.DataFrame:
    """The table that ``write_csv`` was given."""
    frame = pd.read_csv(
        path, dtype=dict.fromkeys(_TEXT_COLUMNS, str), keep_default_na=False, na_values=[""]
    ).fillna(dict.fromkeys(_TEXT_COLUMNS, ""))
    for version in set(frame.pop("format")):
        _check_format(path, version)
    return frame.replace(GUARDED, "", regex=True)


def write_settings(path: Path, settings: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **settings}, indent=2, default=float) + "\n")


def read_settings(path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads(path.read_bytes())
    _check_format(path, settings.pop("format"))
    return settings


def _check_format(path: Path, version: object) -> None:
    if version != FORMAT:
        raise InputError(f"{path.name} has format {version}, and this llpverify reads {FORMAT}")


def stamp(settings: dict[str, Any]) -> str:
    """The line that ties a page or a picture to its run."""
    return (
        f"Seed {settings['seed']}, repeats {settings['repeats']}, "
        f"llpverify {settings['versions']['llpverify']}, code {settings['code']}, format {FORMAT}"
    )


def from_earlier_run(sheets: Sequence[Sheet], settings: dict[str, Any]) -> list[Sheet]:
    """The sheets, with titles that say which run they are from."""
    return [s._replace(title=f"{s.title} (earlier run: {stamp(settings)})") for s in sheets]


def failure_sheets(
    trials: pd.DataFrame, where: Sequence[str] = ("d", "q", "k", "m")
) -> list[Sheet]:
    """One sheet if any trial failed, and else none. The columns ``where`` locate a trial."""
    failed = trials[trials.failure != ""]
    groups = failed.groupby(["learner", "failure"], sort=False)
    first = failed.assign(trials=groups.failure.transform("size")).loc[groups.cumcount() == 0]
    rows = [
        [
            trial["learner"],
            trial["failure"][:300],
            " ".join(f"{name}={trial[name]}" for name in [*where, "repeat"] if name in trial),
            str(trial["trials"]),
        ]
        for trial in first.head(MOST_FAILURES).to_dict("records")
    ]
    title = f"{len(failed)} of {len(trials)} trials failed"
    if len(first) > MOST_FAILURES:
        title += f" (the first {MOST_FAILURES} messages; the CSV of trials has all)"
    return [Sheet(title, ["learner", "failure", "first in", "trials"], rows, "<<<")] if rows else []
