"""The results of a run, arranged for a reader who has the paper open."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from llpverify.verification.results import Result, Run


class Erratum(NamedTuple):
    """What the paper says, beside whichever corrections of it were run."""

    printed: Result
    corrected: list[Result]


class Outline:
    """Under ``--implementation`` the skipped claims are only named, in ``set_aside``."""

    def __init__(self, run: Run) -> None:
        theirs = run.settings.implementation
        self.set_aside = [r for r in run.results if theirs and r.verdict == "skipped"]
        self.topics = {
            topic: shown
            for topic, results in run.topics.items()
            if (shown := [r for r in results if r not in self.set_aside])
        }
        shown = [result for results in self.topics.values() for result in results]
        self.unexpected = [result for result in shown if not result.as_expected]
        self.tally = Counter(r.verdict if r.as_expected else "unexpected" for r in run.results)
        errata = _errata(shown)
        self.gaps = [e for e in errata if e.printed.erratum.startswith("P")]
        self.false_statements = [e for e in errata if e not in self.gaps]
        self.index = by_statement(shown)


def by_statement(results: list[Result]) -> dict[str, list[Result]]:
    """The claims about each statement, in the order of the paper."""
    index = defaultdict(list)
    for result in results:
        for statement in result.statement.split(", "):
            index[statement].append(result)
    return {statement: index[statement] for statement in sorted(index, key=_place)}


def _errata(results: list[Result]) -> list[Erratum]:
    printed = [r for r in results if r.erratum and r.expected != "holds"]
    return [
        Erratum(wrong, [r for r in results if _corrects(r, wrong)])
        for wrong in sorted(printed, key=lambda result: _natural(result.erratum))
    ]


def _corrects(result: Result, wrong: Result) -> bool:
    """Ids pair as X-printed and X-corrected, and one X-corrected also serves X-part-printed."""
    stem = result.id.removesuffix("corrected")
    return stem != result.id and result.erratum == wrong.erratum and wrong.id.startswith(stem)


def _place(statement: str) -> tuple[int, str]:
    """Algorithms, then sections and appendices by number, then whatever has no number."""
    number = re.search(r" (\d[\d.]*|[A-Z](\.\d+)*)$", statement)
    if number is None or statement.startswith("Algorithm"):
        return (0 if number else 2), _natural(statement)
    return 1, _natural(number[1])


def _natural(text: str) -> str:
    """A key that sorts E.9 before E.10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(4), text)
