"""The one table of text, and how it looks in the terminal and in Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text
from tabulate import tabulate

from llpverify.reports.text import printable


class Sheet(NamedTuple):
    """A table. An entry is plain text, or Rich's ``Text`` for colour. Any part may be empty."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    align: str = "<"
    """< (left) or > (right) for each of the first columns. The others go to the right."""
    keys: int = 1
    """The first columns that name a row. LaTeX repeats them when it splits a wide table."""

    def sides(self) -> list[Literal["left", "right"]]:
        columns = max(map(len, [self.header, *self.rows]))
        return ["left" if side == "<" else "right" for side in self.align.ljust(columns)[:columns]]


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means a verdict."""
        raise BrokenPipeError


def console(file: TextIO | None = None, *, stderr: bool = False) -> Console:
    """A console that prints text as it is, by default to standard output."""
    out = _Console(file=file, stderr=stderr, markup=False, highlight=False, emoji=False)
    if not out.is_terminal:
        out.width = 120
    return out


def print_table(sheet: Sheet, out: Console, *, indent: int = 0, wrap: bool = False) -> None:
    """No text is cut. A terminal wraps entries to fit; a log gets whole lines unless ``wrap``."""
    table = Table(box=None, pad_edge=False, show_header=bool(sheet.header), header_style="dim")
    for index, side in enumerate(sheet.sides()):
        name = one_line(sheet.header[index]) if sheet.header else ""
        table.add_column(Text(name), justify=side, overflow="fold")
    for row in sheet.rows:
        table.add_row(*(e if isinstance(e, Text) else Text(printable(e)) for e in row))
    if sheet.title:
        out.print(one_line(sheet.title), style="bold", soft_wrap=True)
    room = out.options.update_width(out.width - indent if wrap or out.is_terminal else 10**6)
    for line in out.render_lines(table, room, pad=False):
        text = Text.assemble(" " * indent, *((part.text, part.style or "") for part in line))
        text.rstrip()
        out.print(text, soft_wrap=True)


def show(sheets: Iterable[Sheet], closing: str) -> None:
    out = console()
    for sheet in sheets:
        print_table(sheet, out)
        out.print()
    out.out(*map(printable, closing.split("\n")), sep="\n")


def markdown(title: str, notes: str, sheets: Iterable[Sheet]) -> str:
    """A whole page. ``title`` and ``notes`` are Markdown already."""
    parts = [f"# {title}", notes]
    for sheet in sheets:
        header, *rows = ([*map(_for_markdown, row)] for row in [sheet.header, *sheet.rows])
        sides = sheet.sides() if rows else None
        table = tabulate(rows, header, "pipe", colalign=sides, disable_numparse=True)
        parts += [f"## {_for_markdown(sheet.title)}", table]
    return "\n\n".join(parts) + "\n"


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _for_markdown(entry: str | Text) -> str:
    """The writer escapes nothing, not even a bar."""
    text = re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", one_line(str(entry)))
    return f"**{text}**" if isinstance(entry, Text) and entry.style == "bold" else text
