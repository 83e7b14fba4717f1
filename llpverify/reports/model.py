"""A fitted model and its predictions, in the terminal."""

import sys
from collections.abc import Sequence
from typing import TextIO

from rich.cells import cell_len

from llpverify.reports.text import printable
from llpverify.tabular import Model, Predictions
from llpverify.tabular.text import counted

MOST_TERMS = 60
_CHECK = (
    "Held-out check on {held_out_bags:,} bags: a gain over chance of {gain:.3g} nats a bag "
    "(standard error {gain_error:.2g}).\n{message}"
)


def print_model(
    model: Model, notes: list[str], paths: Sequence[str | None], stream: TextIO
) -> None:
    """The coefficients, what was done with the columns, and the verdict last."""
    rows, bags, people = (model.training[key] for key in ("rows", "bags", "people"))
    heads = f" ({people:,.0f} people)" if people != rows else ""
    share = model.training["positives"] / people
    print(
        f"{counted(rows, 'row')}{heads} in {counted(bags, 'bag')}, {share:.1%} positive\n",
        file=stream,
    )
    terms = model.coefficients()
    shown = terms.loc[terms.effect.abs().nlargest(MOST_TERMS).index].sort_index()
    lines = [["column", "", "log-odds", "95% interval", "per s.d."]]
    for column, term, weight, effect, low, high in shown.itertuples(index=False):
        scaled = f"{effect:+.2f}" if term.startswith("per ") else ""
        lines.append([column, term, f"{weight:+.4g}", f"{low:+.3g} to {high:+.3g}", scaled])
    lines.append(["(average row)", "", f"{model.intercept:+.4g}", "", ""])
    print_columns(lines, "<<>>>", stream)
    if len(terms) > len(shown):
        print(
            f"... and {len(terms) - len(shown):,} smaller terms, in the model's file", file=stream
        )
    print(file=stream)
    print_notes(model.notes + notes, stream)
    print(_CHECK.format(**model.check), file=stream)
    print_written(paths, stream)
    _warn(model.warning)


def print_predictions(predictions: Predictions, notes: list[str], path: str) -> None:
    """All on stderr, so that the predictions themselves may go to /dev/stdout."""
    print_notes(predictions.notes + notes, sys.stderr)
    labels = predictions.labels
    print(
        f"Wrote {path}: {counted(len(labels), 'row')}, {labels.sum():,} predicted 1",
        file=sys.stderr,
    )
    _warn(predictions.warning)


def print_columns(lines: Sequence[Sequence[str]], sides: str, stream: TextIO) -> None:
    """Align cells to the left (<) or the right (>). Unlike Rich's tables, this cuts no text."""
    lines = [list(map(printable, line)) for line in lines]
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, sides, widths, strict=True)
        padded = (
            f"{cell:{side}{width - cell_len(cell) + len(cell)}}" for cell, side, width in cells
        )
        print("  ".join(padded).rstrip(), file=stream)


def print_notes(notes: Sequence[str], stream: TextIO) -> None:
    for note in notes:
        print(f"Note: {printable(note)}.", file=stream)


def print_written(paths: Sequence[str | None], stream: TextIO) -> None:
    if any(paths):
        print("Wrote", " and ".join(filter(None, paths)), file=stream, flush=True)


def _warn(warning: str | None) -> None:
    if warning:
        print(f"llpverify: WARNING: {warning}.", file=sys.stderr)
