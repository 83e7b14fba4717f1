"""Is a learner shown to be no worse than in a saved comparison?"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

import pandas as pd

from llpverify.experiments.compare.running import Scoreboard
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.compare.summary import CELL
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.paired import MARGIN, TIME_MARGIN, Change, paired_change, time_change

type Outcome = Literal["worse", "not judged", "undecided", "no worse"]
"""From the gravest. Only the last passes."""

LOSSES = ("error", "1 - AUC", "log-loss")

CELL_LEVEL = 0.005
"""The chance that luck alone makes any one cell of a learner look worse."""

CELL_FLOOR = 0.01
"""Added to a single trial's loss, so that no mistake against one is not an endless rise."""

WALL_MARGIN = 9.0
"""Without a yardstick the machine is unknown, so only ten times the time is a finding."""

LEAST_TIMES = 10
"""With fewer trials than this, the interval of a time is often too wide on a busy machine."""

_TRIAL = [*CELL, "repeat"]


class RegressionTest(NamedTuple):
    """One learner's change over all cells in each loss and in time, and why it does not pass."""

    learner: str
    changes: dict[str, Change]
    findings: list[tuple[Outcome, str]]

    @property
    def verdict(self) -> Outcome:
        return self.findings[0][0] if self.findings else "no worse"


def in_common(baseline: Scoreboard, today: Scoreboard) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores that have to pair up, given that today's options may choose other trials."""
    old, new = baseline.settings, today.settings
    repeats = min(old["repeats"], new["repeats"])
    before, after = (run.scores[run.scores.repeat < repeats] for run in (baseline, today))
    if (old["data"], old["bags"]) != (new["data"], new["bags"]):
        before = before.merge(after[CELL].drop_duplicates())
    if "all" in old["learners"]:  # It may have gained built-in learners since.
        gained = BUILT_IN.keys() - {*old.get("ran", before.learner), *new["learners"]}
        if not (is_gained := after.learner.isin(gained)).all():
            after = after[~is_gained]
    return before, after


def find_regressions(
    before: pd.DataFrame,
    after: pd.DataFrame,
    margin: float = MARGIN,
    time_margin: float = TIME_MARGIN,
) -> list[RegressionTest]:
    """Judge each learner of ``after``. Both are ``scores`` of comparisons with the same options."""
    tests = []
    for name in after.learner.unique():
        old, new = (_losses(scores[scores.learner == name]) for scores in (before, after))
        changes, findings = {}, list(_unpaired(old, new))
        margins = dict.fromkeys(LOSSES, margin)
        if old.time.notna().any():
            margins["time"] = time_margin
        else:
            margins["seconds"] = max(time_margin, WALL_MARGIN)
        for what, most in margins.items():
            pairs = pd.DataFrame({"old": old[what], "new": new[what]}).dropna()
            if pairs.empty:
                continue
            if what != "seconds":
                changes[what] = _change(pairs, what)
                findings += _overall(pairs, what, changes[what], most)
            findings += _by_cell(pairs, what, most)
        findings.sort(key=lambda finding: get_args(Outcome.__value__).index(finding[0]))
        tests.append(RegressionTest(name, changes, findings))
    return tests


def repeats_to_decide(scores: pd.DataFrame, margin: float = MARGIN) -> int | None:
    """The repeats at which one learner passes with other random numbers, by its second fits."""
    again = scores.assign(**{name: scores.get(f"{name}_again", math.nan) for name in METRICS})
    first, second, needs = _losses(scores), _losses(again), []
    data_sets, cells = scores.data.nunique(), scores.groupby(CELL).ngroups
    for what in LOSSES:
        if len(pairs := pd.DataFrame({"old": first[what], "new": second[what]}).dropna()) > 1:
            change = paired_change(
                pairs.old, pairs.new
            )  # Each trial has random numbers of its own.
            of_a_data_set = change._replace(deviation=change.deviation * (data_sets / cells) ** 0.5)
            needs.append(math.ceil(of_a_data_set.pairs_needed(margin) / data_sets))
    return max(*needs, math.ceil(LEAST_TIMES / cells)) if needs else None


def _losses(scores: pd.DataFrame) -> pd.DataFrame:
    scores = scores.drop_duplicates(_TRIAL).set_index(_TRIAL)
    losses = dict(zip(LOSSES, [1 - scores.accuracy, 1 - scores.auc, scores.log_loss], strict=True))
    time = scores.seconds / scores.get("yardstick", math.nan)
    return scores[["failure", "seconds"]].assign(**losses, time=time)


def _unpaired(old: pd.DataFrame, new: pd.DataFrame) -> Iterator[tuple[Outcome, str]]:
    """A trial that failed only in the baseline cannot have got worse, unless all did."""
    saved = old.reindex(new.index)
    is_failing, was_scored, columns = new.failure != "", saved.failure == "", [*LOSSES, "seconds"]
    is_blank = was_scored & (saved[columns].isna() & new[columns].notna()).any(axis=1)
    if old.empty:
        advice = "Give its saved name, as in --learner NAME=LEARNER, or save a new baseline"
        yield "not judged", f"the baseline has no such learner. {advice}"
    elif lacking := (saved.failure.isna() | is_blank).sum():
        yield "not judged", f"the baseline lacks {lacking} of its trials. Save a new one"
    elif not was_scored.any():
        yield "not judged", "every trial failed in the baseline. Save a new one"
    if len(gone := old.index.difference(new.index)):
        yield "not judged", f"{len(gone)} saved trials did not run, as on {', '.join(gone[0][:2])}"
    if len(failures := new.failure[is_failing]):
        outcome: Outcome = "worse" if (is_failing & was_scored).any() else "not judged"
        yield outcome, f"{len(failures)} trials fail. Mend the cause: {failures.iloc[0]}"


def _change(pairs: pd.DataFrame, what: str) -> Change:
    if what not in LOSSES:
        return time_change(pairs.old, pairs.new)
    data_sets = pairs.groupby(["data", "repeat"]).sum()  # The rules for bags share their rows.
    return paired_change(data_sets.old, data_sets.new)


def _overall(
    pairs: pd.DataFrame, what: str, change: Change, margin: float
) -> Iterator[tuple[Outcome, str]]:
    match change.verdict(margin):
        case "worse":
            yield "worse", f"{what} rose by {change}. Mend that, or accept it as the new baseline"
        case "undecided":
            repeats = pairs.index.get_level_values("repeat").nunique()
            needed = math.ceil(repeats * max(change.pairs_needed(margin) / change.pairs, 2))
            advice = f"Save the baseline again from the old code, with --repeats {needed}"
            yield "undecided", f"{what} changed by {change}, which may be +{margin:.0%}. {advice}"


def _by_cell(pairs: pd.DataFrame, what: str, margin: float) -> Iterator[tuple[Outcome, str]]:
    """A mean over many cells can hide the ruin of one, the more so if its loss was small."""
    cells = (pairs + CELL_FLOOR * (what in LOSSES)).groupby(CELL, sort=False)
    level = CELL_LEVEL / cells.ngroups / (len(LOSSES) + 1)
    for (data, bags), cell in cells:
        change = time_change(cell.old, cell.new, level)
        rise = f"{what} rose by {change.estimate:,.0%} on {data}, {bags}"
        if change.low > margin:
            yield "worse", rise
        elif change.estimate > max(1, 2 * margin):
            yield "undecided", f"{rise}. If that is luck, a baseline with more --repeats will tell"
