"""Errata F2 and F3 from closed forms: the bags needed, over the printed number, are unbounded.

No constant in an O() can then mend the printed number. Throughout, Σ = I and δ = 1/10.
"""

import numpy as np

from llpverify.claims.specification import BAGS, along, class_mean, class_variance
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from theory.as_printed import sample_sizes


def nearly_balanced_bags() -> Proofs:
    """With d = 2, r̂ is within ε = 1/10 of r* only if |across| ≤ 2ε |along| for the mean of m rows.

    The part across the normal is N(0, 1/m), with a density of at most √(m/2π), and independent of
    the part along it. So that has a chance of at most 4ε √((m η² + Var g_B)/2π).
    """

    def steps(k: Real) -> Steps:
        q = 2 * k + 1
        row = along(q, k)
        yield row.mean**2 == 2 / (np.pi * q**2)
        yield 0.16 * (q**2 * row.mean**2 + row.of_row) / (2 * np.pi) < 0.0625
        yield q**2 / sample_sizes.lemma_a_1(0.1, 0.1, 2) > q**2 / 600

    name = (
        "At q = 2k + 1, d = 2 and ε = 1/10, up to q² bags succeed with a chance of at most "
        "4ε √((q² η² + Var g_B)/2π) < 1/4, and q² is more than q²/600 times the printed number"
    )
    yield refutation(prove(name, steps, k="1..inf"))


def large_ell() -> Proofs:
    """Σ̂_D is a mean of m squares, whose variance is at least that between the kinds of pair.

    At q = 4 and k = 1, half the pairs have the labels 0 and 1, and half have 0 and 0.
    """

    def steps(ell: Real) -> Steps:
        means = class_mean(ell, 1) - class_mean(ell, 0)
        apart = means**2 + class_variance(ell, 1) - class_variance(ell, 0)
        yield means > class_mean(ell, 1) > ell
        yield apart > means**2 - 1
        yield (ell**2 - 1) ** 2 / 4 / sample_sizes.lemma_3_1(1, 0.1, 2, ell) > ell**2 / 50

    name = (
        "At q = 4, k = 1 and d = 2, the mean squares of the two kinds of pair differ by more than "
        "ℓ² - 1. So a root mean square error of 1 in Σ̂_D takes (ℓ² - 1)²/4 bags, which is more "
        "than ℓ²/50 times the printed number"
    )
    yield refutation(prove(name, steps, ell="[2, inf)"))


def small_ell() -> Proofs:
    def steps(q: Real, k: Real, ell: Real) -> Steps:
        needed = along(q, k, ell, gamma=0).of_row / 0.01
        yield needed / sample_sizes.lemma_3_1(0.1, 0.1, 2, ell) > 1 / (6 * ell**2)

    name = (
        "At d = 2, a root mean square error of 1/10 in the mean across the normal takes 100 rows, "
        "which is more than 1/(6ℓ²) times the printed number"
    )
    yield refutation(prove(name, steps, **BAGS, ell="(0, 1]"))


def any_epsilon() -> Proofs:
    def steps(n: Real) -> Steps:
        d, epsilon = n**4, n**2
        yield (d - 1) / (1 + epsilon) == n**2 - 1
        yield (n**2 - 1) / sample_sizes.lemma_3_1(epsilon, 0.1, d, 1) > n / 4

    name = (
        "At ℓ = 1, d = n⁴ and ε = n², the covariance of m rows across the normal has rank at most "
        "m and the mean trace d - 1. So a mean error of ε takes (d - 1)/(1 + ε) rows, which is "
        "more than n/4 times the printed number"
    )
    yield refutation(prove(name, steps, n="2..inf"))
