"""A fitted model and its predictions, in the terminal."""

import sys
from typing import TextIO

from rich.cells import cell_len

from llpverify.tabular import Model, Predictions
from llpverify.tabular.text import counted

MOST_TERMS = 60
_CHECK = (
    "Held-out check on {held_out_bags:,} bags: a gain over chance of {gain:.3g} nats a bag "
    "(standard error {gain_error:.2g}).\n{message}"
)


def print_model(model: Model, path: str) -> None:
    """The coefficients, what was done with the columns, and the verdict last."""
    rows, bags, positives = (model.training[key] for key in ("rows", "bags", "positives"))
    _say(f"{counted(rows, 'row')} in {counted(bags, 'bag')}, {positives / rows:.1%} positive\n")
    terms = model.coefficients()
    shown = terms.loc[terms.effect.abs().nlargest(MOST_TERMS).index].sort_index()
    lines = [("column", "", "log-odds", "per s.d.")]
    for column, term, weight, effect in shown.itertuples(index=False):
        scaled = f"{effect:+.2f}" if term.startswith("per ") else ""
        lines.append((_printable(column), _printable(term), f"{weight:+.4g}", scaled))
    lines.append(("(average row)", "", f"{model.intercept:+.4g}", ""))
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        a, b, c, d = (" " * (n - cell_len(cell)) for n, cell in zip(widths, line, strict=True))
        _say(f"{line[0]}{a}  {line[1]}{b}  {c}{line[2]}  {d}{line[3]}".rstrip())
    if len(terms) > len(shown):
        _say(f"... and {len(terms) - len(shown):,} smaller terms, in the model's file")
    _say("")
    for note in model.notes:
        _say(f"Note: {_printable(note)}.")
    _say(_CHECK.format(**model.check))
    _say(f"Wrote {path}")
    _warn(model.warning)


def print_predictions(predictions: Predictions, notes: list[str], path: str) -> None:
    """All on stderr, so that the predictions themselves may go to /dev/stdout."""
    for note in predictions.notes + notes:
        _say(f"Note: {_printable(note)}.", sys.stderr)
    labels = predictions.labels
    _say(f"Wrote {path}: {counted(len(labels), 'row')}, {labels.sum():,} predicted 1", sys.stderr)
    _warn(predictions.warning)


def _warn(warning: str | None) -> None:
    if warning:
        _say(f"llpverify: WARNING: {warning}.", sys.stderr)


def _printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
