"""Trials as a tidy table, and the record of what produced them."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from llpverify.experiments.fingerprint import library_versions, own_code
from llpverify.experiments.learners import Learner
from llpverify.experiments.trials import SweepTrial, TrialResult


def trial_frame(
    results: Mapping[SweepTrial, TrialResult], scores: Sequence[str] = ()
) -> pd.DataFrame:
    """One row a trial: its source's fields, its learner, repeat and seed, and its result.

    The ``scores`` that are named get a column even if every trial failed.
    """
    return pd.DataFrame(
        {
            **getattr(source, "_asdict", dict)(),
            "learner": learner.name,
            "repeat": repeat,
            "seed": seed,
            **dict.fromkeys(scores, float("nan")),
            **result.scores,
            "seconds": result.seconds,
            "failure": result.failure,
        }
        for (source, learner, repeat, seed), result in results.items()
    )


def provenance(learners: Iterable[Learner], /, **settings: Any) -> dict[str, Any]:
    """The settings of a run, with the digests of its code and the versions that it ran on."""
    return {
        **settings,
        "code": own_code(),
        "learner_code": {each.name: each.code for each in learners if each.code != ""},
        "versions": {"llpverify": version("llpverify"), **library_versions()},
    }
