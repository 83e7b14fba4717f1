"""The findings of a history: in the terminal, in ``history.csv``, and beside the page's curves."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from llpverify.errors import InputError
from llpverify.experiments.history.git import Repository, Span
from llpverify.experiments.history.measuring import FILE_NAME
from llpverify.experiments.history.steps import Step
from llpverify.experiments.history.walk import Track
from llpverify.files import check_writable, write_text
from llpverify.reports.experiments.output import holding, write_csv
from llpverify.reports.history import asv, page
from llpverify.reports.sheets import Sheet, show

FILES = ["index.html", "history.csv", "asv/asv.conf.json"]
COLUMNS = ["commit", "learner", "metric", "value", "low", "high", "change", "against"]
COLUMNS += ["relative", "relative_low", "relative_high", "pairs", "cell", "subject", "gap"]


def prepare(out: Path, inputs: Iterable[str]) -> None:
    """Refuse, before any work, a folder in which files of another kind would be replaced."""
    check_writable([out / name for name in [*FILES, FILE_NAME]], inputs=inputs)
    if not (out / FILE_NAME).exists() and (taken := [n for n in FILES if (out / n).exists()]):
        raise InputError(f"{out / taken[0]} is not from llpverify history; give another --out")
    out.mkdir(parents=True, exist_ok=True)
    (out / FILE_NAME).touch()


def report(tracks: dict[str, Track], repository: Repository, span: Span, out: Path) -> None:
    sheets = {name: _sheets(track, span) for name, track in tracks.items()}
    verdicts = {name: f"{name} {_verdict(track, span)}" for name, track in tracks.items()}
    notes = ["Uncommitted changes are not measured."] * repository.has_edits()
    if reused := sum(len(track.trials.bench.reused) for track in tracks.values()):
        notes.append(f"{reused:,} trials were reused from {out / FILE_NAME}.")
    with holding(out):
        write_csv(out / "history.csv", _frame(tracks, span))
        write_text(out / "index.html", page.render(tracks, span, sheets, verdicts, notes))
        asv.write(tracks, repository, span, out / "asv")
    titled = [s._replace(title=f"{name}: {s.title}") for name in sheets for s in sheets[name]]
    show(titled, "\n".join([*verdicts.values(), *notes, f"The curves are in {out / 'index.html'}"]))


def _verdict(track: Track, span: Span) -> str:
    oldest, newest = track.oldest, span.line[-1]
    if gap := next((commit for commit in (newest, oldest) if commit in track.gaps), None):
        return f"is not judged, because it could not be measured at {gap}: {track.gaps[gap]}"
    if not track.overall:
        return f"is not judged, because no commit before {newest} could be measured."
    for verdict, advice in ("worse", ""), ("undecided", " Raise --repeats, or --rows."):
        if metrics := [name for name, step in track.overall.items() if step.verdict == verdict]:
            return f"is {verdict} at {newest} against {oldest}, in {', '.join(metrics)}.{advice}"
    return f"is no worse at {newest} than at {oldest}."


def _sheets(track: Track, span: Span) -> list[Sheet]:
    def told(metric: str, step: Step) -> list[str]:
        return [metric, step.verdict, str(step.change), f"{step.change.pairs} of {step.cell}"]

    header, place = ["metric", "change", "by", "data sets"], span.line.index
    changes = [
        [f"{old}.." * (place(new) > place(old) + 1) + str(new), *told(metric, step), new.subject]
        for new, metric, _, old, step in track.points
        if old and step and step.verdict != "same"
    ]
    gaps: dict[str, list[str]] = {}
    for commit in filter(track.gaps.__contains__, span.line):
        gaps.setdefault(track.gaps[commit], []).append(str(commit))
    gap_rows = [[all[0], all[-1], str(len(all)), why[:500]] for why, all in gaps.items()]
    overall = [told(*item) for item in track.overall.items()]
    sheets = [
        Sheet("changes", ["commit", *header, "subject"], changes, "<<<><<"),
        Sheet("gaps", ["first", "last", "commits", "cause"], gap_rows, "<<><"),
        Sheet(f"from {track.oldest} to {span.line[-1]}", header, overall, "<<><"),
    ]
    return [sheet for sheet in sheets if sheet.rows]


def _frame(tracks: dict[str, Track], span: Span) -> pd.DataFrame:
    """The first commit has no change, and a gap has its cause in place of values."""
    rows = []
    for name, track in tracks.items():
        for commit, metric, value, old, step in track.points:
            change = [step.verdict, old.hash, *step.change[:4], step.cell] if old and step else []
            row = dict(zip(COLUMNS, [commit.hash, name, metric, *value, *change], strict=False))
            rows.append((commit, row))
        for commit, why in track.gaps.items():
            about = {"commit": commit.hash, "learner": name, "gap": why}
            rows += [(commit, about | {"metric": metric}) for metric in page.TITLES]
    place = {commit: number for number, commit in enumerate(span.line)}
    rows.sort(key=lambda pair: place.get(pair[0], -1))
    return pd.DataFrame([row | {"subject": c.subject} for c, row in rows], columns=COLUMNS)
