import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from llpverify.algorithms.baselines.supervised import learn_supervised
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
