"""Algorithms 1 to 4 against literal transcriptions, and on bad input."""

from functools import partial
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llpverify import reference
from llpverify.algorithms.paper import BagStream
from llpverify.algorithms.paper.algorithm1 import algorithm1
from llpverify.algorithms.paper.algorithm4 import place_plane
from llpverify.problems import Bags, Halfspace

LEARNERS = [reference.learn_centered, reference.learn_mean, reference.learn_general]
SPECTRAL = [reference.learn_centered, reference.learn_general]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shift", [0, 1e8])
def test_pooled_moments_average_every_row_and_every_pair(shift, rng):
    bags = rng.standard_normal((3000, 4, 3)) + shift
    exact = bags - shift
    z = np.concatenate([exact[:, i] - exact[:, j] for i, j in permutations(range(4), 2)])
    mu_B, Sigma_B, Sigma_D = reference.estimate_moments(bags, rng)
    np.testing.assert_allclose(mu_B, shift + exact.mean(axis=(0, 1)), rtol=1e-15, atol=1e-13)
    np.testing.assert_allclose(Sigma_B, np.cov(exact.reshape(-1, 3).T, bias=True), atol=1e-12)
    np.testing.assert_allclose(Sigma_D, z.T @ z / len(z), atol=1e-12)


def test_batches_add_up(rng):
    bags = rng.standard_normal((90, 3, 2))
    batched = algorithm1(np.split(bags, [1, 50]), rng)
    for part, whole in zip(batched, reference.estimate_moments(bags, rng), strict=True):
        np.testing.assert_allclose(part, whole, atol=1e-13)


@given(st.data(), st.integers(2, 4))
def test_the_offset_search_is_optimal_also_on_ties(data, q):
    values = st.lists(st.lists(st.integers(-3, 3), min_size=q, max_size=q), min_size=1, max_size=8)
    rows, k = np.array(data.draw(values), dtype=float)[..., None], data.draw(st.integers(1, q - 1))
    bags = Bags.from_array(rows, k)
    every = [Halfspace(np.array([s]), c / 2) for s in (1.0, -1.0) for c in range(-8, 9)]
    found = bags.satisfied(place_plane(BagStream.of(rows, k), np.ones(1))).sum()
    assert found == max(bags.satisfied(halfspace).sum() for halfspace in every)


def test_a_tie_between_the_signs_does_not_go_to_the_one_given_first():
    rows = np.array([[[0.0], [1.0], [5.0]]])
    for sign in (1, -1):
        normal, offset = place_plane(BagStream.of(rows, 1), np.array([sign], dtype=float))
        assert (normal[0], offset) == (1, -3)


def test_the_offset_search_separates_neighbouring_doubles():
    rows = np.array([[[1.0], [np.nextafter(1, 2)]]])
    assert Bags.from_array(rows, 1).satisfied(place_plane(BagStream.of(rows, 1), np.ones(1))).all()


@pytest.mark.parametrize("pooled", [True, False])
class TestBadInput:
    @pytest.mark.parametrize("learn", LEARNERS)
    @pytest.mark.parametrize("k", [0, 3, -1, 1.5, None])
    def test_k_outside_the_bag(self, learn, k, pooled, rng):
        with pytest.raises(ValueError, match=r"k .* in 1\.\.2"):
            learn(rng.standard_normal((20, 3, 2)), k, rng, pooled=pooled)

    @pytest.mark.parametrize("bad", [np.nan, np.inf])
    def test_nan_anywhere(self, bad, pooled, rng):
        bags = rng.standard_normal((20, 3, 2))
        bags[17, 2, 1] = bad
        for function in (reference.estimate_moments, *(partial(f, k=1) for f in LEARNERS)):
            with pytest.raises(ValueError, match=r"NaN or infinity, first at index \[17, 2, 1\]"):
                function(bags, rng=rng, pooled=pooled)

    @pytest.mark.parametrize("learn", SPECTRAL)
    @pytest.mark.parametrize(
        ("column", "cause"),
        [
            (lambda x: 0.1, "feature 2 is constant"),
            (lambda x: 0.3 * x[..., 0] - x[..., 1] + 5, "linearly dependent"),
        ],
    )
    def test_singular_covariance(self, learn, column, cause, pooled, rng):
        bags = rng.standard_normal((500, 3, 3)) / 10
        bags[..., 2] = column(bags)
        with pytest.raises(ValueError, match=f"singular.*{cause}"):
            learn(bags, 1, rng, pooled=pooled)

    @pytest.mark.parametrize("learn", SPECTRAL)
    @pytest.mark.parametrize("m", [0, 1, 4])
    def test_too_few_bags(self, learn, m, pooled, rng):
        with pytest.raises(ValueError, match="too few bags"):
            learn(rng.standard_normal((m, 3, 4)), 1, rng, pooled=pooled)

    def test_balanced_bags_for_algorithm_3(self, pooled, rng):
        with pytest.raises(ValueError, match="balanced"):
            reference.learn_mean(rng.standard_normal((20, 4, 2)), 2, rng, pooled=pooled)

    @pytest.mark.parametrize("learn", LEARNERS)
    def test_rows_without_bags(self, learn, pooled, rng):
        with pytest.raises(ValueError, match=r"shape \(m, q, d\)"):
            learn(rng.standard_normal((20, 2)), 1, rng, pooled=pooled)

    def test_a_mean_of_zero(self, pooled, rng):
        with pytest.raises(ValueError, match="no direction"):
            reference.learn_mean(np.zeros((20, 3, 2)), 1, rng, pooled=pooled)
