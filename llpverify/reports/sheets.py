"""The one table of text, and how it looks in the terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Callable, Iterable, Sequence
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

    def sides(self) -> list[Literal["left", "right"]]:
        columns = max(map(len, [self.header, *self.rows]))
        return ["left" if side == "<" else "right" for side in self.align.ljust(columns)[:columns]]

    def escaped(self, escape: Callable[[str], str]) -> list[list[str]]:
        """The header, and then the rows."""
        return [[escape(str(entry)) for entry in row] for row in [self.header, *self.rows]]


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
        name = _one_line(sheet.header[index]) if sheet.header else ""
        table.add_column(Text(name), justify=side, overflow="fold")
    for row in sheet.rows:
        table.add_row(*(e if isinstance(e, Text) else Text(printable(e)) for e in row))
    if sheet.title:
        out.print(_one_line(sheet.title), style="bold", soft_wrap=True)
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
        header, *rows = sheet.escaped(_for_markdown)
        sides = sheet.sides() if rows else None
        table = tabulate(rows, header, "pipe", colalign=sides, disable_numparse=True)
        parts += [f"## {_for_markdown(sheet.title)}", table]
    return "\n\n".join(parts) + "\n"


def latex(notes: str, sheets: Iterable[Sheet]) -> str:
    """A whole document on B4 paper. A ``longtable`` from it needs array and booktabs."""
    lines = [
        r"\documentclass{article}",
        r"\usepackage[paperwidth=364mm,paperheight=257mm,margin=15mm]{geometry}",
        r"\usepackage{array,booktabs,longtable}",
        r"\setlength{\LTleft}{0pt}\setlength{\parindent}{0pt}\setlength{\tabcolsep}{3pt}",
        r"\begin{document}",
        _for_latex(notes),
    ]
    for sheet in sheets:
        longest = [max(map(len, column)) for column in zip(*sheet.escaped(str), strict=True)]
        header, *rows = (" & ".join(row) + r" \\" for row in sheet.escaped(_for_latex))
        columns = "".join(map(_latex_column, longest, sheet.sides(), strict=True))
        top = [rf"\begin{{longtable}}{{{columns}}}", r"\toprule", header, r"\midrule\endhead"]
        table = "\n".join([*top, *rows, r"\bottomrule", r"\end{longtable}"])
        lines += [rf"\subsection*{{{_for_latex(sheet.title)}}}", rf"{{\footnotesize{table}}}"]
    return "\n".join([*lines, r"\end{document}", ""])


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _for_markdown(text: str) -> str:
    """pandas' Markdown writer escapes nothing, not even a bar."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", _one_line(text))


_LATEX = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: f"{{{sign}}}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "–": "--",
}


def _for_latex(text: str) -> str:
    """pandas' own escaping leaves <, >, |, a [ that starts a row, and all that is not ASCII."""
    return "".join(_LATEX.get(c, c if c.isascii() else "?") for c in _one_line(text))


def _latex_column(characters: int, side: str) -> str:
    """Stated widths let one pass of LaTeX align a table that runs over several pages."""
    width = f"{{{min(0.43 * characters + 1.2, 30):.1f}em}}"
    return r">{\raggedright\arraybackslash}p" + width if side == "left" else "w{r}" + width
