"""A run as JUnit XML: one test case a claim, which fails on an unexpected verdict."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from llpverify.engine.results import Result, Run
from llpverify.reports.text import printable
from llpverify.reports.verification import words


def render(run: Run) -> str:
    cases = [_case(result) for result in run.results]
    counts = {
        name: str(sum(case.find(tag) is not None for case in cases))
        for name, tag in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items()
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="llpverify", tests=str(len(cases)))
    suite.attrib |= counts | {"time": f"{run.seconds:.3f}"}
    properties = SubElement(suite, "properties")
    for name, value in (run.settings.options | run.versions).items():
        SubElement(properties, "property", name=name, value=printable(str(value)))
    suite.extend(cases)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _case(result: Result) -> Element:
    """A claim that was not finished is an error, so that a cut-off run never looks green."""
    name, seconds = printable(result.id), f"{result.seconds:.3f}"
    case = Element("testcase", classname="llpverify", name=name, time=seconds)
    about = printable(f"{result.statement}, {words.form(result)}")
    details = "\n".join(words.explanation(result))
    if not result.finished:
        SubElement(case, "error", message=f"{about}: {words.verdict(result)}").text = details
    elif result.verdict == "skipped":
        SubElement(case, "skipped", message=details)
        if result.figures:
            lines = list(map(printable, words.headlines(result)))
            SubElement(case, "system-out").text = "\n".join(lines)
    else:
        if not result.as_expected:
            message = f"{about}: expected {result.expected}, got {result.verdict}"
            message += f"; {words.verdict(result)}" if result.only_at else ""
            SubElement(case, "failure", message=message).text = details
        lines = [f"{about}: {words.verdict(result)}", words.strength(result)]
        lines += [f"tried {words.tried([result])}"] if result.tried else []
        lines += words.headlines(result)
        lines += words.explanation(result) if result.as_expected else []
        SubElement(case, "system-out").text = "\n".join(map(printable, filter(None, lines)))
    return case
