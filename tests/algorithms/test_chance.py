import numpy as np
import pytest

from llpverify.algorithms import chance
from llpverify.problems import Bags, Halfspace


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_lead_of_an_unrelated_halfspace_is_at_most_standard_normal(rng):
    sizes = rng.integers(1, 12, 200)
    counts, halfspace = rng.binomial(sizes, 0.5) * 1.0, Halfspace(np.ones(1))
    draws = rng.standard_normal((1000, sizes.sum(), 1))
    leads = [chance.lead_over_chance(Bags(rows, sizes, counts), halfspace) for rows in draws]
    assert np.mean(leads) < 4 / np.sqrt(1000)
    assert np.std(leads) == pytest.approx(1, abs=4 / np.sqrt(2 * 1000))


def test_the_error_of_a_count_is_squared_and_divided_by_the_size():
    bags = Bags(np.ones((6, 1)), np.array([4, 2]), np.array([1.0, 1.0]))
    assert chance.count_error(bags, Halfspace(np.ones(1))) == 3**2 / 4 + 1 / 2


@pytest.mark.parametrize(
    ("k", "normal", "status"),
    [(1, [1, 0], "unchecked"), (2, [1, 0], "up_to_flip"), (1, [0, 1], "undetermined")],
)
def test_a_search_is_never_called_determined(rng, k, normal, status):
    rows = rng.standard_normal((200, 4, 2))
    rows[..., 0] = np.where(np.arange(4) < k, 1, -1)
    found = chance.diagnose_search(Bags.from_array(rows, k), Halfspace(np.array(normal)))
    assert found.status == status
