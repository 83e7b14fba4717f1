import numpy as np
import pytest

from llpverify.algorithms.baselines import random_search
from llpverify.algorithms.baselines.random_search import learn_random, most_satisfying
from llpverify.problems import Bags, Halfspace, fixed_count_bags, random_problem


@pytest.mark.parametrize("chunk", [1, 40, 2**15])
@pytest.mark.parametrize("most", [3, 400])
def test_the_best_candidate_is_that_of_a_plain_loop(monkeypatch, chunk, most):
    monkeypatch.setattr(random_search, "CHUNK_VALUES", chunk)
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, most + 1, 50)
    bags = Bags(rng.standard_normal((sizes.sum(), 3)), sizes, rng.integers(sizes + 1) * 1.0)
    normals, offsets = rng.standard_normal((30, 3)), rng.standard_normal(30)

    def loss(halfspace):
        misses = np.abs(bags.sums(halfspace.labels(bags.rows)) - bags.counts)
        return -bags.satisfied(halfspace).sum(), misses.sum()

    best = min(map(Halfspace, normals, offsets, strict=True), key=loss)
    assert most_satisfying(bags, normals, offsets).offset == best.offset


def test_planes_cut_the_data_wherever_it_lies():
    rng = np.random.default_rng(0)
    rows = fixed_count_bags(random_problem("general", 2, rng), 200, 3, 1, rng).rows
    near, far = Bags.from_array(rows, 1), Bags.from_array(rows + 1e6, 1)
    first, second = (
        learn_random(bags, np.random.default_rng(1), fit_intercept=True).halfspace
        for bags in (near, far)
    )
    assert np.array_equal(first.labels(near.rows), second.labels(far.rows))
    assert near.satisfied(first).mean() > 0.6
    assert learn_random(near, rng, fit_intercept=False).halfspace.offset == 0


@pytest.mark.parametrize("candidates", [0, 2.5, 10**9, "many"])
def test_a_bad_number_of_candidates_is_refused(candidates):
    bags, rng = Bags.from_array(np.ones((2, 2, 2)), 1), np.random.default_rng(0)
    with pytest.raises(ValueError, match="candidates must be a whole number"):
        learn_random(bags, rng, fit_intercept=False, candidates=candidates)
