"""The count's likelihood and its derivatives, against the recursion in logarithms."""

import numpy as np
import pytest
from scipy.special import ive, logsumexp
from scipy.stats import binom

from llpverify.algorithms.likelihood.counts import LEAST_NOISE, count_likelihood
from llpverify.problems import Bags


def fast(z, k, noise=0.0):
    return count_likelihood(Bags.from_array(z.reshape(1, -1, 1), k), z, np.array([noise]))


def slow(z, k, noise):
    law = np.zeros(1)
    for each in z:
        zero, one = np.append(law, -np.inf), np.append(-np.inf, law)
        law = np.logaddexp(zero - np.logaddexp(0, each), one - np.logaddexp(0, -each))
    with np.errstate(divide="ignore"):
        return logsumexp(law + np.log(ive(abs(k - np.arange(len(law))), noise + LEAST_NOISE)))


@pytest.mark.parametrize("noise", [0, 0.01, 1, 50])
@pytest.mark.parametrize("q", [1, 2, 3, 10, 60])
def test_value_and_derivatives(q, noise):
    rng = np.random.default_rng(q)
    for width in (0.1, 1, 5):
        z = rng.normal(rng.normal(), width, q)
        for k in {0, q // 3, q // 2, q}:
            result, h = fast(z, k, noise), 1e-4 * np.eye(q)[0]
            # Nodes below exp(-19) are dropped; a central difference errs by about h².
            assert result.log[0] == pytest.approx(slow(z, k, noise), abs=1e-7)
            slope = (slow(z + h, k, noise) - slow(z - h, k, noise)) / 2e-4
            assert result.residual[0] == pytest.approx(slope, abs=1e-7)
            if noise:
                rise = slow(z, k, noise * 1.0001) - slow(z, k, noise * 0.9999)
                assert result.by_noise[0] == pytest.approx(rise / noise / 2e-4, 1e-6, 1e-7)


@pytest.mark.parametrize("k", [0, 1, 20_000, 30_000, 30_500, 99_999, 100_000])
def test_a_bag_of_100000_rows_is_binomial(k):
    result = fast(np.full(100_000, np.log(3 / 7)), k)
    near = binom.logpmf([k - 1, k, k + 1], 100_000, 0.3)
    expected = logsumexp(near, b=[LEAST_NOISE / 2, 1, LEAST_NOISE / 2])
    # At the ends a second count of noise adds (1e-7 · 2.3e5)² / 16 = 3e-5.
    assert result.log[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("scale", [20, 1e3, 1e300])
@pytest.mark.parametrize("noise", [0, 1e-3, 1e6])
def test_extreme_odds_give_proper_probabilities(scale, noise):
    z = scale * np.random.default_rng(0).standard_normal(500)
    for k in (0, 1, int((z > 0).sum()), 500):
        result = fast(z, k, noise)
        assert all(np.isfinite(part).all() for part in result)
        assert result.log[0] <= 0
        assert np.abs(result.residual).max() <= 1 + 1e-7
