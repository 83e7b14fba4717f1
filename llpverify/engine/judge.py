"""The decision on one case of a claim: passed, failed, or too weak to tell.

A statistical entry fails only if p < α in two independent data sets. With α² equal to the claim's
share of the budget over the number of looks and entries, a union bound keeps that share. It passes
only once the data rule out a discrepancy as large as its resolution. Until one of the two happens,
the case is run again on more data.
"""

import zlib
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from llpverify.engine.cases import key
from llpverify.engine.comparisons import Comparison
from llpverify.engine.declaration import Case, Claim, Trial
from llpverify.engine.implementation import Fault, Implementation
from llpverify.engine.measurements import Estimate
from llpverify.engine.results import Figure
from llpverify.engine.settings import FALSE_ALARMS, LEVELS, MOST_CLAIMS, Settings
from llpverify.workers import activity

type Part = Literal["ordinary", "extreme", "all"]

GROWTH = (1, 3, 10, 32)
"""The sizes of the samples on which a case is run in turn, as multiples of the declared size."""


@dataclass(frozen=True)
class Violation:
    """The entry of a comparison that failed. Its p-value is the larger of the two data sets'."""

    comparison: Comparison
    entry: int
    p_value: float


@dataclass(frozen=True)
class Outcome:
    """What one case showed.

    ``detectable`` has, for each comparison, the discrepancy that would not have passed.
    ``weakness`` names a comparison that lacked the power to decide. A case is passed over when it
    lies outside the range that is being tried, or fails an ``assume``.
    """

    comparisons: list[Comparison]
    alpha: float = 0.0
    failure: Violation | Fault | None = None
    weakness: str = ""
    detectable: list[float] = field(default_factory=list)
    is_passed_over: bool = False
    is_assumed_away: bool = False

    @property
    def least_p(self) -> float:
        return min(float(comparison.p_values.min()) for comparison in self.comparisons)

    @property
    def is_decisive(self) -> bool:
        """A failure that either data set alone would prove, and so not at the edge of noticing."""
        if isinstance(self.failure, Violation):
            return self.failure.p_value <= self.alpha**2
        return self.failure is not None


class Judge:
    """Runs the check of one claim, at most ``looks`` cases of it before one fails.

    It passes over the cases outside ``part`` of the range. On the ordinary part it allows for
    rounding in float32, and keeps the first case that needed this in ``imprecise_at``.
    """

    def __init__(self, claim: Claim, settings: Settings, part: Part = "all") -> None:
        self.settings, self.level, self.part = settings, LEVELS[settings.level], part
        further = claim.full_corners if settings.level == "full" else ()
        self.claim = replace(claim, corners=(*claim.corners, *further))
        self.implementation = Implementation(settings.suite, settings.implementation)
        self.seed = [settings.seed, zlib.crc32(claim.id.encode())]
        more = self.level.random_examples if claim.is_random else self.level.exact_examples
        self.examples = claim.examples * (1 if claim.over is None else more)
        self.steps = max(3, 2 * self.examples) if claim.is_random else 60 * more
        # The optimiser takes its steps on the ordinary part of the range, and again on the rest.
        self.looks = self.examples + 2 * self.steps + len(self.claim.corners)
        self.imprecise_at: Case | None = None
        self.tried = self.implementation.tried
        self.remarks: dict[str, None] = {}
        self.figures: dict[tuple[str, str], Figure] = {}

    def examine(self, case: Case, *, grow_below: float = inf) -> Outcome:
        """An undecided case is run again on more data if a p-value is under ``grow_below``."""
        is_extreme = bool(self.settings.suite.extremes(case))
        if self.part != "all" and is_extreme != (self.part == "extreme"):
            return Outcome([], is_passed_over=True)
        try:
            for attempt in range(len(GROWTH) if self.claim.is_random else 1):
                outcome = self._attempt(case, attempt)
                if not outcome.weakness or outcome.least_p >= grow_below:
                    break
        except Fault as fault:
            outcome = Outcome([], failure=fault)
        except UnsatisfiedAssumption:
            return Outcome([], is_passed_over=True, is_assumed_away=True)
        self.tried.add(case)
        return outcome

    def _attempt(self, case: Case, attempt: int) -> Outcome:
        first = self._compared(case, 2 * attempt)
        entries = sum(c.predicted.size for c in first if c.is_statistical)
        share = FALSE_ALARMS / MOST_CLAIMS / self.looks / len(GROWTH) / max(1, entries)
        alpha = float(np.sqrt(share))
        exact = [c for c in first if not c.is_statistical]
        if violation := worst_violation(exact, exact, alpha):
            return self._outcome(first, alpha, violation)
        if worst_violation(first, first, alpha):
            second = self._compared(case, 2 * attempt + 1)
            if violation := worst_violation(first, second, alpha):
                return self._outcome(second, alpha, violation)
        return self._outcome(first, alpha, None)

    def _outcome(
        self, compared: list[Comparison], alpha: float, found: Violation | None
    ) -> Outcome:
        detectable, weakness = [], ""
        for c in compared:
            asked = c.resolution * self.level.resolution[c.unit]
            able = c.detectable(alpha)
            if c.is_statistical and c.rules_out(asked):
                # Had the discrepancy been that large, these data would not have ruled it out.
                able = np.minimum(able, c.tolerated(asked))
            elif c.is_statistical and not found and not weakness:
                size = c.tolerated(asked).max()
                words = f"{size:.3g}" if c.unit == "exponent" else f"{100 * size:.3g}%"
                weakness = f"the data do not rule out that {c.name} is off by {words}"
            detectable.append(float(able.max()))
        return Outcome(compared, alpha, found, weakness, detectable)

    def _compared(self, case: Case, data_set: int) -> list[Comparison]:
        compared = self._run(case, data_set)
        if self.part != "ordinary" or all(c.is_statistical or c.p_values.all() for c in compared):
            return compared
        self.imprecise_at = case if self.imprecise_at is None else self.imprecise_at
        return [c.in_single_precision() for c in compared]

    def _run(self, case: Case, data_set: int) -> list[Comparison]:
        """The data depend on the whole case, so that the search cannot steer them."""
        assert self.claim.check is not None
        activity.examining(key(case))
        shown = {name: value for name, value in case.items() if name != "data_seed"}
        arguments = shown | {f: self.implementation[f] for f in self.claim.uses if f not in shown}
        figures: dict[str, Estimate] = {}
        if self.claim.is_random:
            instance = np.random.default_rng([*self.seed, case.get("data_seed", 0)])
            rng = np.random.default_rng([*self.seed, data_set, *key(case).encode()])
            growth, level = GROWTH[data_set // 2], self.settings.level
            judged = self.settings.as_good_as, frozenset(self.implementation.theirs), self.remarks
            arguments["trial"] = Trial(instance, rng, growth, level, self.tried, figures, *judged)
        yielded = self.claim.check(**arguments)
        if yielded is None:
            raise TypeError("a check must yield its comparisons")
        compared = [comparison for comparison in yielded if comparison.predicted.size]
        for name, figure in figures.items():
            value, error = float(figure.value), float(figure.standard_error)
            self.figures[name, key(case)] = Figure(name, value, error, shown)
        return compared


def worst_violation(
    first: list[Comparison], second: list[Comparison], alpha: float
) -> Violation | None:
    """The clearest entry with p < α in both lists, from the first comparison that has one."""
    for before, after in zip(first, second, strict=True):
        p_values = np.maximum(before.p_values, after.p_values).ravel()
        if p_values.min() < alpha:
            entry = int(np.lexsort([-after.discrepancy.ravel(), p_values])[0])
            return Violation(after, entry, float(p_values[entry]))
    return None
