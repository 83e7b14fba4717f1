"""Did a learner get worse since a saved comparison?"""

from typing import NamedTuple

import pandas as pd

from llpverify.errors import InputError
from llpverify.experiments.compare.summary import CELL
from llpverify.experiments.paired import paired_change

FALSE_ALARM = 0.002
"""The chance that a run calls anything worse when only the learners' random numbers changed.

Half of it is spent on each learner's error over all cells, and half on all the other tests.
"""

_TRIAL = [*CELL, "learner", "repeat"]


class RegressionTest(NamedTuple):
    """What became of one learner.

    Attributes
    ----------
    learner : str
        Its name.
    pairs : int
        The number of data sets on which both versions were scored.
    change, detectable : float
        The relative change in its error over all cells, and the smallest rise that would be caught
        nine times in ten. Both are NaN with fewer than two pairs.
    findings : list of str
        Each way in which it got worse. It passes if there is none.

    Examples
    --------
    >>> RegressionTest("llp", 80, 0.001, 0.03, []).findings
    []
    """

    learner: str
    pairs: int
    change: float
    detectable: float
    findings: list[str]


def find_regressions(before: pd.DataFrame, after: pd.DataFrame) -> list[RegressionTest]:
    """Test each learner's error, 1 - AUC and log-loss, over all cells and in each one.

    Parameters
    ----------
    before, after : DataFrame
        The ``scores`` of two comparisons with the same data and seed.

    Returns
    -------
    list of RegressionTest
        One for each learner of ``after``. A trial that now fails, but did not, is a finding.

    Raises
    ------
    ValueError
        If no learner has two trials in both.

    Examples
    --------
    >>> from llpverify.experiments.compare import compare
    >>> before = compare(["naive"], data=["wine"], bags=["random:4"]).scores
    >>> (test,) = find_regressions(before, before.assign(log_loss=1.5 * before.log_loss))
    >>> test.findings[0]
    'log-loss rose from ... over all cells'
    """
    pairs = _losses(before[before.failure == ""]).merge(
        _losses(after), on=_TRIAL, suffixes=("_before", "")
    )
    judged = pairs.learner.value_counts().ge(2).sum()
    if not judged:
        raise InputError("no learner has two trials in common with the baseline")
    others = 2 * judged + 3 * pairs.groupby(["learner", *CELL]).ngroups
    levels = FALSE_ALARM / 2 / judged, FALSE_ALARM / 2 / others
    return [_test(name, pairs[pairs.learner == name], *levels) for name in after.learner.unique()]


def _losses(scores: pd.DataFrame) -> pd.DataFrame:
    losses = {"error": 1 - scores.accuracy, "1 - AUC": 1 - scores.auc, "log-loss": scores.log_loss}
    return scores[[*_TRIAL, "failure"]].assign(**losses)


def _test(learner: str, pairs: pd.DataFrame, main_level: float, level: float) -> RegressionTest:
    failures, scored = pairs.failure[pairs.failure != ""], pairs[pairs.failure == ""]
    findings = [f"{len(failures)} trials now fail, as with {text}" for text in failures[:1]]
    change = detectable = float("nan")
    cells = [
        (f"on {data}, {bags}", cell) for (data, bags), cell in scored.groupby(CELL, sort=False)
    ]
    for place, trials in [("over all cells", scored), *cells * (len(cells) > 1)]:
        for loss in ("error", "1 - AUC", "log-loss"):
            known = trials.dropna(subset=[f"{loss}_before", loss])
            if len(known) < 2:
                continue
            old, new = known[f"{loss}_before"], known[loss]
            is_main = trials is scored and loss == "error"
            found = paired_change(old, new, main_level if is_main else level)
            if is_main:
                change, detectable = found.estimate, found.high - found.estimate
            if found.low > 0:
                findings.append(f"{loss} rose from {old.mean():.4f} to {new.mean():.4f} {place}")
    return RegressionTest(learner, len(scored), change, detectable, findings)
