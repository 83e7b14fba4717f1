"""A run in the terminal: one screen of what matters most, or a line for every claim."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from llpverify.engine.results import Result, Run
from llpverify.engine.suite import CONSEQUENCES
from llpverify.reports.text import printable
from llpverify.reports.verification import words
from llpverify.reports.verification.overview import GRAVE, SIZES, Overview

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


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means a verdict."""
        raise BrokenPipeError


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, and gives a log room for a whole row."""
    out = _Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not out.is_terminal:
        out.width = 120
    return out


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
    if overview.theorems:
        out.print("The three theorems, end to end", style="bold")
        table = _table(4)
        for r in overview.theorems:
            table.add_row(r.statement, _verdict(r), words.form(r), words.tried([r], SIZES[:2]))
        _indent(out, table)
    errata = overview.errata
    for consequence in filter(errata.__contains__, GRAVE):
        out.print(CONSEQUENCES[consequence], style="bold")
        table = _table(2)
        for erratum, results in errata.pop(consequence).items():
            refuted = dict.fromkeys(r.form for r in results if r.verdict == "refuted")
            about = f"{erratum.place} ({', '.join(refuted)}): {erratum.summary}."
            table.add_row(Text(erratum.id, STYLES["refuted"]), about)
        _indent(out, table)
    if errata:
        out.print("Faults that change no result (`llpverify claims F4` derives one)", style="bold")
        lesser = (f"{CONSEQUENCES[name]}: {len(found)}." for name, found in errata.items())
        _indent(out, " ".join(lesser))
    out.print("All claims", style="bold")
    table = _table(2)
    for question, results in overview.questions.items():
        table.add_row(question, words.tally(results))
    _indent(out, table)
    if overview.holding:
        _indent(out, f"Forms that hold: {words.forms(overview.holding)}.")
    out.print()


def _functions(out: Console, overview: Overview) -> None:
    run = overview.run
    out.print(f"Tested from {printable(str(run.settings.implementation))}", style="bold")
    table = _table(2)
    for name, kind, verdict, tried, figures in overview.functions:
        table.add_row(name, Text.assemble((verdict, STYLES[kind]), tried and f" ({tried})"))
        for figure in figures:
            table.add_row("", printable(figure))
    _indent(out, table)
    if absent := [name for name in run.settings.suite.functions if name not in run.functions]:
        _indent(out, Text(f"Not found there: {', '.join(absent)}.", "dim"))
    if overview.unexpected and all(result.only_at for result in overview.unexpected):
        _indent(out, "Every failure is at an extreme. --range ordinary leaves those out.")
    out.print()


def _every_claim(out: Console, overview: Overview) -> None:
    for question, results in overview.questions.items():
        if listed := [result for result in results if result in overview.shown]:
            out.print(question, style="bold")
            names = ("Claim", "Statement", "Form", "Verdict", "Strength")
            columns = (Column(name, overflow="fold", header_style="dim") for name in names)
            table = Table(*columns, box=None, pad_edge=False)
            for r in listed:
                names_ = (printable(r.id), printable(r.statement.split(", ")[0]))
                table.add_row(*names_, r.form, _verdict(r), words.strength(r))
            _indent(out, table)
    if len(overview.holding) > 1:
        out.print(LEGEND, style="dim")
    out.print()
    for result in overview.shown:
        if result.counterexample and result.as_expected:
            _explain(out, result, with_title=True)
        elif len(overview.shown) <= FEW and result.as_expected and result.tried:
            out.print(printable(f"{result.id} was tried on {words.tried([result])}."))
            for figure in (f for f in result.figures if f.parameters):
                _indent(out, printable(words.figure(figure)))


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
    note = f" ({printable(result.erratum)})" if verdict == "refuted" and result.erratum else ""
    return Text(verdict + note, STYLES[verdict])


def _some(results: list[Result], most: int = 6) -> str:
    more = f" and {len(results) - most} more" if len(results) > most else ""
    return printable(", ".join(result.id for result in results[:most])) + more


def _table(columns: int) -> Table:
    fixed = (Column(no_wrap=True) for _ in range(columns - 1))
    return Table(*fixed, Column(), box=None, show_header=False, pad_edge=False)


def _indent(out: Console, content: Table | Text | str) -> None:
    out.print(Padding.indent(content, 2))
