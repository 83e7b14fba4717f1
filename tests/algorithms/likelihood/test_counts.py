"""The count's likelihood and its derivatives, against the recursion in logarithms."""

import numpy as np
import pytest
from scipy.special import ive, logsumexp
from scipy.stats import binom

from llpverify.algorithms.likelihood.counts import LEAST_NOISE, Totals, count_likelihood


def fast(z, k, noise=0.0, high=None, heads=None):
    heads = np.ones(len(z), np.int64) if heads is None else np.array(heads)
    ends = np.array([k, k if high is None else high], float)
    return count_likelihood(Totals(np.array([len(z)]), heads, ends[:1], ends[1:]), z, float(noise))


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
        assert all(np.isfinite(part).all() for part in result[:5])
        assert result.log[0] <= 0
        assert np.abs(result.residual).max() <= 1 + 1e-7


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize(
    ("low", "high"), [(0, 4), (1, 40), (12, 17), (35, 40), (6.3, 6.3), (2.5, 9.25)]
)
def test_a_range_adds_up_its_counts_and_a_fraction_counts_in_part(low, high, noise):
    z, counts = np.random.default_rng(0).normal(-1, 1.5, 40), np.arange(41)
    inside = np.clip(counts - low + 1, 0, 1) * np.clip(high - counts + 1, 0, 1)

    def total(z):
        return logsumexp([slow(z, k, noise) for k in counts], b=inside)

    result, h = fast(z, low, noise, high), 1e-4 * np.eye(40)[0]
    assert result.log[0] == pytest.approx(total(z), abs=1e-7)
    assert result.residual[0] == pytest.approx((total(z + h) - total(z - h)) / 2e-4, abs=1e-7)


@pytest.mark.parametrize("k", [0, 9, 60, 131])
def test_a_row_with_a_head_count_is_that_many_rows(k):
    z, heads = np.array([-1.0, 0.5, 2.0, 0.3]), [100, 30, 1, 0]
    packed, spelled = fast(z, k, heads=heads), fast(np.repeat(z, heads), k)
    assert packed.log == pytest.approx(spelled.log, abs=1e-7)
    by_row = np.bincount(np.repeat(range(4), heads), spelled.residual, minlength=4)
    assert packed.residual == pytest.approx(by_row, abs=1e-6)
