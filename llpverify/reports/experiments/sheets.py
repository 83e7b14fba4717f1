"""A table of text, and how it looks in the terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


class Sheet(NamedTuple):
    """The first ``left`` columns are words, and the others numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1


def show(sheets: Iterable[Sheet], closing: str) -> None:
    """A terminal wraps cells to fit, while a log gets whole lines."""
    console = Console(highlight=False, markup=False)
    if not console.is_terminal:
        console.width = 200
    for sheet in sheets:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
        for index, name in enumerate(sheet.header):
            table.add_column(
                Text(name), justify="left" if index < sheet.left else "right", overflow="fold"
            )
        for row in sheet.rows:
            table.add_row(*map(Text, row))
        console.print(Text(sheet.title, style="bold"), table, "")
    console.out(closing)


def markdown(title: str, notes: str, sheets: Iterable[Sheet]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))

    parts = [f"# {title}", notes]
    for sheet in sheets:
        rule = ["---" if index < sheet.left else "--:" for index in range(len(sheet.header))]
        lines = [line(map(plain, row)) for row in [sheet.header, rule, *sheet.rows]]
        parts += [f"## {plain(sheet.title)}", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


_LATEX = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "–": "--",
}


def latex(notes: str, sheets: Iterable[Sheet]) -> str:
    """A whole document on B4 paper. A ``longtable`` from it needs array and booktabs."""

    def plain(text: str) -> str:
        return "".join(_LATEX.get(c, c if c.isascii() else "?") for c in " ".join(text.split()))

    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(plain, cells)) + r" \\"

    lines = [
        r"\documentclass{article}",
        r"\usepackage[paperwidth=364mm,paperheight=257mm,margin=15mm]{geometry}",
        r"\usepackage{array,booktabs,longtable}",
        r"\setlength{\LTleft}{0pt}\setlength{\parindent}{0pt}\setlength{\tabcolsep}{3pt}",
        r"\begin{document}",
        plain(notes),
    ]
    for sheet in sheets:
        longest = [max(map(len, column)) for column in zip(sheet.header, *sheet.rows, strict=True)]
        columns = "".join(_column(size, index < sheet.left) for index, size in enumerate(longest))
        lines += [
            rf"\subsection*{{{plain(sheet.title)}}}",
            rf"{{\footnotesize\begin{{longtable}}{{{columns}}}",
            rf"\toprule {line(sheet.header)} \midrule\endhead",
            *map(line, sheet.rows),
            r"\bottomrule\end{longtable}}",
        ]
    return "\n".join([*lines, r"\end{document}", ""])


def _column(characters: int, left: bool) -> str:
    """Stated widths let one pass of LaTeX align a table that runs over several pages."""
    width = f"{{{min(0.43 * characters + 1.2, 30):.1f}em}}"
    return r">{\raggedright\arraybackslash}p" + width if left else "w{r}" + width
