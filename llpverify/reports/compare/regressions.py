"""The tests against a saved comparison, as tables and as JUnit XML."""

from collections.abc import Sequence

from llpverify.experiments.compare import RegressionTest, Scoreboard
from llpverify.experiments.compare.regressions import LOSSES, repeats_to_decide
from llpverify.reports.junit import Case, junit
from llpverify.reports.sheets import Sheet

MOST_FINDINGS = 6
"""For each learner, in the table. The XML has all."""

SUITE = "llpverify.compare"
UNFINISHED = junit(SUITE, [Case("compare", "error", "The run did not finish. See its log.")])


def regression_sheets(tests: Sequence[RegressionTest]) -> list[Sheet]:
    columns = [*LOSSES, "time"]
    rows = [[t.learner, t.verdict, *(str(t.changes.get(c, "")) for c in columns)] for t in tests]
    findings = [[t.learner, *finding] for t in tests for finding in t.findings[:MOST_FINDINGS]]
    title = "Against the baseline: changes with their 95% intervals"
    sheets = [Sheet(title, ["learner", "verdict", *columns], rows, "<<")] * bool(tests)
    return sheets + [Sheet("What does not pass", [], findings, "<<<")] * bool(findings)


def scope(
    baseline: Scoreboard, tests: Sequence[RegressionTest], margin: float, time_margin: float
) -> str:
    """What a pass means, and what it leaves out."""
    time = f"of {100 * time_margin:g}% in time"
    if "yardstick" not in baseline.scores:
        time = "shows no tenfold time. To judge time closely, save the baseline again"
    lines = [f"A pass rules out a rise of {100 * margin:g}% in each loss, and {time}."]
    if left := sorted({*baseline.scores.learner} - {test.learner for test in tests}):
        lines.append(f"In the baseline, but not run: {', '.join(left)}.")
    return "\n".join(lines)


def as_a_baseline(found: Scoreboard, margin: float) -> str:
    """Whether the comparison has the repeats for a later run to decide."""
    lines, repeats = [], found.settings["repeats"]
    for name, scores in found.scores.groupby("learner", sort=False):
        if needed := repeats_to_decide(scores, margin):
            answer = "enough" if needed <= repeats else f"too few. Save it with --repeats {needed}"
            lines.append(f"As a baseline for {name}, {repeats} repeats are {answer}.")
            if scores.log_loss_again.fillna(scores.log_loss).equals(scores.log_loss):
                lines[-1] += (
                    " It ignores its seed, so a change that moves its scores may need more."
                )
    unknown = "To see if this can be a baseline, name a learner that completes two trials or more."
    return "\n".join(lines) or unknown


def as_junit(tests: Sequence[RegressionTest]) -> str:
    """One test case a learner, which fails unless it is shown to be no worse."""
    cases = []
    for test in tests:
        output = "\n".join(f"{what}: {change}" for what, change in test.changes.items())
        lines = [": ".join(finding) for finding in test.findings]
        failure = lines and Case(test.learner, "failure", lines[0], "\n".join(lines), output)
        cases.append(failure or Case(test.learner, output=output))
    return junit(SUITE, cases)
