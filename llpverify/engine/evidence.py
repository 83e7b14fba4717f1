"""The record of a search: how much was compared, how finely, and how close it came."""

import numpy as np

from llpverify.engine.cases import key
from llpverify.engine.comparisons import Comparison
from llpverify.engine.declaration import Case
from llpverify.engine.implementation import Fault
from llpverify.engine.judge import Outcome, Violation
from llpverify.engine.replay import command
from llpverify.engine.results import Counterexample, Entry, Evidence
from llpverify.engine.settings import Settings

MOST_POINTS = 120
"""The entries kept for the plot of one comparison."""


class Ledger:
    """Sums up the cases of one claim, comparison by comparison."""

    def __init__(self) -> None:
        self.cases = 0
        self.weakness = ""
        self.evidence: dict[str, Evidence] = {}

    def add(self, case: Case, outcome: Outcome) -> float | None:
        """Record a case, and return how close its closest inequality came."""
        if outcome.is_passed_over:
            return None
        self.cases += 1
        if outcome.weakness and not self.weakness:
            self.weakness = f"too little power at {key(case)}: {outcome.weakness}"
        compared = zip(outcome.comparisons, outcome.detectable, strict=True)
        closest = [self._add(case, c, detectable) for c, detectable in compared]
        return max((tightness for tightness in closest if tightness is not None), default=None)

    def _add(self, case: Case, c: Comparison, detectable: float) -> float | None:
        new = Evidence(c.name, c.relation, c.is_statistical, unit=c.unit)
        evidence = self.evidence.setdefault(c.name, new)
        evidence.entries += c.predicted.size
        evidence.detectable = max(evidence.detectable, detectable)
        worst = int((c.discrepancy if c.relation == "=" else c.tightness).argmax())
        has_room = len(evidence.points) < MOST_POINTS
        if has_room:
            spread = range(0, c.predicted.size, 1 + c.predicted.size // 6)
            evidence.points += [_point(c, entry) for entry in sorted({worst, *spread})]
        if c.relation == "=":
            return None
        tightness = float(c.tightness.flat[worst])
        if evidence.tightness is None or tightness > evidence.tightness:
            evidence.tightness, evidence.tightest = tightness, case
            if not has_room:
                evidence.points[MOST_POINTS:] = [_point(c, worst)]
        return tightness


def counterexample(
    claim_id: str, settings: Settings, case: Case, failure: Violation | Fault
) -> Counterexample:
    replay = command(claim_id, settings, case)
    if isinstance(failure, Fault):
        return Counterexample(case, str(failure), replay, failure.function)
    c = failure.comparison
    predicted, measured, error = _point(c, failure.entry)
    values = (measured, predicted, error, failure.p_value if c.is_statistical else None)
    compared = (c.name, c.relation, *values)
    return Counterexample(case, describe(failure), replay, None, *compared)


def describe(violation: Violation) -> str:
    """Measured against predicted, in words."""
    c = violation.comparison
    predicted, measured, error = _point(c, violation.entry)
    digits = _digits_to_tell_apart(measured, predicted)
    index = [int(i) for i in np.unravel_index(violation.entry, c.predicted.shape)]
    return (
        f"{c.name}{f', entry {index}' if c.predicted.size > 1 else ''}: "
        f"measured {measured:.{digits}g}{f' ± {error:.2g}' if error else ''}, "
        f"predicted {'' if c.relation == '=' else c.relation + ' '}{predicted:.{digits}g}"
    )


def _point(c: Comparison, entry: int) -> Entry:
    columns = (c.predicted, c.measured.value, c.measured.standard_error)
    return Entry(*(float(np.broadcast_to(a, c.predicted.shape).flat[entry]) for a in columns))


def _digits_to_tell_apart(a: float, b: float) -> int:
    return next((n + 1 for n in range(3, 16) if f"{a:.{n}g}" != f"{b:.{n}g}"), 17)
