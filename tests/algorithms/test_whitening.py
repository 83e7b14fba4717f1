import numpy as np
import pytest

from llpverify.algorithms.whitening import whitening


def covariance(rows):
    return np.atleast_2d(np.cov(rows - rows[0], rowvar=False))


@pytest.mark.parametrize("units", [1.0, np.geomspace(1e-100, 1e100, 6)])
def test_constant_and_redundant_features_add_no_column_in_any_units(units):
    x = np.random.default_rng(0).standard_normal((200, 3))
    rows = np.column_stack([x, np.full(200, 0.1), x[:, 0] - 2 * x[:, 2], x[:, 1]]) * units
    W = whitening(covariance(rows))
    assert W.shape == (6, 3)
    assert not W[3].any()
    np.testing.assert_allclose(covariance(rows @ W), np.eye(3), atol=1e-12)


def test_features_that_are_nearly_alike_keep_their_difference():
    x = np.random.default_rng(0).standard_normal((200, 2))
    assert whitening(covariance(x @ [[1, 1], [0, 1e-5]])).shape == (2, 2)


def test_a_feature_that_varies_only_by_rounding_is_constant_given_its_mean():
    rows = np.array([[0.1 + 0.2, 1.0], [0.3, 2.0], [0.3, 0.0]])
    assert whitening(covariance(rows)).shape == (2, 2)
    assert whitening(covariance(rows), rows.mean(axis=0)).shape == (2, 1)


def test_nothing_is_left_of_constants():
    assert whitening(np.zeros((3, 3))).shape == (3, 0)
