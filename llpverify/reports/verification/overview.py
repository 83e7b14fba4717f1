"""What a reader wants first from a run. The terminal and the HTML page both open with it."""

from collections import defaultdict
from typing import NamedTuple

from llpverify.engine.results import Figure, Result, Run
from llpverify.engine.suite import CONSEQUENCES, Consequence, Erratum
from llpverify.reports.verification import words

GRAVE: tuple[Consequence, ...] = ("false", "factor")
"""The consequences that change a result of the paper."""


class FunctionVerdict(NamedTuple):
    """What the claims say about one of a user's functions. ``kind`` chooses its colour."""

    name: str
    kind: str
    verdict: str
    tried: str
    figures: list[str]


class Overview:
    """A run's results, sorted for a first look.

    ``shown`` leaves out the claims that have nothing to say about a user's implementation.
    ``unexpected`` has the plain failures before those that need an extreme case.
    """

    def __init__(self, run: Run) -> None:
        self.run, theirs = run, set(run.functions)
        self.headline = run.settings.suite.headline
        self.shown = [r for r in run.results if not theirs or theirs & {*r.uses}]
        self.unfinished = [r for r in self.shown if not r.finished]
        done = [r for r in self.shown if r.finished]
        unexpected = [r for r in done if not r.as_expected]
        self.unexpected = sorted(unexpected, key=lambda r: (bool(r.only_at), not r.counterexample))
        self.holding = [r for r in done if r.verdict == "holds"]
        self.theorems = [] if theirs else [r for r in self.shown if r.id in self.headline.claims]
        self.functions = [self._function(name) for name in run.functions]

    @property
    def questions(self) -> dict[str, list[Result]]:
        found = defaultdict[str, list[Result]](list)
        for topic, results in self.run.topics.items():
            found[topic.question] += results
        return found

    @property
    def figures(self) -> dict[str, dict[str, Figure]]:
        """For each name of a figure of the main claims, its last case in each of them, by id."""
        found = defaultdict[str, dict[str, Figure]](dict)
        for result in self.theorems:
            for figure in (figure for figure in result.figures if figure.parameters):
                found[figure.name][result.id] = figure
        return found

    @property
    def cell(self) -> str:
        """The parameters that all of ``figures`` share."""
        cases = [figure.parameters for named in self.figures.values() for figure in named.values()]
        shared = {
            n: v for c in cases[:1] for n, v in c.items() if all(o.get(n) == v for o in cases)
        }
        return words.parameters(shared) if shared else ""

    @property
    def not_run(self) -> dict[str, list[Result]]:
        """The claims that were left for other settings, or left unfinished, by the reason."""
        found = defaultdict(list)
        for result in self.shown:
            if not result.finished or result.deferred:
                found[result.reason].append(result)
        return found

    @property
    def errata(self) -> dict[Consequence, dict[Erratum, list[Result]]]:
        """The faults in the paper that this run bears out, the gravest first, with their claims."""
        claims = defaultdict(list)
        for result in [] if self.run.functions else self.shown:
            claims[self.run.erratum_of(result)].append(result)
        found: dict[Consequence, dict[Erratum, list[Result]]] = {name: {} for name in CONSEQUENCES}
        for erratum in self.run.settings.suite.errata():
            ran = [r for r in claims[erratum] if r.finished and not r.deferred]
            printed = [r for r in ran if r.expected != "holds" or r.id.endswith("-printed")]
            if printed and all(result.as_expected for result in printed):
                found[erratum.consequence][erratum] = ran
        return {name: errata for name, errata in found.items() if errata}

    def _function(self, name: str) -> FunctionVerdict:
        results = [r for r in self.shown if name in r.uses and r.verdict != "skipped"]
        failed = [r for r in results if r.counterexample and name in self._suspects(r)]
        wrong = [r for r in failed if not r.only_at]
        claims = words.counted(len(results), "claim")
        if wrong:
            others = min((self._suspects(r) - {name} for r in wrong), key=len)
            kind, verdict = "unexpected", "WRONG" + "".join(f", or {f} is" for f in sorted(others))
        elif failed:
            places = ", or ".join(dict.fromkeys(r.only_at for r in failed))
            is_right = all(r.only_at or r.verdict == "holds" for r in results)
            state, only = ("right", " only") if is_right else ("undecided", "")
            kind, verdict = "extreme", f"{state} on the ordinary range; fails{only} at {places}"
        elif not results:
            kind, verdict = "skipped", "not tested by these claims"
        elif (held := sum(r.as_expected for r in results)) < len(results):
            kind, verdict = "inconclusive", f"undecided: passed {held} of {claims}"
        elif not all(r.finished for r in results):
            kind, verdict = "inconclusive", "right on the ordinary range; extremes unfinished"
        else:
            kind, verdict = "holds", f"passes {claims}"
        own = [r for r in self.shown if r.uses == (name,)]
        figures = list(dict.fromkeys(line for r in own for line in words.headlines(r)))
        tried = "" if wrong else words.tried(results, self.headline.sizes)
        return FunctionVerdict(name, kind, verdict, tried, figures)

    def _suspects(self, result: Result) -> set[str]:
        """The functions that may have caused a failure. One that fails alone takes the blame."""
        theirs = set(self.run.functions)

        def involved(failed: Result) -> set[str]:
            named = failed.counterexample.function if failed.counterexample else None
            return {named} if named in theirs else theirs & {*failed.uses}

        failures = [r for r in self.shown if r.counterexample and (result.only_at or not r.only_at)]
        alone = {name for r in failures if len(involved(r)) == 1 for name in involved(r)}
        return involved(result) & alone or involved(result)
