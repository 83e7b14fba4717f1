"""A run as JUnit XML: one test case a claim, which fails on an unexpected verdict."""

from dataclasses import asdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from llpverify.reports.verification.words import explanation, printable, strength
from llpverify.verification.results import Run


def render(run: Run) -> str:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="llpverify",
        tests=str(len(run.results)),
        failures=str(sum(not result.as_expected for result in run.results)),
        errors="0",
        skipped=str(sum(result.verdict == "skipped" for result in run.results)),
        time=f"{run.seconds:.3f}",
    )
    properties = SubElement(suite, "properties")
    for name, value in (asdict(run.settings) | run.versions).items():
        SubElement(properties, "property", name=name, value=printable(str(value)))
    for result in run.results:
        case = SubElement(
            suite, "testcase", classname="llpverify", name=result.id, time=f"{result.seconds:.3f}"
        )
        details = "\n".join(explanation(result))
        if result.verdict == "skipped":
            SubElement(case, "skipped", message=details)
        elif result.as_expected:
            SubElement(case, "system-out").text = details or strength(result)
        else:
            message = f"{result.statement}: expected {result.expected}, got {result.verdict}"
            SubElement(case, "failure", message=message).text = details
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"
