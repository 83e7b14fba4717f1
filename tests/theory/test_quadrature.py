"""The closed forms against the literal integrals of ``conftest.py``, to 1e-9 relative."""

import math

import numpy as np
import pytest

import theory

ELLS = [-30, -12.5, -8, -3, -0.4, 0, 1e-6, 1, 5.5, 7.99, 8.01, 20, 30]
TYPES = [(2, 1), (3, 1), (4, 2), (10, 8), (50, 35), (1000, 999), (10**8, 1), (10**8, 10**8 - 1)]
MIXTURES = [
    [0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0.5, 0],
    [0, 0, 0, 0, 0.25, 0.5, 0.25, 0, 0, 0, 0],
    [0.125, 0.25, 0.625],
    [0.5, 0, 0, 0.5],
]
MEAN = [0.3, -2.0, 40.0]
COV = [[2.0, 0.6, -0.03], [0.6, 1.0, 0.01], [-0.03, 0.01, 0.004]]
NORMAL = [0.5, -1.0, 3.0]


def close(value, exact, floor=0.0):
    """``floor`` is for an exact zero, which the oracle's 30 digits leave as about 1e-30."""
    np.testing.assert_allclose(value, np.array(exact, dtype=float), rtol=1e-9, atol=floor)


def offset_for(ell):
    return float(-ell * np.sqrt(np.dot(NORMAL, np.dot(COV, NORMAL))) - np.dot(NORMAL, MEAN))


@pytest.mark.parametrize("ell", ELLS)
def test_truncated_moments(literal, ell):
    for label in (0, 1):
        first, second = literal.moment(1, ell, label), literal.moment(2, ell, label)
        close(theory.truncated_mean(ell, label), first)
        close(theory.truncated_second_moment(ell, label), second)
        close(theory.truncated_variance(ell, label), second - first**2)
    close(theory.mean_gap(ell), literal.moment(1, ell, 1) - literal.moment(1, ell, 0))


@pytest.mark.parametrize(("q", "k"), TYPES)
def test_constants(literal, q, k):
    for ell in ELLS:
        mean, of_row, of_difference = literal.bag(q, {k: 1}, ell)
        kappa1, kappa2 = 1 - of_row, of_difference - 2 * of_row
        close(theory.eta(q, k, ell), mean, floor=1e-28)
        close(theory.kappa1(q, k, ell), kappa1, floor=1e-28)
        close(theory.kappa2(q, k, ell), kappa2)
        close(theory.kappa3(q, k, ell), kappa2 / ((1 - kappa1) * (1 - min(0, kappa1))))
        reciprocals = 1 / (2 - max(0, 2 * kappa1 - kappa2)) + 1 / (1 - max(0, kappa1))
        close(theory.theta(q, k, 7.0, ell), 2 * 7 * reciprocals)
        for gamma in (-1, -0.3, 0, 0.9, 1 - 1e-9, 1):
            close(theory.rho(gamma, q, k, ell), literal.rho(gamma, q, {k: 1}, ell))


@pytest.mark.parametrize(("q", "k"), TYPES[:6])
def test_printed_kappa3_gives_the_ratio_that_appendix_c1_states(literal, q, k):
    for ell in ELLS:
        stated = theory.as_printed.kappa3(q, k, ell) * (1 - max(0, theory.kappa1(q, k, ell)))
        close(stated, literal.rho(1, q, {k: 1}, ell) - 2)


@pytest.mark.parametrize("ell", [-30, -1.5, 0, 4, 30])
def test_bag_moments(literal, ell):
    problem = (MEAN, COV, NORMAL, offset_for(ell))
    cases = [(theory.bag_moments(*problem, q, k), q, {k: 1}) for q, k in TYPES[:6]]
    cases += [
        (theory.mixture_moments(*problem, w), len(w) - 1, dict(enumerate(w))) for w in MIXTURES
    ]
    for moments, q, weights in cases:
        for value, exact in zip(moments, literal.bag_moments(*problem, q, weights), strict=True):
            close(value, np.reshape(exact.tolist(), value.shape))


def test_lemma_b2_against_every_row_and_pair_of_a_finite_population():
    rng = np.random.default_rng(0)
    negatives, positives = rng.exponential(size=(3, 2)), rng.uniform(size=(3, 2))
    q, k = 3, 1
    bags = np.array([[a, b, c] for a in positives for b in negatives for c in negatives])
    rows = bags.reshape(-1, 2)
    z = np.concatenate([bags[:, i] - bags[:, j] for i in range(q) for j in range(q) if i != j])
    classes = [f for x in (negatives, positives) for f in (x.mean(0), np.cov(x.T, bias=True))]
    moments = theory.moments_from_classes(*classes, q, k)
    close(moments.mu_B, rows.mean(axis=0))
    close(moments.Sigma_B, np.cov(rows.T, bias=True))
    close(moments.Sigma_D, z.T @ z / len(z))


@pytest.mark.parametrize("weights", MIXTURES)
def test_mixtures(literal, weights):
    q, law = len(weights) - 1, dict(enumerate(weights))
    for ell in ELLS:
        _, of_row, of_difference = literal.bag(q, law, ell)
        close(theory.mixture_kappa2(weights, ell), of_difference - 2 * of_row)
        for gamma in (0, 0.6, 1):
            close(theory.mixture_rho(gamma, weights, ell), literal.rho(gamma, q, law, ell))


@pytest.mark.parametrize("weights", MIXTURES)
def test_printed_mixture_squares_the_weights(literal, weights):
    q = len(weights) - 1
    parts = [[w**2 * v for v in literal.bag(q, {k: 1}, 0)] for k, w in enumerate(weights)]
    _, of_row, of_difference = np.sum(parts, axis=0)
    close(theory.as_printed.mixture_rho(1, weights), of_difference / of_row)


@pytest.mark.parametrize("flip", [0, 0.1, 0.25, 0.49, 1])
def test_label_flips(literal, flip):
    q, k, flip = 10, 8, literal.mp.mpf(flip)
    law = dict.fromkeys(range(q + 1), 0)
    for lost in range(k + 1):
        for won in range(q - k + 1):
            chance = flip ** (lost + won) * (1 - flip) ** (q - lost - won)
            law[k - lost + won] += math.comb(k, lost) * math.comb(q - k, won) * chance
    for ell in (-30, 0, 1, 30):
        _, of_row, of_difference = literal.bag(q, law, ell)
        close(theory.flipped_kappa2(q, k, float(flip), ell), of_difference - 2 * of_row)


@pytest.mark.parametrize(
    ("angle", "ell", "other_ell"),
    [
        (0.3, 0, 0),
        (0.3, 0, -1),
        (1.0, 1.5, 0),
        (2.8, -1, 2),
        (1e-7, 0.7, 0.7),
        (1e-6, 1e-6, -1e-6),
        (1e-6, 2, 2 + 1e-6),
        (1e-4, 30, 30),
        (0.02, 30, 29.9),
        (1.2, -30, -30),
        (0.5, 8, 30),
        (3.0, 30, 30),
        (0.1, -30, 30),
    ],
)
def test_disagreement(literal, angle, ell, other_ell):
    exact = literal.disagreement(angle, ell, other_ell)
    close(theory.whitened_disagreement(angle, ell, other_ell), exact)
    close(theory.whitened_disagreement(angle, other_ell, ell), exact)


@pytest.mark.parametrize(("ell", "other_ell"), [(1e-9, -1e-9), (2, 2 + 1e-9), (30, 30 + 1e-9)])
def test_disagreement_of_nearly_equal_planes_is_off_by_rounding_only(literal, ell, other_ell):
    """Two terms as large as the tail mass cancel, and each has the condition number 1 + ℓ²."""
    rounding = 4 * np.finfo(float).eps * (1 + ell**2) * float(literal.mp.ncdf(-ell))
    exact = literal.disagreement(1e-9, ell, other_ell)
    close(theory.whitened_disagreement(1e-9, ell, other_ell), exact, floor=rounding)


@pytest.mark.parametrize(("ell", "other_ell"), [(0, 0), (0, 1), (-1, 0), (-2, 1), (29, 30)])
def test_disagreement_of_parallel_planes(literal, ell, other_ell):
    ncdf = literal.mp.ncdf
    close(theory.whitened_disagreement(0, ell, other_ell), ncdf(-ell) - ncdf(-other_ell))
    opposed = ncdf(-max(ell, -other_ell)) + ncdf(min(ell, -other_ell))
    close(theory.whitened_disagreement(np.pi, ell, other_ell), opposed)


def test_disagreement_in_the_original_coordinates(literal):
    mp, other, other_offset = literal.mp, [0.4, -1.1, 3.0], -122.0
    r, s, mean, cov = map(mp.matrix, (NORMAL, other, MEAN, COV))
    spread, other_spread = (mp.sqrt((v.T * cov * v)[0]) for v in (r, s))
    gamma = (r.T * cov * s)[0] / (spread * other_spread)
    other_ell = -(other_offset + (s.T * mean)[0]) / other_spread
    close(theory.gamma(COV, NORMAL, other), gamma)
    close(theory.ell(MEAN, COV, other, other_offset), other_ell)
    value = theory.disagreement(MEAN, COV, NORMAL, offset_for(0.5), other, other_offset)
    close(value, literal.disagreement(mp.acos(gamma), 0.5, other_ell))


@pytest.mark.parametrize(
    ("q", "k", "ell", "kappa1", "kappa2", "best"),
    [
        (2, 1, 0, 0, 1.27324, 3.27324),
        (3, 1, 0, 0.07074, 0.56588, 2.60896),
        (10, 8, 0, 0.22918, 0.09054, 2.11746),
        (4, 2, 1.5, -0.54002, 0.71931, 2.46708),
        (5, 1, -1, 0.18902, 0.26288, 2.32415),
    ],
)
def test_reference_values(q, k, ell, kappa1, kappa2, best):
    values = theory.kappa1(q, k, ell), theory.kappa2(q, k, ell), theory.rho(1, q, k, ell)
    assert values == pytest.approx((kappa1, kappa2, best), abs=5e-6)
