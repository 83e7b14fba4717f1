import numpy as np
import pandas as pd
import pytest
from scipy import stats

from llpverify.experiments.compare.summary import summarise

LUCK = np.array([0.6, 0.7, 0.8, 0.65, 0.75])
WOBBLE = np.array([1, -1, 0, 2, -2])
ACCURACIES = {
    "best": LUCK,
    "tied": LUCK - 0.001 + 0.01 * WOBBLE,
    "just behind": LUCK - 0.002 + 0.0001 * WOBBLE,
    "erratic": LUCK - 0.1 + 0.1 * WOBBLE,
    "failing": np.append(LUCK[:4] + 0.05, np.nan),
    "supervised": LUCK + 0.1,
}


def summary(metric, learners=ACCURACIES, given=()):
    scores = pd.DataFrame(
        {"data": "d", "bags": "b", "bag_size": 4, "learner": name, "repeat": repeat, "seconds": 1}
        | {"accuracy": value, "auc": value, "log_loss": 1 - value}
        for name in learners
        for repeat, value in enumerate(ACCURACIES[name])
    )
    return summarise(scores, given).query("metric == @metric").set_index("learner")


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_pairing_decides_who_ties_with_the_best(metric):
    assert summary(metric).query("best").index.tolist() == ["best", "tied"]


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_the_gap_has_the_interval_of_a_paired_t_test(metric):
    row = summary(metric).loc["tied"]
    expected = stats.ttest_rel(ACCURACIES["supervised"], ACCURACIES["tied"]).confidence_interval()
    assert (row.gap - row.gap_interval, row.gap + row.gap_interval) == pytest.approx(expected)


def test_without_the_ceiling_the_first_learner_is_the_reference():
    found = summary("auc", ["tied", "best"])
    assert found.reference.tolist() == ["tied", "tied"]
    assert found.gap.tolist() == pytest.approx([0, -0.001])


def test_the_higher_ceiling_is_the_reference_under_any_name_and_does_not_compete():
    found = summary("auc", ["supervised", "tied", "best"], ["best=supervised-nonlinear"])
    assert set(found.reference) == {"best"}
    assert (found.ceiling.tolist(), found.best.tolist()) == ([1, 0, 1], [0, 1, 0])
