"""Trials as a tidy table, and the record of what produced them."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd

from llpverify.experiments.cells import Cell
from llpverify.experiments.fingerprint import library_versions, own_code
from llpverify.experiments.trials import Outcome, Trial

CELL = list(Cell._fields)


def trial_frame(outcomes: Mapping[Trial, Outcome]) -> pd.DataFrame:
    """One row a trial: the fields of its cell, its learner, repeat and seed, and its outcome."""
    rows = [
        (*trial.cell, trial.learner.name, trial.repeat, trial.seed, *outcome)
        for trial, outcome in outcomes.items()
    ]
    return pd.DataFrame(rows, columns=[*CELL, "learner", "repeat", "seed", *Outcome._fields])


def failures(trials: pd.DataFrame) -> pd.DataFrame:
    """Each learner's distinct failures: how many trials had it, and the first of them."""
    groups = trials[trials.failure != ""].groupby(["learner", "failure"], sort=False)
    first = groups[["d", "q", "k", "m", "repeat"]].first()
    return first.assign(trials=groups.size()).reset_index()


def provenance(**settings: Any) -> dict[str, Any]:
    """The settings of a run, with the digest of its code and the versions that it ran on."""
    versions = {"llpverify": version("llpverify"), **library_versions()}
    return {**settings, "code": own_code(), "versions": versions}
