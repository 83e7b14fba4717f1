"""The exponents of the learners' sample sizes."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theory
from llpverify.verification import Checks, Trial, claim, equal
from llpverify.verification.claims._repeats import (
    DELTA,
    WHOLE_POWERS,
    Bound,
    Measured,
    Setting,
    accuracy_within,
    learn_often,
    power_of_accuracy,
    power_within,
)
from llpverify.verification.strategies import parameters
from theory import sample_sizes, sharp


def _measure(trial: Trial, algorithm: int, runs: int, more: float = 1, **shape: Any) -> Measured:
    """|r̂ - r*| and Pr[f ≠ h] as printed, from ``more`` times the bags that bring r̂ to 0.3."""
    at = Setting(0, **shape)
    variance = 1e6 * sharp.angle_variance(1e6, at.d, at.q, at.k, at.ell, algorithm, pooled=False)
    at = replace(at, m=ceil(more * at.condition * variance / 0.3**2))
    size = at.m, at.q, at.k, trial.size(runs)
    found = learn_often(at.problem(), *size, trial.rng, algorithm, pooled=False)
    return Measured(at, np.column_stack([found.distance, found.error]))


@claim(
    "lemma-A.1-printed",
    "Lemma A.1, Theorem 1.3",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F2",
    over=parameters(q=st.sampled_from([7, 9])),
    examples=2,
    expected="refuted",
)
def mean_rate_as_printed(trial: Trial, q: int) -> Checks:
    """The bags that Algorithm 3 needs do not grow with the bag size.

    They grow as q² when k = (q - 1)/2, since the mean of a row is then √(2/π)/q. A constant cannot
    refute an O(); this exponent does, unless the O() may hide q and k.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        return theory.as_printed.sample_sizes.lemma_a_1(epsilon, DELTA, at.d)

    small, large = _measure(trial, 3, 64), _measure(trial, 3, 64, q=q, k=q // 2)
    yield power_within(bound, "q", q / 3, small, large)


@claim(
    "lemma-A.1-corrected",
    "Lemma A.1, Theorem 1.3",
    formula=r"m \ge O\left(\frac{d}{\eta^2\,\varepsilon^2}\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F2",
    examples=1,
)
def mean_rate(trial: Trial) -> Checks:
    """The bags that Algorithm 3 needs grow no faster than d/(η ε)².

    A constant cannot refute an O(), so this tests the exponents, and all three are tight. In each
    comparison the first entry is for |r̂ - r*| and the second for the error.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        sizes = sample_sizes.lemma_a_1, sample_sizes.theorem_1_3
        return [size(epsilon, DELTA, at.d, at.q, at.k) for size in sizes]

    easy = {"runs": 64, "q": 6, "k": 1}
    base = _measure(trial, 3, d=4, **easy)
    yield accuracy_within(bound, base, _measure(trial, 3, d=4, more=32, **easy))
    yield power_within(bound, "d", 5, base, _measure(trial, 3, d=20, **easy))
    yield power_within(bound, "1/|η|", 10 / 3, base, _measure(trial, 3, 64, d=4, q=5, k=2))


@claim(
    "theorem-1.4-rates",
    "Lemma 4.1, Theorem 1.4",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\; C^4 q^4\right),\quad "
    r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\; C^6 q^8\right)",
    form="printed",
    examples=1,
)
def centred_rates(trial: Trial) -> Checks:
    """The bags that Algorithm 2 needs grow no faster than the bounds in 1/ε, d, q and λmax/λmin.

    A constant cannot refute an O(), so this tests the exponents; only that of d is tight. In each
    comparison the first entry is for Lemma 4.1 and the second for Theorem 1.4.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        sizes = sample_sizes.lemma_4_1, sample_sizes.theorem_1_4
        return [size(epsilon, DELTA, at.d, at.q, at.condition) for size in sizes]

    yield from _spectral_rates(trial, 2, bound)


@claim(
    "theorem-1.5-rates",
    "Lemma C.1, Theorem 1.5",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\;"
    r"\max(1, \ell^2)\, C^4 q^4\right)",
    form="corrected",
    examples=1,
)
def general_rates(trial: Trial) -> Checks:
    """The bags that Algorithm 4 needs grow no faster than the bounds, also in ℓ and |μ|.

    A constant cannot refute an O(), so this tests the exponents; those of d, and of ℓ in
    Lemma C.1, are tight. The first entry of each comparison is for the lemma, the second for the
    theorem.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        shared = (epsilon, DELTA, at.d, at.q, at.condition, at.ell)
        return [sample_sizes.lemma_c_1(*shared), sample_sizes.theorem_1_5(*shared, at.shift)]

    yield from _spectral_rates(trial, 4, bound, ell=1)
    near, far = (_measure(trial, 4, 32, d=4, q=2, ell=1, shift=shift) for shift in (1, 1000))
    yield power_within(bound, "|μ|", 1000, near, far)
    near, far = (_measure(trial, 4, 64, d=4, q=2, ell=ell) for ell in (2, 16))
    yield power_within(bound, "ℓ", 8, near, far)


def _spectral_rates(trial: Trial, algorithm: int, bound: Bound, ell: float = 0.0) -> Checks:
    """Bags of two are cheapest, and the algorithms work on them as on any others."""

    def measure(runs: int, **shape: Any) -> Measured:
        return _measure(trial, algorithm, runs, **{"d": 4, "q": 2, "ell": ell} | shape)

    base = measure(96)
    yield accuracy_within(bound, base, measure(32, more=12))
    yield power_within(bound, "d", 4, base, measure(32, d=16))
    yield power_within(bound, "λmax/λmin", 6, base, measure(32, condition=6))
    yield power_within(bound, "q", 3, measure(128, d=3, q=3), measure(56, d=3, q=9, k=3))


@claim(
    "true-power-of-epsilon",
    "Section 1.4",
    formula=r"m = \Theta(\varepsilon^{-2})",
    examples=1,
)
def true_power_of_epsilon(trial: Trial) -> Checks:
    """Algorithms 2 and 4 need bags in proportion to 1/ε², so the paper's 1/ε⁴ is not tight.

    The proof bounds the ratio ρ everywhere and takes a square root, where an eigenvector moves
    only in proportion to the noise.
    """
    for algorithm, ell in ((2, 0), (4, 1)):
        few = _measure(trial, algorithm, 160, d=6, q=2, ell=ell)
        many = _measure(trial, algorithm, 48, 32, d=6, q=2, ell=ell)
        yield equal("power of 1/ε", power_of_accuracy(few, many), 2, **WHOLE_POWERS)
