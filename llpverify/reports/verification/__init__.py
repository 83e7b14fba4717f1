"""A verification run as terminal output, JSON, JUnit XML or one HTML page."""

from importlib import import_module

from llpverify.engine.results import Run
from llpverify.errors import InputError


def render(run: Run, kind: str) -> str:
    """The "json", "junit" or "html" report of a run. Each loads only the libraries it needs."""
    if kind not in ("json", "junit", "html"):
        raise InputError(f"kind must be json, junit or html, got {kind!r}")
    return str(import_module(f"{__name__}.as_{kind}").render(run))
