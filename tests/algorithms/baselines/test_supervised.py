import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from llpverify.algorithms.baselines.supervised import learn_nonlinear, learn_supervised
from llpverify.problems import random_problem
from llpverify.problems.real import load_real
from llpverify.problems.synthetic import draw_rows


def test_separable_rows_are_separated():
    rng = np.random.default_rng(0)
    data = draw_rows(random_problem("general", 5, rng, offset=True), "gaussian", 3000, rng)
    plane = learn_supervised(data.rows, data.labels, rng).halfspace
    assert np.array_equal(plane.labels(data.rows), data.labels)


def test_rows_that_are_separable_by_luck_get_a_penalty():
    data = load_real("breast-cancer")
    train, test = data.take(np.arange(569) % 2 == 0), data.take(np.arange(569) % 2 == 1)
    normal, offset = learn_supervised(train.rows, train.labels, np.random.default_rng(0)).halfspace
    assert (
        log_loss(test.labels, expit(test.rows @ normal + offset)) < 0.25
    )  # No penalty gives 0.66.


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="same label"):
        learn_supervised(np.eye(4), np.ones(4, dtype=bool), np.random.default_rng(0))


def test_the_nonlinear_ceiling_learns_a_ring():
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((800, 2))
    labels = np.hypot(*rows.T) < 1.18
    model = learn_nonlinear(rows[:300], labels[:300], rng)
    assert model.score(rows[300:], labels[300:]) > 0.95


@pytest.mark.parametrize("n", [30, 300])
def test_the_nonlinear_ceiling_is_the_plane_where_the_log_odds_are_linear(n):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((n, 2))
    assert learn_nonlinear(rows, 3 * rows[:, 0] > rng.logistic(size=n), rng).halfspace.normal[0] > 1
