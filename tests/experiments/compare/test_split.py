import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.experiments.fitted import Fitted
from llpverify.problems import Halfspace


def split_and_plane(data, rule):
    """The plane is that of least squares on the test rows' labels."""
    split = make_scenarios([data], [rule], None, {})[0].draw(0, 0)
    rows = np.pad(split.test.rows, [(0, 0), (0, 1)], constant_values=1)
    weights = 4 * np.linalg.lstsq(rows, split.test.labels - 0.5)[0]
    return split, Halfspace(weights[:-1], weights[-1])


def score(split, plane, log_odds):
    return split.score(Fitted.from_halfspace(plane, len(plane.normal), log_odds=log_odds))


def test_the_scores_are_scikit_learns():
    split, plane = split_and_plane("noisy", "random:4")
    truth, margins = split.test.labels, split.test.rows @ plane.normal + plane.offset
    assert score(split, plane, True) == pytest.approx(
        {
            "accuracy": accuracy_score(truth, margins > 0),
            "auc": roc_auc_score(truth, margins),
            "log_loss": log_loss(truth, expit(margins)),
            "bag_size": 4,
        }
    )


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_learner_without_probabilities_is_calibrated_whatever_its_scale(unit):
    split, plane = split_and_plane("gaussian", "random:4")
    scaled = Halfspace(unit * plane.normal, unit * plane.offset)
    assert score(split, scaled, False)["log_loss"] < score(split, plane, True)["log_loss"] / 2


@pytest.mark.parametrize(("rule", "is_forgiven"), [("fixed:1/2", True), ("fixed:1/3", False)])
def test_only_balanced_bags_are_scored_up_to_a_flip(rule, is_forgiven):
    split, plane = split_and_plane("centred", rule)
    right, flipped = score(split, plane, True), score(split, plane.complement(), True)
    assert (flipped == pytest.approx(right)) == is_forgiven
