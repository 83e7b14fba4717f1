"""Tables 1 to 12 of the paper, run again."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from llpverify.experiments.frames import CELL, provenance, trial_frame
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.experiments.tables import TABLES
from llpverify.experiments.trends import judge_trends
from llpverify.experiments.trials import Trial
from llpverify.problems.arrays import whole

MOST_TRIALS = 2 * 10**6


@dataclass(frozen=True, eq=False)
class Reproduction:
    """``cells`` has a row for each table, cell and learner, with means and standard errors.

    ``trials`` has one for each trial, and ``trends`` one for each statement and estimator.
    """

    settings: dict[str, Any]
    cells: pd.DataFrame
    trials: pd.DataFrame
    trends: pd.DataFrame


def reproduce(
    tables: Iterable[int] = TABLES, *, repeats: int = 25, seed: int = 0, runner: Runner = SERIAL
) -> Reproduction:
    """Run the tables on ``repeats`` data sets a cell. Tables that share a cell share its trials."""
    numbers = sorted({whole("table", number, 1, len(TABLES)) for number in tables})
    if not numbers:
        raise ValueError("no table was chosen")
    entries = [
        (number, TABLES[number].rows.index(row), cell, learner)
        for number in numbers
        for row, learner, cell in TABLES[number].entries()
    ]
    repeats = whole("repeats", repeats, 1, MOST_TRIALS // len(entries))
    seed = whole("seed", seed, 0)
    trials = trial_frame(
        runner.run(
            Trial(cell, BUILT_IN[learner], repeat, seed)
            for _, _, cell, learner in entries
            for repeat in range(repeats)
        )
    )
    layout = pd.DataFrame(
        [(number, row, *cell, learner) for number, row, cell, learner in entries],
        columns=["table", "row", *CELL, "learner"],
    )
    unused = ["ell", "condition"]
    return Reproduction(
        provenance(tables=numbers, repeats=repeats, seed=seed),
        layout.merge(_means(trials), how="left").drop(columns=unused),
        trials.drop(columns=unused),
        judge_trends(trials),
    )


def _means(trials: pd.DataFrame) -> pd.DataFrame:
    """Means are over the trials that gave a halfspace; ``failed`` counts the others."""
    groups = trials.assign(failed=trials.failure != "").groupby([*CELL, "learner"])
    return groups.agg(
        accuracy=("accuracy", "mean"),
        accuracy_se=("accuracy", "sem"),
        error=("error", "mean"),
        error_se=("error", "sem"),
        trials=("failed", "size"),
        failed=("failed", "sum"),
    ).reset_index()
