"""A run as JUnit XML: one test case a claim, which fails on an unexpected verdict."""

from llpverify.engine.results import Result, Run
from llpverify.reports.junit import Case, junit
from llpverify.reports.verification import words


def render(run: Run) -> str:
    cases = [_case(result)._replace(seconds=result.seconds) for result in run.results]
    return junit("llpverify", cases, run.settings.options | run.versions, run.seconds)


def _case(result: Result) -> Case:
    """A claim that was not finished is an error, so that a cut-off run never looks green."""
    about = f"{result.statement}, {words.form(result)}"
    summary, details = f"{about}: {words.verdict(result)}", "\n".join(words.explanation(result))
    if not result.finished:
        return Case(result.id, "error", summary, details)
    if result.verdict == "skipped":
        return Case(result.id, "skipped", details)
    tried = f"tried {words.tried([result])}" if result.tried else ""
    lines = [summary, words.strength(result), tried, *words.headlines(result)]
    if result.as_expected:
        return Case(result.id, output="\n".join(filter(None, [*lines, details])))
    message = f"{about}: expected {result.expected}, got {result.verdict}"
    message += f"; {words.verdict(result)}" if result.only_at else ""
    return Case(result.id, "failure", message, details, "\n".join(filter(None, lines)))
