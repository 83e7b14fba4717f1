"""What the claims ``undrawn-*`` leave out: the edges, and bad arguments."""

import numpy as np
import pytest

import theory
from llpverify import reference
from llpverify.errors import InputError
from llpverify.problems import shaped_problem

GOOD = {"mean": [0, 0], "cov": np.eye(2), "normal": [1, 0], "offset": 0, "m": 5, "q": 3, "k": 1}
pytestmark = pytest.mark.parametrize("pooled", [True, False])


@pytest.mark.parametrize(
    ("d", "q", "k", "ell"), [(1, 2, 1, 0), (3, 7, 2, -1), (3, 500, 1, 30), (2, 4, 3, -100)]
)
def test_very_many_bags_give_the_true_moments(d, q, k, ell, pooled):
    rng = np.random.default_rng(0)
    p = shaped_problem(d, rng, ell=ell, condition=d, shift=2)
    found = reference.sample_moments(p.mean, p.cov, *p.target, 1e18, q, k, rng, pooled=pooled)
    for part, true in zip(found, theory.bag_moments(p.mean, p.cov, *p.target, q, k), strict=True):
        np.testing.assert_allclose(part, true, rtol=0, atol=1e-7 * max(1, ell**2))


def test_few_bags_give_the_ranks_that_their_rows_would(pooled):
    rng, at = np.random.default_rng(0), (np.zeros(20), np.eye(20), np.ones(20), 0, 3, 4, 1)
    _, *ours = reference.sample_moments(*at, rng, pooled=pooled)
    _, *theirs = reference.estimate_moments(reference.sample_bags(*at, rng), rng, pooled=pooled)
    assert np.linalg.matrix_rank(ours).tolist() == np.linalg.matrix_rank(theirs).tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"m": 10**30}, "past what float64 resolves"),
        ({"m": 10**400}, "past what float64 resolves"),
        ({"m": 10**18, "mean": [0, 1e8]}, "past what float64 resolves"),
        ({"m": 10**18, "cov": [[1, 1 - 1e-8], [1 - 1e-8, 1]]}, "past what float64 resolves"),
        ({"m": 1}, "at least 2"),
        ({"m": np.inf}, "whole number"),
        ({"k": 3}, r"k .* 1\.\.2"),
        ({"q": 10**6}, "bag size"),
    ],
)
def test_a_bad_argument_is_named(change, cause, pooled):
    with pytest.raises(InputError, match=cause):
        reference.sample_moments(**GOOD | change, rng=np.random.default_rng(0), pooled=pooled)
