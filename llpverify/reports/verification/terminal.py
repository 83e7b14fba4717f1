"""A run in the terminal: the table, the counterexamples, and one closing line."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from llpverify.reports.verification.words import explanation, printable, strength, summary
from llpverify.verification.implementation import FUNCTIONS
from llpverify.verification.results import Result, Run
from llpverify.verification.settings import FALSE_ALARMS

STYLES = {"holds": "green", "refuted": "magenta", "inconclusive": "yellow", "skipped": "dim"}
LEGEND = (
    "\ndetects: the least error in a sampled value or rate that is caught 99 times in 100\n"
    "tightness: how close an inequality came, from 0 to tight\n"
    "F1, P1, ...: a false statement or a gap in a proof; see docs/errata.md"
)


def console() -> Console:
    """Prints text as it is, and gives a log room for a whole row."""
    out = Console(markup=False, highlight=False, emoji=False)
    if not out.is_terminal:
        out.width = 120
    return out


def show_run(run: Run) -> None:
    out, settings = console(), run.settings
    out.print(_table(run))
    out.print(LEGEND, style="dim")
    # Surprises come last, where the eye lands.
    for result in sorted(run.results, key=lambda result: not result.as_expected):
        if result.counterexample or not result.as_expected:
            note = ", as expected" if result.as_expected else f", but expected: {result.expected}"
            out.print(Text.assemble("\n", (result.id, "bold"), ": ", _verdict(result), note))
            out.print(f"  {result.statement}: {result.title}", style="dim", soft_wrap=True)
            for line in explanation(result):
                out.print(f"  {line}", soft_wrap=True)
    out.print()
    if settings.implementation:
        out.print(f"Tested from {printable(settings.implementation)}: {', '.join(run.functions)}.")
        if absent := [name for name in FUNCTIONS if name not in run.functions]:
            out.print(f"Not found there, so not tested: {', '.join(absent)}.")
    out.print(
        f"Level {settings.level}, seed {settings.seed}, "
        f"false-alarm budget {FALSE_ALARMS:g}, {run.seconds:.1f} s."
    )
    out.print(summary(run), style="bold green" if run.passed else "bold red")


def _table(run: Run) -> Table:
    fixed = [Column(name, no_wrap=True) for name in ("Claim", "Verdict", "Strength")]
    table = Table(*fixed, "Statement", box=None, pad_edge=False)
    for result in run.results:
        # Under --implementation most claims are about something else; the last line counts them.
        if result.verdict != "skipped" or not run.settings.implementation:
            statement = Text(result.statement, no_wrap=True, overflow="ellipsis")
            table.add_row(result.id, _verdict(result), strength(result), statement)
    return table


def _verdict(result: Result) -> Text:
    if not result.as_expected:
        return Text(f"{result.verdict.upper()} (!)", "bold red")
    note = f" ({result.erratum})" if result.verdict == "refuted" and result.erratum else ""
    return Text(result.verdict + note, STYLES[result.verdict])
