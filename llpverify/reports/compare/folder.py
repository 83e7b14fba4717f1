"""The folder of a comparison: what is written to it, and what a later run reads back."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from llpverify.errors import InputError
from llpverify.experiments.compare import RegressionTest, Scoreboard
from llpverify.experiments.compare.split import METRICS
from llpverify.files import AnyPath, write_text
from llpverify.reports import sheets, style
from llpverify.reports.compare.plots import metric_figure
from llpverify.reports.compare.regressions import UNFINISHED, as_junit, regression_sheets
from llpverify.reports.compare.tables import (
    TITLES,
    by_cell,
    for_a_paper,
    low_ceiling,
    notes,
    overview,
)
from llpverify.reports.experiments import output

SETTINGS, SCORES, JUNIT = "compare.json", "scores.csv", "junit.xml"
FILES = [SETTINGS, SCORES, "summary.csv", "compare.md", "compare.tex"]
FILES += [f"{metric}.png" for metric in TITLES]

_WHERE = ("data", "bags")
_KEYS = ["learners", "data", "bags", "rows", "repeats", "seed", "digests"]
_MOST_SKIPPED = 10


def begin_judging(folder: Path) -> None:
    """Until the new verdicts are written, the folder must not look green."""
    with output.holding(folder):
        write_text(folder / JUNIT, UNFINISHED)


def write_comparison(found: Scoreboard, tests: Sequence[RegressionTest], folder: AnyPath) -> str:
    """Write ``FILES``, and ``JUNIT`` if there was a baseline. Returns what to tell the user."""
    folder, scores = Path(folder), output.as_csv(found.scores)
    said = f"Wrote {SCORES}, each cell's table (compare.md, compare.tex) and plots to {folder}"
    with output.holding(folder):
        earlier = [] if tests else [JUNIT]
        if (folder / SCORES).exists() and (folder / SCORES).read_bytes() != scores.encode():
            earlier += [SETTINGS, SCORES, "compare.md"]
        if earlier := [name for name in earlier if (folder / name).exists()]:
            aside = next(f for n in count(1) if not (f := folder / "earlier" / str(n)).exists())
            aside.mkdir(parents=True)
            for name in earlier:
                (folder / name).move_into(aside)
            said += f"\nThe results that were there are now in {aside}"
        write_text(folder / SCORES, scores)
        _write_rest(found, tests, folder)
    return said


def _write_rest(found: Scoreboard, tests: Sequence[RegressionTest], folder: Path) -> None:
    output.write_settings(folder / SETTINGS, found.settings)
    if tests:
        write_text(folder / JUNIT, as_junit(tests))
    output.write_csv(folder / "summary.csv", found.summary)
    tables = [overview(found), *by_cell(found), *_rest(found, tests)]
    text = f"{notes(found)}\n\n{output.stamp(found.settings)}."
    write_text(folder / "compare.md", sheets.markdown("Learners compared", text, tables))
    write_text(folder / "compare.tex", for_a_paper(found))
    for metric in TITLES:
        style.save(metric_figure(found, metric), folder / f"{metric}.png")


def show_comparison(found: Scoreboard, tests: Sequence[RegressionTest], closing: str) -> None:
    sheets.show([overview(found), *_rest(found, tests)], closing)


def read_comparison(folder: AnyPath) -> Scoreboard:
    """A saved comparison. It needs only ``SETTINGS`` and ``SCORES``."""
    try:
        settings = output.read_settings(Path(folder) / SETTINGS)
        scores = output.read_csv(Path(folder) / SCORES)
        lacking = {*_KEYS} - {*settings}
        lacking |= {*_WHERE, "learner", "repeat", "failure", "seconds", *METRICS} - {*scores}
        if lacking:
            raise KeyError(min(lacking))
        numbers = {"repeat", "seconds", "yardstick", *METRICS} & {*scores}
        scores = scores.astype(dict.fromkeys(numbers, float) | dict.fromkeys(_WHERE, str))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder} holds no readable comparison: {cause}") from error
    return Scoreboard(settings, scores)


def _rest(found: Scoreboard, tests: Sequence[RegressionTest]) -> list[sheets.Sheet]:
    """What was skipped, what failed and what got worse, as far as there is any."""
    skipped = found.settings["skipped"]
    title = f"{len(skipped)} times a learner did not apply"
    reasons = sheets.Sheet(title, ["where and why"], [[text] for text in skipped[:_MOST_SKIPPED]])
    return [
        *low_ceiling(found),
        *[reasons] * bool(skipped),
        *output.failure_sheets(found.scores, _WHERE),
        *regression_sheets(tests),
    ]
