"""The gate's decisions: when the readings of two commits are a regression."""

import math
from collections.abc import Iterable
from statistics import median
from typing import Literal, NamedTuple

TOLERANCE = 1.5
"""The factor by which a time or a memory may grow, unless the benchmark has its own."""

SUSPICION = 1.2
"""A cost that seems to have grown by this factor is measured again, up to ``ROUNDS`` in all."""

ROUNDS = 4

LEVEL = 1e-4
"""The chance that one paired test fails by luck. The gate makes about twenty."""

Verdict = Literal["same", "changed", "new", "absent", "regressed", "unmeasured"]


class AsvReading(NamedTuple):
    """One measurement. If it is the mean of ``losses``, they are those of fixed data sets."""

    value: float = math.nan
    state: Literal["measured", "skipped", "failed"] = "measured"
    losses: tuple[float, ...] = ()


class Finding(NamedTuple):
    verdict: Verdict
    base: AsvReading
    head: AsvReading
    note: str = ""


def judge(
    pairs: list[tuple[AsvReading, AsvReading]],
    *,
    seeded: bool,
    tolerance: float = TOLERANCE,
    may_skip: bool = False,
) -> Finding | None:
    """Decide on one case from its readings (base, head) so far, or return None to ask for more.

    ``may_skip`` says that the head may be older than the benchmark's feature.
    """
    base, head = pairs[-1]
    if head.state == "failed" and len(pairs) == 1:
        return None  # A failure may be the machine's, such as a time-out, so it has to repeat.
    if head.state != "measured":
        if base.state == "measured":
            return Finding("regressed", base, head)
        too_old = may_skip and head.state == base.state == "skipped"
        return Finding("absent" if too_old else "unmeasured", base, head)
    if base.state != "measured":
        return None if base.state == "failed" and len(pairs) == 1 else Finding("new", base, head)
    if not seeded:
        return _judge_cost(pairs, tolerance)
    if math.isclose(head.value, base.value):
        return Finding("same", base, head)
    if head.losses:
        return _judge_losses(base, head)
    verdict: Verdict = "regressed" if head.value > tolerance * base.value else "changed"
    return Finding(verdict, base, head, f"{head.value / base.value:.2f}x")


def _judge_losses(base: AsvReading, head: AsvReading) -> Finding:
    from llpverify.experiments.paired import paired_change  # Only once the head is known to import.

    change = paired_change(base.losses, head.losses, LEVEL)
    note = f"{change} on {change.pairs} data sets"
    is_worse = change.low > 0 and change.estimate > 0.02
    return Finding("regressed" if is_worse else "changed", base, head, note)


def _judge_cost(pairs: list[tuple[AsvReading, AsvReading]], tolerance: float) -> Finding | None:
    """Noise only adds to a cost, so the best readings are compared.

    One lucky reading of the base could then convict the head, so the median pair must agree.
    """
    measured = [(old, new) for old, new in pairs if old.state == new.state == "measured"]
    base, head = map(min, zip(*measured, strict=True))
    best = head.value / base.value
    if best > SUSPICION and len(pairs) < ROUNDS:
        return None
    growth = min(best, median(new.value / old.value for old, new in measured))
    note = f"{best:.2f}x, best of {len(measured)} each"
    return Finding("regressed" if growth > tolerance else "same", base, head, note)


def exit_code(findings: Iterable[Finding]) -> int:
    """1 for a regression; else 2 if a case could not be measured or none was compared; else 0."""
    verdicts = {finding.verdict for finding in findings}
    if "regressed" in verdicts:
        return 1
    return 2 if "unmeasured" in verdicts or not verdicts & {"same", "changed"} else 0
