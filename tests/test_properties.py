"""Estimates from sampled bags against the paper's formulas, as plain Hypothesis tests.

Hypothesis draws the bag type, the offset ℓ and a seed, and NumPy draws the bags. Each quantity is
estimated on 30 independent batches, whose scatter gives the standard error of their mean.
"""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import theory
from llpverify.reference import estimate_moments, sample_bags

BATCHES, BAGS = 30, 1000

bag_types = st.integers(2, 6).flatmap(lambda q: st.tuples(st.just(q), st.integers(1, q - 1)))
ells = st.floats(-2, 2)
seeds = st.integers(0, 2**32)
property_settings = settings(max_examples=10, deadline=None, derandomize=True, database=None)


def estimates(mean, cov, normal, offset, q, k, seed):
    """μ_B, Σ_B and Σ_D by Algorithm 1, each with a first axis for the batches."""
    rng = np.random.default_rng(seed)
    batches = (sample_bags(mean, cov, normal, offset, BAGS, q, k, rng) for _ in range(BATCHES))
    return map(np.array, zip(*(estimate_moments(bags, rng) for bags in batches), strict=True))


def along_the_normal(q, k, ell, seed):
    """The mean and variance of a row, and the variance of a difference, for N(0, 1) cut at ℓ."""
    return (x.ravel() for x in estimates(np.zeros(1), np.eye(1), np.ones(1), -ell, q, k, seed))


def assert_close(batches, formula):
    """Six standard errors: by Student's t, a true formula fails about once in 600,000 times.

    The bias of these estimates is of the order 1/BAGS, which is small against that.
    """
    standard_error = batches.std(axis=0, ddof=1) / np.sqrt(BATCHES)
    assert np.all(abs(batches.mean(axis=0) - formula) <= 6 * standard_error + 1e-12 * abs(formula))


@property_settings
@given(bag_types, ells, seeds)
def test_eta_is_the_mean_of_a_row(bag, ell, seed):
    mean, _, _ = along_the_normal(*bag, ell, seed)
    assert_close(mean, theory.eta(*bag, ell))


@property_settings
@given(bag_types, ells, seeds)
def test_kappa1_is_the_variance_that_a_row_lacks(bag, ell, seed):
    _, of_row, _ = along_the_normal(*bag, ell, seed)
    assert_close(1 - of_row, theory.kappa1(*bag, ell))


@property_settings
@given(bag_types, ells, seeds)
def test_kappa2_is_the_extra_variance_of_a_difference(bag, ell, seed):
    _, of_row, of_difference = along_the_normal(*bag, ell, seed)
    assert_close(of_difference - 2 * of_row, theory.kappa2(*bag, ell))


@property_settings
@given(bag_types, ells, seeds)
def test_kappa3_gives_the_largest_ratio(bag, ell, seed):
    _, of_row, of_difference = along_the_normal(*bag, ell, seed)
    gap = theory.kappa3(*bag, ell) * (1 - min(0, theory.kappa1(*bag, ell)))
    assert_close(of_difference / of_row, 2 + gap)


@property_settings
@given(bag_types, ells, st.floats(1, 100), seeds)
def test_theta_comes_from_the_least_variances(bag, ell, condition, seed):
    """Across the normal they are 1 and 2. The formulas say where each is least, since the smaller
    of two noisy values would be biased."""
    _, of_row, of_difference = along_the_normal(*bag, ell, seed)
    kappa1, kappa2 = theory.kappa1(*bag, ell), theory.kappa2(*bag, ell)
    least_row = np.where(kappa1 > 0, of_row, 1)
    least_difference = np.where(2 * kappa1 > kappa2, of_difference, 2)
    theta = 2 * condition * (1 / least_difference + 1 / least_row)
    assert_close(theta, theory.theta(*bag, condition, ell))


@property_settings
@given(bag_types, st.integers(2, 4), st.floats(-1, 1), seeds)
def test_lemma_b2_gives_the_mean_and_both_covariances(bag, d, offset, seed):
    rng = np.random.default_rng([seed, d])
    root, mean, normal = rng.normal(size=(d, d)), rng.normal(size=d), rng.normal(size=d)
    problem = mean, root @ root.T + np.eye(d), normal / np.linalg.norm(normal), offset
    formulas = theory.bag_moments(*problem, *bag)
    for batches, formula in zip(estimates(*problem, *bag, seed), formulas, strict=True):
        assert_close(batches, formula)
