"""A run as one HTML page that needs no script, no font and no network."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from llpverify.engine.catalogue import OWN_QUESTION
from llpverify.engine.results import Run
from llpverify.engine.settings import FALSE_ALARMS
from llpverify.engine.suite import CONSEQUENCES
from llpverify.reports.text import printable
from llpverify.reports.verification import words
from llpverify.reports.verification.overview import GRAVE
from llpverify.reports.verification.page import outline, plot
from llpverify.reports.verification.page.formula import typeset


def render(run: Run) -> str:
    templates = Environment(
        loader=PackageLoader(outline.__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    templates.filters |= {"prose": _prose, "typeset": typeset, "markdown": _markdown}
    templates.globals |= {"words": words, "plotter": plot.Plotter(), "ERRORS": plot.ERRORS}
    templates.globals |= {"curves": plot.curves}
    templates.globals |= {"kind": outline.kind, "pairs": outline.pairs}
    templates.globals |= {"CONSEQUENCES": CONSEQUENCES, "GRAVE": GRAVE}
    page = templates.get_template("page.html")
    own = [topic.title for topic in run.topics if topic.question == OWN_QUESTION]
    heading = own[0] if own and len(own) == len(run.topics) else run.settings.suite.title
    return page.render(
        run=run, heading=heading, outline=outline.Outline(run), false_alarms=FALSE_ALARMS
    )


def _printable(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value


def _prose(text: str) -> Markup:
    """A paragraph of a docstring, with `code` set as code and the B of Σ_B as a subscript."""
    line = str(escape(printable(" ".join(text.split()))))
    return Markup(re.sub(r"(`+)(.+?)\1|(?<=\b\w)_([A-Za-z0-9ℓ]{1,3})(?![A-Za-z_])", _tag, line))


def _markdown(text: str) -> Markup:
    """A derivation. Its HTML is escaped."""
    return Markup(MarkdownIt("js-default").render(text))


def _tag(found: re.Match[str]) -> str:
    return f"<code>{found[2]}</code>" if found[2] else f"<sub>{found[3]}</sub>"
