"""The one writer of JUnit XML."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from llpverify.reports.text import printable

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class Case(NamedTuple):
    """One test. ``message`` and ``details`` say why it did not pass; ``output`` is always shown."""

    name: str
    outcome: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    details: str = ""
    output: str = ""
    seconds: float = 0.0


def junit(
    suite: str,
    cases: Sequence[Case],
    properties: Mapping[str, object] | None = None,
    seconds: float = 0.0,
) -> str:
    """A whole document. Characters that XML cannot hold are escaped."""
    counts = {name: str(sum(c.outcome == tag for c in cases)) for name, tag in _COUNTS.items()}
    root = Element("testsuites")
    tests = _add(root, "testsuite", name=suite, tests=len(cases), **counts, time=f"{seconds:.3f}")
    listed = _add(tests, "properties")
    for name, value in (properties or {}).items():
        _add(listed, "property", name=name, value=value)
    for case in cases:
        test = _add(tests, "testcase", classname=suite, name=case.name, time=f"{case.seconds:.3f}")
        if case.outcome != "passed":
            _add(test, case.outcome, case.details, message=case.message)
        if case.output:
            _add(test, "system-out", case.output)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    child = SubElement(parent, tag, {name: _lines(value) for name, value in attributes.items()})
    child.text = _lines(text)
    return child


def _lines(value: object) -> str:
    return "\n".join(map(printable, str(value).split("\n")))
