import numpy as np
import pytest

from llpverify.algorithms.paper import mixed_types
from llpverify.problems import Bags


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("truth", [1, -1])
@pytest.mark.parametrize("given", [1, -1])
def test_the_plane_lies_midway_after_the_right_number_of_positives(rng, truth, given):
    rows = truth * rng.permutation(np.arange(40.0)).reshape(10, 4, 1)
    bags = Bags.from_array(rows, (truth * rows[..., 0] > 28.5).sum(axis=1))
    normal, offset = mixed_types.match_counts(bags, np.array([given]), fit_intercept=True)
    assert (normal.item(), offset) == (truth, -28.5)


def test_a_row_weighs_as_much_as_its_bag_leans():
    bags = Bags(np.zeros((7, 1)), np.array([4, 2, 1]), np.array([3.0, 1.0, 0.0]))
    assert mixed_types.eta_weights(bags).tolist() == [0.5] * 4 + [0, 0, -1]
