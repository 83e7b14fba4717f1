"""From one claim to its verdict: the ordinary range first, and then the extremes."""

import time
from copy import deepcopy
from dataclasses import replace
from math import floor, log10
from typing import Any

from llpverify.claims.implementation import Fault
from llpverify.claims.ranges import extremes
from llpverify.engine.declaration import Case, Claim, Verdict
from llpverify.engine.evidence import counterexample
from llpverify.engine.judge import Judge, Violation
from llpverify.engine.results import Figure, Result
from llpverify.engine.search import Search
from llpverify.engine.settings import Settings
from llpverify.errors import InputError


def run_claim(
    claim: Claim, settings: Settings, replay: Case | None = None, *, after: Result | None = None
) -> Result:
    """The verdict on one claim, ours or a user's; with ``replay``, on that one case.

    ``after`` is the claim's result on the ordinary range, which is then not tried again.
    """
    # The range is a matter of code, so it leaves a claim about the mathematics alone.
    if not claim.uses or claim.expected == "refuted":
        return after or _search(Judge(claim, settings), replay)
    if settings.range == "ordinary":
        return _search(Judge(claim, settings, "ordinary"), replay)
    if not settings.implementation or replay is not None:
        return _search(Judge(claim, settings), replay)
    ordinary = after or run_claim(claim, replace(settings, range="ordinary"))
    if ordinary.verdict in ("refuted", "inconclusive"):
        return ordinary
    if ordinary.imprecise_at is not None:
        return _search(Judge(claim, settings), ordinary.imprecise_at, ordinary)
    return _search(Judge(claim, settings, "extreme"), None, ordinary)


def _search(judge: Judge, only: Case | None = None, after: Result | None = None) -> Result:
    """Try the judge's part of the range, or ``only`` one case, and add to what came before."""
    started, claim = time.perf_counter(), judge.claim
    if reason := _why_not_run(judge):
        return result_of(claim, "skipped", "skipped", reason=reason)
    if _is_only_measured(judge):
        return after or _measure(judge)
    search = Search(judge)
    if after:
        started -= after.seconds
        search.ledger.cases = after.cases
        search.ledger.evidence = {e.name: deepcopy(e) for e in after.evidence}
        judge.tried.update(after.tried)
    if only is None:
        search.run()
    else:
        search.try_case(only)
        if search.error:
            raise InputError(f"that case does not fit {claim.id}: {search.error}")
    found: dict[str, Any] = {
        "cases": search.ledger.cases,
        "evidence": tuple(search.ledger.evidence.values()),
        "seconds": time.perf_counter() - started,
        "tried": dict(judge.tried),
        "imprecise_at": judge.imprecise_at,
        "figures": after.figures if after else _figures(judge),
    }
    if search.failed:
        case, outcome = search.failed
        assert outcome.failure is not None
        if isinstance(outcome.failure, Fault) and claim.expected == "refuted":
            return result_of(claim, "refuted", "inconclusive", reason=str(outcome.failure), **found)
        if after and after.verdict == "holds":
            found["only_at"] = extremes(case) or _first_wrong_digit(outcome.failure)
        example = counterexample(claim.id, judge.settings, case, outcome.failure)
        return result_of(claim, claim.expected, "refuted", counterexample=example, **found)
    if judge.part == "ordinary" and not search.ledger.cases and not search.error:
        return result_of(claim, "skipped", "skipped", reason="Not run: its cases are all extreme.")
    nothing = "" if search.ledger.evidence else "the check compared nothing"
    reason = search.error or search.ledger.weakness or nothing
    verdict: Verdict = "inconclusive" if reason else "holds"
    return result_of(claim, claim.expected, verdict, reason=reason, **found)


def _why_not_run(judge: Judge) -> str:
    claim, settings = judge.claim, judge.settings
    if claim.check is None:
        return claim.title
    if settings.implementation and not judge.implementation.theirs.keys() & claim.uses:
        return "It exercises no function of the implementation."
    if claim.level == "full" and settings.level != "full":
        return "Not run: it needs the data of --level full."
    return ""


def _is_only_measured(judge: Judge) -> bool:
    """Our own code is always held to the pooled algorithms, and a user's only on request."""
    is_stricter = judge.claim.as_good_as == "pooled" and judge.settings.as_good_as != "pooled"
    return is_stricter and judge.settings.implementation is not None


def _measure(judge: Judge) -> Result:
    """Run each corner once for the figures that it reports, and pass no verdict."""
    started = time.perf_counter()
    for case in judge.claim.corners:
        judge.measure(case)
    reason = "Not judged: only --as-good-as pooled asks this of your code."
    found = {"tried": dict(judge.tried), "seconds": time.perf_counter() - started}
    return result_of(
        judge.claim, "skipped", "skipped", reason=reason, figures=_figures(judge), **found
    )


def _figures(judge: Judge) -> tuple[Figure, ...]:
    """For each name, the median of its figures as a figure without parameters, and then each."""
    figures = list(judge.figures.values())
    medians = []
    for name in dict.fromkeys(figure.name for figure in figures if figure.parameters):
        ranked = sorted((f for f in figures if f.name == name), key=lambda figure: figure.value)
        medians.append(replace(ranked[len(ranked) // 2], parameters={}))
    return (*medians, *figures)


def _first_wrong_digit(failure: Violation | Fault) -> str:
    """Where an ordinary case fails that had passed with the allowance for float32."""
    if isinstance(failure, Fault) or failure.comparison.is_statistical:
        return ""
    return f"digit {1 + floor(-log10(failure.comparison.discrepancy.flat[failure.entry]))}"


def result_of(c: Claim, expected: Verdict, verdict: Verdict, **found: Any) -> Result:
    """A result that describes the claim, with the further fields that were ``found``."""
    described = (c.title, c.text, c.formula, c.form, c.erratum, c.uses)
    return Result(c.id, c.statement, expected, verdict, *described, **found)
