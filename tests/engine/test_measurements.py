"""p-values and powers are what they say, by simulation under known truths."""

import numpy as np
import pytest
from scipy.stats import binom

from llpverify.engine.measurements import ratio_of_means
from llpverify.verification import at_least, at_most, equal, function_of_means, mean_of, rate_of

REPEATS = 20_000
SURPRISE = 1e-7
"""Each count below lies in its binomial range but for this chance on either side."""

LAWS = {
    "normal": (lambda rng, size: rng.standard_normal(size) + 1, 12),
    "chi-square": (lambda rng, size: rng.standard_normal(size) ** 2, 600),
    "exponential": (lambda rng, size: rng.standard_exponential(size), 300),
}


def assert_rate(events, rate, *, or_less=False):
    low, high = binom.ppf(SURPRISE, events.size, rate), binom.isf(SURPRISE, events.size, rate)
    assert (0 if or_less else low) <= events.sum() <= high


@pytest.mark.parametrize("law", LAWS)
def test_p_values_of_a_mean_are_uniform(law):
    draw, n = LAWS[law]
    estimate = mean_of(draw(np.random.default_rng(0), (n, REPEATS)))
    for compare in (equal, at_most, at_least):
        for level in (0.5, 0.1, 0.01, 0.001):
            assert_rate(compare("mean", estimate, 1).p_values < level, level)


def test_a_handful_of_samples_keeps_its_far_tail():
    """An estimate of skewness from four samples is mostly noise, and would fatten the tail."""
    estimate = mean_of(1 + np.random.default_rng(0).standard_normal((4, 400_000)))
    assert_rate(equal("mean", estimate, 1).p_values < 1e-4, 1e-4)


def test_a_paired_ratio_has_the_standard_error_that_it_states():
    rng = np.random.default_rng(0)
    below = 1 + rng.standard_exponential((2000, 100))
    ratios = [ratio_of_means(2 * b + rng.standard_normal(100), b) for b in below]
    assert_rate(np.array([abs(r.value - 2) > 1.984 * r.standard_error for r in ratios]), 0.05)


def test_p_values_of_a_ratio_of_means_are_uniform():
    rng = np.random.default_rng(0)
    below = rng.standard_exponential((512, REPEATS // 2))
    above = 2 * below + rng.standard_normal(below.shape)
    p_values = equal("ratio", function_of_means(np.divide, above, below), 2).p_values
    for level in (0.5, 0.1, 0.01, 0.001):
        assert_rate(p_values < level, level)


@pytest.mark.parametrize(("n", "rate"), [(10, 0.5), (1000, 0.002), (10**6, 0.3)])
def test_p_values_of_a_rate_are_never_too_small(n, rate):
    counts = np.random.default_rng(0).binomial(n, rate, REPEATS)
    for compare in (equal, at_most, at_least):
        for level in (0.1, 0.01, 0.001):
            p_values = compare("rate", rate_of(counts, n), rate).p_values
            assert_rate(p_values < level, level, or_less=True)


def test_a_detectable_shift_of_a_mean_is_detected_399_times_in_400():
    noise = np.random.default_rng(0).standard_normal((400, REPEATS))
    detectable = np.median(equal("mean", mean_of(1 + noise), 1).detectable(1e-5))
    assert_rate(equal("mean", mean_of(1 + detectable + noise), 1).p_values >= 1e-5, 0.0025)


@pytest.mark.parametrize(("compare", "side"), [(at_most, 1), (at_least, -1)])
def test_a_detectable_shift_of_a_rate_is_detected_399_times_in_400(compare, side):
    detectable = compare("rate", rate_of(60, 200), 0.3, scale=1).detectable(1e-5)
    counts = np.random.default_rng(0).binomial(200, 0.3 + side * detectable, REPEATS)
    assert_rate(compare("rate", rate_of(counts, 200), 0.3).p_values >= 1e-5, 0.0025)
