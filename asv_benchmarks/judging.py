"""The gate's decisions: when two readings are a regression, and what the findings add up to."""

import math
from collections.abc import Callable, Iterable
from statistics import median
from typing import Literal, NamedTuple

TOLERANCE = 1.5
"""The factor by which a time or a memory may grow, unless the benchmark has its own."""

SUSPICION = 1.2
"""A cost that seems to have grown by this factor is measured again."""

ROUNDS = 7

Verdict = Literal["same", "changed", "new", "absent", "regressed", "unmeasured"]


class Reading(NamedTuple):
    """One measurement. ``detail`` is asv's output for one that has no value."""

    value: float = math.nan
    state: Literal["measured", "skipped", "failed"] = "measured"
    detail: str = ""


class Finding(NamedTuple):
    """``rounds`` counts the pairs of readings that were taken after the first."""

    verdict: Verdict
    base: Reading
    head: Reading
    rounds: int = 0


Read = Callable[[], Reading]


def judge(
    first: tuple[Reading, Reading],
    read_base: Read,
    read_head: Read,
    *,
    seeded: bool,
    tolerance: float = TOLERANCE,
    may_skip: bool = False,
) -> Finding:
    """Decide on one case from its first readings, with more where they are in doubt.

    ``may_skip`` says that the head may be older than the benchmark's feature.
    """
    # A failure may be the machine's, such as a time-out, so it has to happen twice.
    base = read_base() if first[0].state == "failed" else first[0]
    head = read_head() if first[1].state == "failed" else first[1]
    if head.state != "measured":
        if base.state == "measured":
            return Finding("regressed", base, head)
        too_old = may_skip and head.state == base.state == "skipped"
        return Finding("absent" if too_old else "unmeasured", base, head)
    if base.state != "measured":
        return Finding("new", base, head)
    if seeded:
        if head.value > tolerance * base.value:
            return Finding("regressed", base, head)
        return Finding("same" if math.isclose(head.value, base.value) else "changed", base, head)
    if head.value <= SUSPICION * base.value:
        return Finding("same", base, head)
    return _measure_again(base, head, read_base, read_head, tolerance)


def _measure_again(
    base: Reading, head: Reading, read_base: Read, read_head: Read, tolerance: float
) -> Finding:
    """Take fresh pairs, each in the other order than the last.

    Noise only adds to a cost, so the best readings are compared. One lucky reading of the base
    could then convict the head, so the median pair has to be over the tolerance too.
    """
    ratios: list[float] = []
    while len(ratios) < ROUNDS:
        if len(ratios) % 2:
            old, new = read_base(), read_head()
        else:
            new, old = read_head(), read_base()
        if old.state != "measured" or new.state != "measured":
            return Finding("unmeasured", old, new, len(ratios) + 1)
        base, head = min(base, old), min(head, new)
        ratios.append(new.value / old.value)
        growth = min(head.value / base.value, median(ratios))
        if head.value <= SUSPICION * base.value or (len(ratios) >= 3 and growth > 2 * tolerance):
            break
    return Finding("regressed" if growth > tolerance else "same", base, head, len(ratios))


def exit_code(findings: Iterable[Finding]) -> int:
    """1 for a regression; else 2 if a case could not be measured or none was compared; else 0."""
    verdicts = {finding.verdict for finding in findings}
    if "regressed" in verdicts:
        return 1
    return 2 if "unmeasured" in verdicts or not verdicts & {"same", "changed"} else 0
