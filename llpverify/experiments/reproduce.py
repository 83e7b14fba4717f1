"""Tables 1 to 12 of the paper, run again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from llpverify.arrays import whole
from llpverify.errors import InputError
from llpverify.experiments.cells import SCORES, Cell
from llpverify.experiments.frames import provenance, trial_frame
from llpverify.experiments.learners import BUILT_IN, Learner, find_learners
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.experiments.tables import TABLE_CELL, TABLES
from llpverify.experiments.trends import judge_trends
from llpverify.experiments.trials import SweepTrial

MOST_TRIALS = 2 * 10**6


@dataclass(frozen=True, eq=False)
class Reproduction:
    """The result of ``reproduce``: what the JSON file and the three CSV files hold."""

    settings: dict[str, Any]
    cells: pd.DataFrame
    trials: pd.DataFrame
    trends: pd.DataFrame


def reproduce(
    tables: Iterable[int] = tuple(TABLES),
    *,
    learners: Sequence[Any] = (),
    repeats: int = 25,
    seed: int = 0,
    runner: Runner = SERIAL,
) -> Reproduction:
    """Run the paper's tables again. Tables that share a cell share its trials.

    Each of ``learners`` adds a column to every table, with an entry where it applies.
    """
    numbers = sorted({whole("table", number, 1, len(TABLES)) for number in tables})
    if not numbers:
        raise InputError("no table was chosen")
    added = find_learners(learners)
    entries = [(number, *entry) for number in numbers for entry in _entries(number, added)]
    for learner in set(added) - {learner for *_, learner in entries}:
        reason = learner.refusal(TABLES[numbers[0]].rows[0].workload)
        raise InputError(f"{reason}. It applies to no cell of the chosen tables")
    repeats = whole("repeats", repeats, 1, MOST_TRIALS // len(entries))
    seed = whole("seed", seed, 0)
    results = runner.run(
        SweepTrial(cell, learner, repeat, seed)
        for *_, cell, learner in entries
        for repeat in range(repeats)
    )
    trials = trial_frame(results, SCORES).drop(columns=["ell", "condition"])
    layout = pd.DataFrame(
        [(n, row, *cell[: len(TABLE_CELL)], learner.name) for n, row, cell, learner in entries],
        columns=["table", "row", *TABLE_CELL, "learner"],
    )
    return Reproduction(
        provenance(added, tables=numbers, repeats=repeats, seed=seed),
        layout.merge(_means(trials), how="left"),
        trials,
        judge_trends(trials),
    )


def _entries(number: int, added: list[Learner]) -> Iterator[tuple[int, Cell, Learner]]:
    """(row's index, the cell that is run, learner), for the paper's columns and then the added."""
    table = TABLES[number]
    for row, name, cell in table.entries():
        yield table.rows.index(row), cell, BUILT_IN[name]
    for learner in added:
        if learner.name not in table.columns:
            rows = enumerate(table.rows)
            yield from ((i, row, learner) for i, row in rows if not learner.refusal(row.workload))


def _means(trials: pd.DataFrame) -> pd.DataFrame:
    """Means are over the trials that gave an answer; ``failed`` counts the others."""
    groups = trials.assign(failed=trials.failure != "").groupby([*TABLE_CELL, "learner"])
    return groups.agg(
        accuracy=("accuracy", "mean"),
        accuracy_se=("accuracy", "sem"),
        error=("error", "mean"),
        error_se=("error", "sem"),
        trials=("failed", "size"),
        failed=("failed", "sum"),
    ).reset_index()
