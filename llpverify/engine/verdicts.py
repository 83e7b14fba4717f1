"""From one claim to its verdict: the ordinary range first, and then the extremes."""

import time
from copy import deepcopy
from dataclasses import replace
from math import floor, log10
from typing import Any

from llpverify.engine.declaration import Case, Claim, Proof, Verdict
from llpverify.engine.evidence import counterexample
from llpverify.engine.implementation import Fault
from llpverify.engine.judge import Judge, Violation
from llpverify.engine.replay import command
from llpverify.engine.results import Counterexample, Figure, Result
from llpverify.engine.search import Search
from llpverify.engine.settings import Settings
from llpverify.errors import InputError


def run_claim(
    claim: Claim, settings: Settings, replay: Case | None = None, *, after: Result | None = None
) -> Result:
    """The verdict on one claim, ours or a user's; with ``replay``, on that one case.

    ``after`` is the claim's result on the ordinary range, which is then not tried again.
    """
    if claim.proof and not settings.implementation:
        return _prove(claim, settings, replay)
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


def _prove(claim: Claim, settings: Settings, replay: Case | None) -> Result:
    """A proof is over the reals, so a claim's check of float64 still runs after it."""
    assert claim.proof is not None
    started = time.perf_counter()
    try:
        proofs = tuple(claim.proof()) or (Proof("the proof", "undecided", "it has no step"),)
        if not all(isinstance(step, Proof) for step in proofs):
            raise TypeError("a proof must yield identities and inequalities, not comparisons")
    except Exception as error:
        proofs = (Proof("the proof", "undecided", f"it raised {type(error).__name__}: {error}"),)
    result = result_of(claim, claim.expected, "holds")
    if false := next((step for step in proofs if step.outcome == "refuted"), None):
        finding, again = f"{false.name}: {false.certificate}", command(claim.id, settings, None)
        example = Counterexample(
            false.case or {}, finding, again, None, false.name, None, *false.sides
        )
        result = replace(result, verdict="refuted", counterexample=example, proved=True)
    else:
        if claim.check:
            result = run_claim(replace(claim, proof=None), settings, replay)
        left = next((step for step in proofs if step.outcome == "undecided"), None)
        if result.verdict in ("holds", "skipped"):
            reason = f"{left.name} is undecided: {left.certificate}" if left else ""
            result = replace(result, expected=claim.expected, reason=reason, deferred=False)
            result = replace(result, verdict="inconclusive" if left else "holds", proved=not left)
    return replace(result, proofs=proofs, seconds=time.perf_counter() - started)


def _search(judge: Judge, only: Case | None = None, after: Result | None = None) -> Result:
    """Try the judge's part of the range, or ``only`` one case, and add to what came before."""
    started, claim = time.perf_counter(), judge.claim
    if skipped := _skipped(judge):
        return skipped
    search = Search(judge)
    if after:
        started -= after.seconds
        search.ledger.cases = after.cases
        search.ledger.evidence = {e.name: deepcopy(e) for e in after.evidence}
        judge.tried.update(after.tried)
    search.run(only)
    if only is not None and search.error:
        raise InputError(f"that case does not fit {claim.id}: {search.error}")
    found: dict[str, Any] = {
        "cases": search.ledger.cases,
        "evidence": tuple(search.ledger.evidence.values()),
        "seconds": time.perf_counter() - started,
        "tried": dict(judge.tried),
        "imprecise_at": judge.imprecise_at,
        "remarks": after.remarks if after else tuple(judge.remarks),
        "figures": after.figures if after else _figures(judge),
    }
    if search.failed:
        case, outcome = search.failed
        assert outcome.failure is not None
        if isinstance(outcome.failure, Fault) and claim.expected == "refuted":
            return result_of(claim, "refuted", "inconclusive", reason=str(outcome.failure), **found)
        if after and after.verdict == "holds":
            found["only_at"] = judge.settings.suite.extremes(case) or _first_wrong_digit(
                outcome.failure
            )
        example = counterexample(claim.id, judge.settings, case, outcome.failure)
        return result_of(claim, claim.expected, "refuted", counterexample=example, **found)
    if judge.part == "ordinary" and not search.ledger.cases and not search.error:
        return _deferred(claim, "its cases are all extreme")
    nothing = "" if search.ledger.evidence else "the check compared nothing"
    reason = search.error or search.ledger.weakness or nothing
    verdict: Verdict = "inconclusive" if reason else "holds"
    return result_of(claim, claim.expected, verdict, reason=reason, **found)


def _skipped(judge: Judge) -> Result | None:
    claim, settings = judge.claim, judge.settings
    if claim.expected == "skipped":
        return result_of(claim, "skipped", "skipped", reason=claim.title)
    if settings.implementation and not judge.implementation.theirs.keys() & claim.uses:
        reason = "It exercises no function of the implementation."
        return result_of(claim, "skipped", "skipped", reason=reason)
    if claim.level == "full" and settings.level != "full":
        return _deferred(claim, "it needs the data of --level full")
    return None


def _deferred(claim: Claim, why: str) -> Result:
    return result_of(claim, "skipped", "skipped", reason=f"Not run: {why}.", deferred=True)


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
