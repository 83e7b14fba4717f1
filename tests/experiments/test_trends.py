import numpy as np
import pandas as pd

from llpverify.experiments.cells import Cell
from llpverify.experiments.tables import TABLES
from llpverify.experiments.trends import judge_trends


def invented_trials(mean_error, repeats=25):
    entries = {(cell, name): 0 for table in TABLES.values() for _, name, cell in table.entries()}
    trials = pd.DataFrame(
        [(*cell, name) for cell, name in entries], columns=[*Cell._fields, "learner"]
    )
    trials = trials.merge(pd.DataFrame({"repeat": range(repeats)}), how="cross")
    noise = 0.01 * np.random.default_rng(0).standard_normal(len(trials))
    return trials.assign(error=0.25 + mean_error(trials, noise))


def as_the_paper_says(t, noise):
    spectral = 0.001 * t.q + 0.02 * (t.q > 3) + 0.001 * t.d + 0.02 * (t.family == "general")
    spectral = spectral + 0.2 * t.flip**2 + 0.05 * (t.m == 100) - 0.2 + noise / 10
    mean = spectral + np.where(t.m == 100, -0.02, 0.02)
    kinds = [t.learner.str.startswith(name) for name in ("algorithm3", "algorithm")]
    return np.select(kinds, [mean, spectral], 0.2 + noise)


def test_each_trend_comes_out_where_it_is_planted_and_not_where_it_is_reversed():
    planted = judge_trends(invented_trials(as_the_paper_says))
    assert len(planted) == 20
    assert set(planted.verdict) == {"comes out"}
    reverse = judge_trends(invented_trials(lambda t, noise: -as_the_paper_says(t, noise)))
    assert set(reverse[reverse.trend != "steadier"].verdict) == {"contradicted"}


def test_noise_decides_no_more_trends_than_chance_allows():
    found = judge_trends(invented_trials(lambda t, noise: noise))
    assert (found.verdict != "undecided").sum() <= 3  # Four of 20 at 1% has chance 4e-5.


def test_two_data_sets_decide_no_trend():
    assert set(judge_trends(invented_trials(as_the_paper_says, repeats=2)).verdict) == {"undecided"}
