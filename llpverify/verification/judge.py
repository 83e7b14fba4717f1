"""The decision on one case of a claim: passed, failed, or too weak to tell.

A statistical entry fails only if p < α in two independent data sets. With α² equal to the claim's
share of the budget over the number of looks and entries, a union bound keeps that share.
"""

import json
import zlib
from dataclasses import dataclass

import numpy as np

from llpverify.verification.comparisons import Comparison
from llpverify.verification.declaration import Case, Claim, Trial
from llpverify.verification.implementation import Fault, Implementation
from llpverify.verification.settings import FALSE_ALARMS, LEVELS, MOST_CLAIMS, Settings

ATTEMPTS = 4
"""A case that lacks power is run again on a larger sample, this many times in all."""

MOST_GROWTH = 32
"""How much larger than declared that sample may get."""


@dataclass(frozen=True)
class Violation:
    """The entry of a comparison that failed. Its p-value is the larger of the two data sets'."""

    comparison: Comparison
    entry: int
    p_value: float


@dataclass(frozen=True)
class Outcome:
    """``weakness`` names a comparison that lacked the power to decide."""

    comparisons: list[Comparison]
    alpha: float = 0.0
    failure: Violation | Fault | None = None
    weakness: str = ""

    @property
    def is_decisive(self) -> bool:
        """A failure that either data set alone would prove, and so not at the edge of noticing."""
        if isinstance(self.failure, Violation):
            return self.failure.p_value <= self.alpha**2
        return self.failure is not None


class Judge:
    """Runs the check of one claim, at most ``looks`` cases of it before one fails."""

    def __init__(self, claim: Claim, settings: Settings) -> None:
        self.claim, self.level = claim, LEVELS[settings.level]
        self.implementation = Implementation(settings.implementation)
        self.seed = [settings.seed, zlib.crc32(claim.id.encode())]
        more = self.level.random_examples if claim.is_random else self.level.exact_examples
        self.examples = claim.examples * more
        self.steps = 2 * self.examples if claim.is_random else 60 * more  # Of the optimiser.
        self.looks = self.examples + self.steps + len(claim.corners)

    def examine(self, case: Case, *, may_grow: bool = True) -> Outcome:
        try:
            return self._examine(case, ATTEMPTS if may_grow else 1)
        except Fault as fault:
            return Outcome([], failure=fault)

    def _examine(self, case: Case, attempts: int) -> Outcome:
        growth = 1.0
        for attempt in range(attempts):
            first = self._run(case, growth, 2 * attempt)
            entries = sum(c.predicted.size for c in first if c.is_statistical)
            share = FALSE_ALARMS / MOST_CLAIMS / self.looks / ATTEMPTS / max(1, entries)
            alpha = float(np.sqrt(share))
            exact = [c for c in first if not c.is_statistical]
            if violation := worst_violation(exact, exact, alpha):
                return Outcome(first, alpha, violation)
            if worst_violation(first, first, alpha):
                second = self._run(case, growth, 2 * attempt + 1)
                if violation := worst_violation(first, second, alpha):
                    return Outcome(second, alpha, violation)
            shortfall, weakness = self._weakest(first, alpha)
            if shortfall <= 1 or not self.claim.is_random:
                break
            growth = min(MOST_GROWTH, growth * float(np.clip(2 * shortfall**2, 2, 4)))
        return Outcome(first, alpha, weakness=weakness if shortfall > 1 else "")

    def _run(self, case: Case, growth: float, stage: int) -> list[Comparison]:
        """The data depend on the whole case, so that the search cannot steer them."""
        assert self.claim.check is not None
        arguments = {name: value for name, value in case.items() if name != "data_seed"}
        if taken := arguments.keys() & self.claim.uses:
            raise ValueError(f"a parameter may not be named {min(taken)}, like the function")
        arguments |= {name: self.implementation[name] for name in self.claim.uses}
        if self.claim.is_random:
            instance = np.random.default_rng([*self.seed, case.get("data_seed", 0)])
            rng = np.random.default_rng([*self.seed, stage, *key(case).encode()])
            arguments["trial"] = Trial(instance, rng, self.level.effort * growth)
        yielded = self.claim.check(**arguments)
        if yielded is None:
            raise TypeError("a check must yield its comparisons")
        return [comparison for comparison in yielded if comparison.predicted.size]

    def _weakest(self, comparisons: list[Comparison], alpha: float) -> tuple[float, str]:
        """The largest ratio of a detectable discrepancy to the one asked for, also in words."""
        weakest = (0.0, "")
        for c in comparisons:
            able, asked = c.blind_spot(alpha), c.resolution * self.level.resolution
            words = f"{c.name} could show a discrepancy of {able:.2%}, but not of {asked:.2%}"
            weakest = max(weakest, (able / asked, words))
        return weakest


def key(case: Case) -> str:
    """A case as JSON, which is how it is remembered and replayed."""
    return json.dumps(case, sort_keys=True, default=lambda array: array.tolist())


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
