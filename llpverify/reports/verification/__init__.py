"""A verification run as terminal output, JSON, JUnit XML or one HTML page."""

from importlib import import_module

from llpverify.engine.results import Run
from llpverify.errors import InputError


def render(run: Run, kind: str) -> str:
    """Lay out a run as a report. Each kind loads only the libraries that it needs.

    Parameters
    ----------
    run : Run
        What ``verify`` returned.
    kind : {"json", "junit", "html"}

    Returns
    -------
    str
        The text that ``llpverify verify`` would write.

    Examples
    --------
    >>> import json
    >>> from llpverify.verification import verify
    >>> json.loads(render(verify(["eta"]), "json"))["passed"]
    True
    """
    if kind not in ("json", "junit", "html"):
        raise InputError(f"kind must be json, junit or html, got {kind!r}")
    return str(import_module(f"{__name__}.as_{kind}").render(run))
