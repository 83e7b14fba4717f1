"""Tables as LaTeX that pastes into a paper: floats that fit the page, and need no package."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from textwrap import wrap

from rich.text import Text

from llpverify.reports.sheets import Sheet, one_line

ARTICLE = 345
"""The width of the text, in points, in the class ``article``."""

_MOST_LINES, _MOST_FLOATS, _PADDING = 48, 20, 2

_POINTS = dict.fromkeys(" .,:-fijlrt()[]", 2.7) | dict.fromkeys("mw±%&", 6.5) | {"M": 7.2, "W": 8.2}

_SIGNS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: f"{{{sign}}}" for sign in "[*"},
    **{sign: rf"\{sign}{{}}" for sign in "^~"},
    **{c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδεζηθικμνξπρστυφχψω"},
    "λ": r"$\lambda$",
    "∝": r"$\propto$",
    "±": r"$\pm$",
    "\\": r"\textbackslash{}",
}
_KNOWN = re.compile(r"[ -~†–À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĚěŁłŃńŐőŘřŚśŞşŠšŽž]")
"""What pdfLaTeX can set in its default fonts."""


def fragment(sheets: Iterable[Sheet], width: int = ARTICLE) -> str:
    """A ``table`` for each sheet, or several if it is large. The rules are booktabs' if loaded."""
    parts = [
        "".join(rf"\providecommand{{\{r}rule}}{{\hline}}" for r in ("top", "mid", "bottom")),
    ]
    for count, table in enumerate((each for s in sheets for each in _floats(s, width)), 1):
        parts.append(table + "\n\\clearpage" * (count % _MOST_FLOATS == 0))
    return "\n\n".join(parts) + "\n"


def document(notes: str, sheets: Iterable[Sheet]) -> str:
    """The same on pages of their own, for tables that are too wide for a paper."""
    return (
        "\\documentclass{article}\n\\usepackage[a4paper,landscape,margin=15mm]{geometry}\n"
        f"\\usepackage{{booktabs}}\n\\begin{{document}}\n{escape(notes)}\n\n"
        f"{fragment(sheets, 750)}\\end{{document}}\n"
    )


def escape(text: str) -> str:
    """Text stays text. A character that LaTeX could not set becomes a question mark."""
    return "".join(_SIGNS.get(c, c if _KNOWN.match(c) else "?") for c in one_line(text))


def _floats(sheet: Sheet, width: int) -> Iterator[str]:
    """Each part of a wide sheet repeats its key columns, and each of a long one its header."""
    sides, rows = sheet.sides(), [sheet.header, *sheet.rows]
    limits = [width // 17 if side == "left" else 99 for side in sides]
    lines = [
        [
            wrap(one_line(str(entry)).replace(" ± ", "±"), limit) or [""]
            for entry, limit in zip(row, limits, strict=True)
        ]
        for row in sheet.rows
    ]
    words = (one_line(name).split() for name in sheet.header)
    lines.insert(0, [[part for w in name for part in wrap(w, 14)] or [""] for name in words])
    widths = [max(_points(line) for cell in c for line in cell) for c in zip(*lines, strict=True)]
    heights, keys = [max(map(len, row)) for row in lines], sheet.keys
    caption = title = escape(re.sub(r"(\S{20})(?=\S)", r"\1 ", sheet.title))  # Long words break.
    for columns in _runs(widths, keys, width + 2 * _PADDING):
        for chosen in _runs(heights, 1, _MOST_LINES):
            header, *body = (
                " & ".join(_cell(rows[r][c], lines[r][c], sides[c], r == 0) for c in columns)
                + r" \\"
                for r in chosen
            )
            yield "\n".join(
                [
                    r"\begin{table}[htbp]",
                    rf"\centering\caption{{{caption}}}\smallskip",
                    rf"\scriptsize\setlength{{\tabcolsep}}{{{_PADDING}pt}}",
                    rf"\begin{{tabular}}{{@{{}}{''.join(sides[c][0] for c in columns)}@{{}}}}",
                    *[r"\toprule", header, r"\midrule", *body, r"\bottomrule"],
                    r"\end{tabular}",
                    r"\end{table}",
                ]
            )
            caption = title.partition(": ")[0] + ", continued"


def _runs(sizes: list[float] | list[int], repeated: int, room: float) -> list[list[int]]:
    """Deal indices into runs that fit the room. Every run starts with the ``repeated`` ones."""
    runs = [[*range(repeated)]]
    for index in range(repeated, len(sizes)):
        if len(runs[-1]) > repeated and sum(sizes[i] for i in [*runs[-1], index]) > room:
            runs.append([*range(repeated)])
        runs[-1].append(index)
    return runs


def _points(text: str) -> float:
    """About the room that a column with this text takes, in type of 7 points."""
    return sum(_POINTS.get(c, 6.2 if c.isupper() else 4.2) for c in text) + 2 * _PADDING


def _cell(entry: str | Text, lines: list[str], side: str, is_header: bool) -> str:
    first, *rest = map(escape, lines)
    if rest:
        start = rf"\begin{{tabular}}[{'b' if is_header else 't'}]{{@{{}}{side[0]}@{{}}}}"
        return start + r"\\".join([first, *rest]) + r"\end{tabular}"
    first = re.sub(r"^-(?=\d)", "$-$", first)
    if isinstance(entry, Text) and entry.style == "bold":
        mean, sign, interval = first.partition(_SIGNS["±"])
        return rf"\textbf{{{mean}}}{sign}{interval}"
    return first
