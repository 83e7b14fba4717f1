"""A table of text, and how it looks in the terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from llpverify.reports.text import printable


class Sheet(NamedTuple):
    """The first ``left`` columns are words, and the others numbers. Every entry is plain text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1

    def frame(self, escape: Callable[[str], str]) -> pd.DataFrame:
        rows = [list(map(escape, row)) for row in self.rows]
        return pd.DataFrame(rows, columns=list(map(escape, self.header)))

    def sides(self) -> list[Literal["left", "right"]]:
        return ["left" if index < self.left else "right" for index in range(len(self.header))]


def show(sheets: Iterable[Sheet], closing: str) -> None:
    """A terminal wraps cells to fit, while a log gets whole lines."""
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    for sheet in sheets:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
        for name, side in zip(sheet.header, sheet.sides(), strict=True):
            table.add_column(Text(_one_line(name)), justify=side, overflow="fold")
        for row in sheet.rows:
            table.add_row(*(Text(_one_line(entry)) for entry in row))
        console.print(Text(_one_line(sheet.title), style="bold"), table, "")
    console.out(*map(printable, closing.split("\n")), sep="\n")


def markdown(title: str, notes: str, sheets: Iterable[Sheet]) -> str:
    """A whole page. ``title`` and ``notes`` are Markdown already."""
    parts = [f"# {title}", notes]
    for sheet in sheets:
        frame, sides = sheet.frame(_for_markdown), sheet.sides() if sheet.rows else None
        table = frame.to_markdown(index=False, colalign=sides, disable_numparse=True)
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
        longest = [max(map(len, column)) for column in zip(sheet.header, *sheet.rows, strict=True)]
        table = (
            sheet.frame(_for_latex)
            .style.hide()
            .to_latex(
                environment="longtable",
                hrules=True,
                column_format="".join(map(_latex_column, longest, sheet.sides(), strict=True)),
            )
        )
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
