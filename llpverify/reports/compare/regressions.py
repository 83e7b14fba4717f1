"""The tests against a saved comparison, as a table and as JUnit XML."""

from collections.abc import Sequence
from math import isinf, isnan
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from llpverify.experiments.compare import RegressionTest
from llpverify.reports.sheets import Sheet
from llpverify.reports.text import printable

MOST_FINDINGS = 5
"""For each learner, in the table. The XML has all."""

_NEW = "the baseline has fewer than two of its trials"


def verdict(test: RegressionTest) -> str:
    return "worse" if test.findings else "not judged" if test.pairs < 2 else "no worse"


def regression_sheets(tests: Sequence[RegressionTest]) -> list[Sheet]:
    header = ["learner", "verdict", "data sets", "change in error", "would catch"]
    rows = [
        [t.learner, verdict(t), str(t.pairs), _percent(t.change), _percent(t.detectable)]
        for t in tests
    ]
    findings = [[t.learner, text] for t in tests for text in t.findings[:MOST_FINDINGS]]
    sheets = [Sheet("Against the baseline", header, rows, "<<")]
    return sheets + [Sheet("What got worse", ["learner", "finding"], findings, "<<")] * bool(
        findings
    )


def junit(tests: Sequence[RegressionTest]) -> str:
    """One test case a learner."""
    verdicts, root = list(map(verdict, tests)), Element("testsuites")
    counts = {"failures": verdicts.count("worse"), "skipped": verdicts.count("not judged")}
    totals = {name: str(n) for name, n in {"tests": len(tests), "errors": 0, **counts}.items()}
    suite = SubElement(root, "testsuite", totals, name="llpverify.compare")
    for test in tests:
        name, findings = printable(test.learner), list(map(printable, test.findings))
        case = SubElement(suite, "testcase", classname="llpverify.compare", name=name)
        if findings:
            SubElement(case, "failure", message=findings[0]).text = "\n".join(findings)
        elif test.pairs < 2:
            SubElement(case, "skipped", message=_NEW)
        else:
            SubElement(case, "system-out").text = (
                f"The error changed by {_percent(test.change)} on {test.pairs} data sets, "
                f"where {_percent(test.detectable)} would be caught."
            )
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _percent(share: float) -> str:
    return "" if isnan(share) else "no rise" if isinf(share) else f"{share:+z.1%}"
