"""Claims and comparisons as assertions, for anyone's test suite."""

import os

from llpverify.verification.catalogue import select
from llpverify.verification.comparisons import Comparison
from llpverify.verification.declaration import Claim
from llpverify.verification.evidence import describe
from llpverify.verification.judge import worst_violation
from llpverify.verification.results import Result
from llpverify.verification.settings import FALSE_ALARMS, Settings
from llpverify.verification.verdicts import run_claim


def assert_claim(
    claim: Claim,
    *,
    level: str = "quick",
    seed: int = 0,
    implementation: str | os.PathLike[str] | None = None,
    range: str = "all",
    as_good_as: str = "printed",
) -> Result:
    """Run a claim, and raise ``AssertionError`` unless it gets its expected verdict."""
    __tracebackhide__ = True
    source = None if implementation is None else os.fspath(implementation)
    result = run_claim(claim, Settings(level, seed, source, range, as_good_as))
    if result.as_expected:
        return result
    lines = [f"{claim.id}: expected {result.expected}, got {result.verdict}", result.reason]
    if example := result.counterexample:
        lines += [f"at {example.parameters}", example.finding]
        if any(claim is ours for ours in select()):
            lines.append(f"replay: {example.replay}")
    raise AssertionError("\n".join(filter(None, lines)))


def assert_holds(comparison: Comparison, *, false_alarm: float = FALSE_ALARMS) -> float:
    """Assert one comparison on one data set, and return the smallest detectable discrepancy.

    A true relation fails with probability ``false_alarm``. Too little data fails as inconclusive.
    """
    __tracebackhide__ = True
    if not 0 < false_alarm < 1 or not comparison.predicted.size:
        raise ValueError("need a comparison with entries, and false_alarm between 0 and 1")
    alpha = false_alarm / comparison.predicted.size
    if violation := worst_violation([comparison], [comparison], alpha):
        raise AssertionError(describe(violation))
    if not comparison.rules_out(comparison.resolution):
        raise AssertionError(
            f"inconclusive: the data do not rule out that {comparison.name} is off by "
            f"{comparison.resolution:.1%}"
        )
    return float(comparison.detectable(alpha).max())
