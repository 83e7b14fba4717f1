"""A run in the terminal: one screen of what matters most, or a line for every claim."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from llpverify.engine.results import Result, Run
from llpverify.engine.suite import CONSEQUENCES
from llpverify.reports.sheets import Sheet, console, print_table
from llpverify.reports.text import printable
from llpverify.reports.verification import words
from llpverify.reports.verification.overview import GRAVE, Overview

type Rows = list[list[str | Text]]

STYLES = {
    "holds": "green",
    "refuted": "magenta",
    "inconclusive": "yellow",
    "skipped": "dim",
    "extreme": "bold yellow",
    "unexpected": "bold red",
}
LEGEND = """\
form: printed in the paper, reconstructed from its text, corrected by us, or ours
detects: the least error in a sampled value that is caught 99 times in 100
tightness: how close each inequality came, where 1 is equality"""

FEW = 12
"""A run of this many claims or fewer lists them all."""

MOST_EXPLAINED = 2
"""The unexpected verdicts that one screen explains. The others are named."""


def show_run(run: Run, *, long: bool = False, stderr: bool = False) -> None:
    """Print a run. Surprises come last, where the eye lands."""
    out, overview = console(stderr=stderr), Overview(run)
    long = long or len(run.results) <= FEW or bool(run.settings.claims)
    if long:
        _every_claim(out, overview)
    elif not run.settings.implementation:
        _paper(out, overview)
    if run.functions:
        _functions(out, overview)
    explained = overview.unexpected if long else overview.unexpected[:MOST_EXPLAINED]
    for result in explained:
        _explain(out, result, with_title=long)
    if others := overview.unexpected[len(explained) :]:
        out.print(f"Also not as expected: {_some(others)}", style=STYLES["unexpected"])
    for reason, results in overview.not_run.items():
        out.print(f"{printable(reason)} ({_some(results, 2)})", style="dim")
    settings = run.settings
    chosen = f"Level {settings.level}, range {settings.range}, seed {settings.seed}"
    rest = "" if long else " The rest: --long or --html FILE."
    out.print(f"{chosen}, {run.seconds:.1f} s.{rest}")
    out.print(words.summary(run), style="bold green" if run.passed else "bold red")


def _paper(out: Console, overview: Overview) -> None:
    run, headline, figures = overview.run, overview.headline, overview.figures
    rows: Rows = [
        [
            r.statement,
            _verdict(r),
            r.form,
            *(words.number(at[r.id].value, 2) if r.id in at else "" for at in figures.values()),
            words.tried([r], headline.sizes),
        ]
        for r in overview.theorems
    ]
    _table(out, headline.title, rows, ["", "verdict", "form", *figures, "tried on"])
    if figures:
        _table(out, "", [[Text(f"At {overview.cell}.\n{headline.note}", "dim")]])
    errata = overview.errata
    for consequence in filter(errata.__contains__, GRAVE):
        rows = []
        for erratum, results in errata.pop(consequence).items():
            refuted = dict.fromkeys(r.form for r in results if r.verdict == "refuted")
            about = f"{erratum.place} ({', '.join(refuted)}): {erratum.summary}."
            rows.append([Text(erratum.id, STYLES["refuted"]), about])
        _table(out, CONSEQUENCES[consequence], rows)
    if lesser := " ".join(f"{CONSEQUENCES[name]}: {len(found)}." for name, found in errata.items()):
        _table(out, "Faults that change no result (`llpverify claims F4` derives one)", [[lesser]])
    rows = [
        [question, words.tally(run, results)] for question, results in overview.questions.items()
    ]
    facts = {
        "Forms that hold": words.forms(overview.holding),
        "With a certificate": words.certificates(run.results),
    }
    _table(out, "All claims", rows + [[name, fact] for name, fact in facts.items() if fact])
    out.print()


def _functions(out: Console, overview: Overview) -> None:
    run = overview.run
    rows: Rows = []
    for name, kind, verdict, tried, figures in overview.functions:
        rows.append([name, Text.assemble((verdict, STYLES[kind]), tried and f" ({tried})")])
        rows += [["", figure] for figure in figures]
    _table(out, f"Tested from {run.settings.implementation}", rows)
    if absent := [name for name in run.settings.suite.functions if name not in run.functions]:
        _table(out, "", [[Text(f"Not found there: {', '.join(absent)}.", "dim")]])
    if overview.unexpected and all(result.only_at for result in overview.unexpected):
        out.print("  Every failure is at an extreme. --range ordinary leaves those out.")
    out.print()


def _every_claim(out: Console, overview: Overview) -> None:
    for question, results in overview.questions.items():
        rows: Rows = [
            [r.id, r.statement.split(", ")[0], r.form, _verdict(r), words.strength(r)]
            for r in results
            if r in overview.shown
        ]
        _table(out, question, rows, ["Claim", "Statement", "Form", "Verdict", "Strength"])
    if len(overview.holding) > 1:
        out.print(LEGEND, style="dim")
    out.print()
    for result in overview.shown:
        if result.counterexample and result.as_expected:
            _explain(out, result, with_title=True)
        elif len(overview.shown) <= FEW and result.as_expected:
            for step in result.proofs:
                out.print(printable(f"{result.id}, {step.name}: {step.certificate}"), style="dim")
            if result.tried:
                out.print(printable(f"{result.id} was tried on {words.tried([result])}."))
            for figure in (f for f in result.figures if f.parameters):
                out.print(f"  {printable(words.figure(figure))}")


def _explain(out: Console, result: Result, *, with_title: bool) -> None:
    note = "as expected" if result.as_expected else f"expected: {result.expected}"
    about = f" ({printable(result.statement)}, {words.form(result)}; {note})"
    out.print(Text.assemble((printable(result.id), "bold"), ": ", _verdict(result), about))
    if with_title:
        out.print(f"  {printable(result.title)}", style="dim", soft_wrap=True)
    for line in words.explanation(result):  # Not wrapped, so that a replay line can be copied.
        out.print(f"  {line}", soft_wrap=True)
    out.print()


def _verdict(result: Result) -> Text:
    verdict = words.verdict(result)
    if not result.finished:
        return Text(verdict, STYLES["inconclusive"])
    if result.only_at:
        return Text(f"{verdict} (!)", STYLES["extreme"])
    if not result.as_expected:
        return Text(f"{verdict.upper()} (!)", STYLES["unexpected"])
    note = f" ({printable(result.erratum)})" if result.counterexample and result.erratum else ""
    return Text(verdict + note, STYLES[result.verdict])


def _some(results: list[Result], most: int = 6) -> str:
    more = f" and {len(results) - most} more" if len(results) > most else ""
    return printable(", ".join(result.id for result in results[:most])) + more


def _table(out: Console, title: str, rows: Rows, header: Sequence[str] = ()) -> None:
    if rows:
        print_table(Sheet(title, header, rows, "<" * len(rows[0])), out, indent=2, wrap=True)
