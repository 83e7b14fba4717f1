"""``theory.moments`` against literal sums and integrals."""

import numpy as np
import pytest
from theory_cases import COV, MEAN, MIXTURES, NORMAL, TYPES, close, offset_for

import theory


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
