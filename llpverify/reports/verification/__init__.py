"""A verification run as terminal output, JSON, JUnit XML or one HTML page."""

from importlib import import_module

from llpverify.verification.results import Run


def render(run: Run, kind: str) -> str:
    """The text of a "json", "junit" or "html" report. Each loads only the libraries it needs."""
    return str(import_module(f"{__name__}.as_{kind}").render(run))
