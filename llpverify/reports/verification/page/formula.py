"""LaTeX as MathML, which browsers typeset by themselves."""

import re
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

RELATIONS = set("=≤≥<>⇒⟺")
DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
SYMBOLS = {"~": ("mo", "∼"), "*": ("mo", "∗"), "∞": ("mi", "∞")} | {s: ("mo", s) for s in ":⟺"}
"""The converter gives these the wrong tag or glyph."""

SPACES = dict.fromkeys(["|", "‖", "/", "Pr"], "0") | dict.fromkeys(["max", "min", "sup"], "0.12em")
"""What follows these operators. Browsers would space them like a plus sign."""


def typeset(latex: str) -> Markup:
    """Browsers never break a formula, so each clause is a run of pieces that can wrap."""
    try:
        (row,) = convert_to_element(
            re.sub(r"\\arg\b", r"\\mathrm{arg}\\,", latex)
        )  # It lacks \arg.
    except Exception:  # A slip in a user's LaTeX must not cost the report. Its errors have no base.
        return Markup("<code>{}</code>").format(latex)
    for element in row.iter():
        _mend(element)
    clauses = ("".join(tostring(piece, "unicode") for piece in c) for c in _clauses(row))
    return Markup("".join(f"<span>{clause}</span>" for clause in clauses))


def _mend(element: Element) -> None:
    """Set a symbol as TeX would. Its text comes with entities, but with "<" left as it is."""
    text = unescape(element.text or "")
    element.tag, element.text = SYMBOLS.get(text, (element.tag, text))
    if element.tag == "mo" and text in SPACES:
        element.attrib |= {"lspace": "0", "rspace": SPACES[text]}
    elif element.tag == "mi" and len(text) > 1:  # log, exp, tan
        element.set("class", "function")
    elif element.tag == "mi" and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")


def _clauses(row: Element) -> list[list[Element]]:
    r"""A clause ends at a \quad, and a piece after a relation outside brackets."""
    clauses, depth = [[_piece()]], 0
    for element in row:
        if element.tag == "mspace" and element.get("width") in ("1em", "2em"):
            clauses.append([_piece()])
            continue
        clauses[-1][-1].append(element)
        if element.tag != "mrow":  # A closing bracket may be the base of a power.
            depth += DEPTH.get((element[0] if len(element) else element).text or "", 0)
        if element.text in RELATIONS and not depth:
            element.set("form", "infix")
            clauses[-1].append(_piece())
    return clauses


def _piece() -> Element:
    return Element("math", displaystyle="true")
