"""The results of a run, arranged for a reader who has the paper open."""

from collections import Counter, defaultdict

from llpverify.engine.catalogue import place
from llpverify.engine.results import Result, Run
from llpverify.reports.verification import words
from llpverify.reports.verification.overview import Overview


class Outline(Overview):
    """The overview, and the page's sections. ``set_aside`` has the claims that are not shown."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        ids = {result.id for result in self.shown}
        self.set_aside = [result for result in run.results if result.id not in ids]
        self.topics = {
            topic: shown
            for topic, results in run.topics.items()
            if (shown := [result for result in results if result.id in ids])
        }
        self.tally = Counter(
            words.standing(run, r) if kind(r) in ("holds", "refuted") else kind(r)
            for r in run.results
        )
        self.plotted = [r for r in self.theorems if any(f.parameters for f in r.figures)]
        self.index = by_statement(self.shown)


def kind(result: Result) -> str:
    """What chooses a result's colour and sign."""
    if not result.finished:
        return "skipped"
    return result.verdict if result.as_expected else "unexpected"


def by_statement(results: list[Result]) -> dict[str, list[Result]]:
    """The claims about each statement, in the order of the paper."""
    index = defaultdict(list)
    for result in results:
        for statement in result.statement.split(", "):
            index[statement].append(result)
    return {statement: index[statement] for statement in sorted(index, key=place)}


def pairs(results: list[Result]) -> list[list[Result]]:
    """The claims of one erratum in rows: what the paper says, and then its corrections.

    Ids pair as X-printed and X-corrected, and one X-corrected also serves X-part-printed.
    """
    corrections = [result for result in results if result.id.endswith("-corrected")]
    return [
        [
            printed,
            *(r for r in corrections if printed.id.startswith(r.id.removesuffix("corrected"))),
        ]
        for printed in results
        if printed.expected != "holds" or printed.id.endswith("-printed")
    ]
