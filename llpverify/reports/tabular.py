"""A fitted model, its predictions and subgroups' rates, in the terminal."""

import math
import sys
import textwrap
from collections.abc import Callable, Sequence
from typing import TextIO

from llpverify.reports.sheets import Sheet, console, print_table
from llpverify.reports.text import printable
from llpverify.tabular import Model, Predictions, Rates
from llpverify.tabular.text import counted

MOST_TERMS = 60
SCALE = 30
"""The characters of a bar."""

_CHECK = (
    "Approximate leave-one-out check on {held_out_bags:,} bags: a gain over chance of {gain:.3g} "
    "nats a bag (standard error {gain_error:.2g})."
)
type Paths = Sequence[str | None]


def print_model(model: Model, notes: list[str], paths: Paths, stream: TextIO) -> None:
    """The coefficients, what was done with the columns, and the verdict last."""
    rows, bags, people = (model.training[key] for key in ("rows", "bags", "people"))
    heads = f" ({people:,.0f} people)" if people != rows else ""
    share = model.training["positives"] / people
    size = f"{counted(rows, 'row')}{heads} in {counted(bags, 'bag')}"
    print(f"{size}, {share:.{_decimals(share)}%} positive\n", file=stream)
    terms, lines = model.coefficients(), []
    shown = terms.loc[terms.effect.abs().nlargest(MOST_TERMS).index].sort_index()
    for column, term, weight, effect, low, high in shown.itertuples(index=False):
        scaled = f"{effect:+.2f}" if term.startswith("per ") else ""
        lines.append([column, term, f"{weight:+.4g}", f"{low:+.3g} to {high:+.3g}", scaled])
    lines.append(["(average row)", "", f"{model.intercept:+.4g}", "", ""])
    header = ["column", "", "log-odds", "95% interval", "per s.d."]
    print_table(Sheet("", header, lines, "<<"), console(stream))
    more = f"... and {len(terms) - len(shown):,} smaller terms, in the model's file\n"
    print(more if len(terms) > len(shown) else "", file=stream)
    verdict = [_CHECK.format(**model.check), model.check["message"]]
    _close(model.notes + notes, verdict, paths, stream, model.warning)


def print_predictions(predictions: Predictions, notes: list[str], path: str) -> None:
    """All on stderr, so that the predictions themselves may go to /dev/stdout."""
    labels = predictions.labels
    written = f"{path}: {counted(len(labels), 'row')}, {labels.sum():,} predicted 1"
    _close(predictions.notes + notes, [], [written], sys.stderr, predictions.warning)


def print_rates(rates: Rates, notes: list[str], paths: Paths, stream: TextIO) -> None:
    print(f"{rates.table.people.sum():,.0f} people in {counted(rates.bags, 'bag')}\n", file=stream)
    lines, top = [], rates.axis
    for group, rate, low, high, least, most, people in rates.table.itertuples(index=False):
        lines.append([group, f"{people:,.0f}"])
        if not math.isnan(rate):
            digits = _decimals(rate)
            lines[-1] += [f"{rate:.{digits}%}", f"{low:.{digits}%} to {high:.{digits}%}"]
            lines[-1].append(
                f"{_end(least, digits, math.floor)} to {_end(most, digits, math.ceil)}"
            )
            lines[-1].append(_bar(*(min(x / top, 1) for x in (rate, low, high, least, most))))
    header = ["group", "people", "rate", "95% interval", "bounds", f"from 0% to {100 * top:g}%"]
    print_table(Sheet("", header, lines, "<>>>><"), console(stream))
    print("\nIn the bars, o is the rate, = its interval and - its bounds.", file=stream)
    _close(rates.notes + notes, [rates.assumption], paths, stream)


def _decimals(share: float) -> int:
    """Enough for two digits of a percentage, or of what it lacks to 100."""
    nearer = min(share, 1 - share)
    return min(max(-1 - math.floor(math.log10(nearer)), 1), 9) if nearer > 1e-12 else 1


def _end(bound: float, digits: int, outwards: Callable[[float], int]) -> str:
    """A bound that is rounded inwards would say more than the counts prove."""
    steps = 10 ** (digits + 2)
    return f"{outwards(round(bound * steps, 6)) / steps:.{digits}%}"


def _bar(rate: float, low: float, high: float, least: float, most: float) -> str:
    marks = [" "] * (SCALE + 1)
    for mark, start, end in (("-", least, most), ("=", low, high), ("o", rate, rate)):
        for place in range(round(start * SCALE), round(end * SCALE) + 1):
            marks[place] = mark
    return f"|{''.join(marks)}|"


def _close(
    notes: list[str], prose: list[str], paths: Paths, stream: TextIO, warning: str | None = None
) -> None:
    for note in notes:
        print(f"Note: {printable(note)}.", file=stream)
    for paragraph in prose:
        print(textwrap.fill(paragraph, 100), file=stream)
    if any(paths):
        print("Wrote", " and ".join(filter(None, paths)), file=stream, flush=True)
    if warning:
        print(f"llpverify: WARNING: {warning}.", file=sys.stderr)
