"""Claims and comparisons as assertions, for anyone's test suite."""

import os

from llpverify.engine.comparisons import Comparison
from llpverify.engine.declaration import Claim
from llpverify.engine.evidence import describe
from llpverify.engine.judge import worst_violation
from llpverify.engine.results import Result
from llpverify.engine.runner import Execution
from llpverify.engine.settings import FALSE_ALARMS, Settings
from llpverify.errors import InputError


def assert_claim(
    claim: Claim,
    *,
    level: str = "quick",
    seed: int = 0,
    implementation: str | os.PathLike[str] | None = None,
    range: str = "all",
    as_good_as: str = "printed",
) -> Result:
    """Run one claim in a test, and fail unless it gets its expected verdict.

    Parameters
    ----------
    claim : Claim
        One of your own, or one from ``select``.
    level, seed, implementation, range, as_good_as
        As for ``verify``. A claim that uses no function of ``implementation`` is skipped.

    Returns
    -------
    Result

    Raises
    ------
    AssertionError
        With the counterexample and the line that replays it, or the reason for no verdict.

    Examples
    --------
    >>> from llpverify.verification import select
    >>> assert_claim(select("eta")[0]).verdict
    'holds'
    """
    __tracebackhide__ = True
    source = None if implementation is None else os.fspath(implementation)
    result = Execution([claim], Settings(level, seed, source, range, as_good_as)).run(1).results[0]
    if result.as_expected:
        return result
    lines = [f"{result.id}: expected {result.expected}, got {result.verdict}", result.reason]
    if result.only_at:
        lines.append(f"right on the ordinary range, and fails only at {result.only_at}")
    if example := result.counterexample:
        lines += [f"at {example.parameters}", example.finding, f"replay: {example.replay}"]
    raise AssertionError("\n".join(filter(None, lines)))


def assert_holds(comparison: Comparison, *, false_alarm: float = FALSE_ALARMS) -> float:
    """Assert one comparison on one data set, and return the smallest detectable discrepancy.

    Parameters
    ----------
    comparison : Comparison
        From ``equal``, ``at_most`` or ``at_least``.
    false_alarm : float
        The probability with which a true relation may fail.

    Returns
    -------
    float
        The discrepancy, as a share of the scale, that would be caught 99 times in 100.

    Raises
    ------
    AssertionError
        If the relation is violated, or if the data are too few to tell.

    Examples
    --------
    >>> import numpy as np
    >>> from llpverify.verification import equal, mean_of
    >>> samples = np.random.default_rng(0).normal(1, 1, 100_000)
    >>> assert_holds(equal("mean", mean_of(samples), 1)) < 0.03
    True
    """
    __tracebackhide__ = True
    if not 0 < false_alarm < 1 or not comparison.predicted.size:
        raise InputError("need a comparison with entries, and false_alarm between 0 and 1")
    alpha = false_alarm / comparison.predicted.size
    if violation := worst_violation([comparison], [comparison], alpha):
        raise AssertionError(describe(violation))
    if not comparison.rules_out(comparison.resolution):
        raise AssertionError(
            f"inconclusive: the data do not rule out that {comparison.name} is off by "
            f"{comparison.resolution:.1%}"
        )
    return float(comparison.detectable(alpha).max())
