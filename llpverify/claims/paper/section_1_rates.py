"""Section 1: the exponents in the theorems' sample sizes.

No constant can refute an O(), so these claims test its exponents, on the algorithms as printed.
Each comparison has two entries: for the distance |r̂ - r*|, and for the error Pr[f ≠ h].
"""

from collections.abc import Callable
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theory
from llpverify.claims._repeats import learn_often
from llpverify.claims.learners import printed_angle
from llpverify.claims.paper._exponents import DELTA, EXPONENT, Exponents, Setting
from llpverify.claims.strategies import parameters
from llpverify.engine import Checks, Trial, claim, equal
from llpverify.problems.arrays import Floats
from theory import sample_sizes


def _errors_of(algorithm: int) -> Callable[[Trial, Setting, int], Floats]:
    def errors(trial: Trial, at: Setting, runs: int) -> Floats:
        size = (at.m, at.q, at.k, runs)
        found = learn_often(at.problem(), *size, trial.rng, algorithm, pooled=False)
        return np.column_stack([found.distance, found.error])

    return errors


def _for_mean(**shape: Any) -> Setting:
    """With the bags that bring Algorithm 3 within about 0.2 of r*."""
    at = Setting(m=0, **shape)
    return replace(at, m=ceil((at.d - 1) / (0.2 * theory.eta(at.q, at.k)) ** 2))


def _for_spectral(**shape: Any) -> Setting:
    """With the bags that bring Algorithm 2 or 4 within about 0.2 of r*."""
    at = Setting(m=0, **shape)
    from_one_bag = np.sqrt(at.condition) * printed_angle(1, at.d, at.q, at.k, at.ell)
    return replace(at, m=ceil((from_one_bag / 0.2) ** 2))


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
def mean_as_printed(trial: Trial, q: int) -> Checks:
    """O((d/ε²) log(d/δ)) bags suffice for Algorithm 3.

    Let x ~ N(0, I), and let bags be unbalanced. The bound does not grow with q. The bags needed
    grow as q² when k = (q - 1)/2, since the mean of a row then has the length √(2/π)/q. So this
    refutes the bound, unless its O() may hide q and k.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        return theory.as_printed.sample_sizes.lemma_a_1(epsilon, DELTA, at.d)

    exponents = Exponents(trial, _errors_of(algorithm=3), bound)
    yield exponents.in_parameter("q", _for_mean(q=3, k=1), _for_mean(q=q, k=q // 2), runs=64)


@claim(
    "lemma-A.1-corrected",
    "Lemma A.1, Theorem 1.3",
    formula=r"m \ge O\left(\frac{d}{\eta^2\,\varepsilon^2}\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F2",
    examples=1,
)
def mean_corrected(trial: Trial) -> Checks:
    """The bags that Algorithm 3 needs grow no faster than (d/(η ε)²) log(d/δ) in d, 1/η and 1/ε.

    Let x ~ N(0, I), let f pass through the origin, and let bags be unbalanced. Then so many bags
    put r̂ within ε of r* (Lemma A.1), and give an error of at most ε (Theorem 1.3).
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        sizes = sample_sizes.lemma_a_1, sample_sizes.theorem_1_3
        return [size(epsilon, DELTA, at.d, at.q, at.k) for size in sizes]

    exponents = Exponents(trial, _errors_of(algorithm=3), bound)
    start = _for_mean(d=4, q=6, k=1)
    yield exponents.in_accuracy(start, times=16, runs=200)
    yield exponents.in_parameter("d", start, _for_mean(d=20, q=6, k=1), runs=100)
    yield exponents.in_parameter("1/|η|", start, _for_mean(d=4, q=5, k=2), runs=350)


@claim(
    "theorem-1.4-rates",
    "Lemma 4.1, Theorem 1.4",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\; C^4 q^4\right),\quad "
    r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\; C^6 q^8\right)",
    form="printed",
    examples=1,
)
def centred(trial: Trial) -> Checks:
    """The bags that Algorithm 2 needs grow no faster than the bounds in 1/ε, d, q and λmax/λmin.

    Let x ~ N(0, Σ) with C = λmax/λmin, and let f pass through the origin. Then
    O((d/ε⁴) log(d/δ) C⁴ q⁴) bags put ±r̂ within ε of r* (Lemma 4.1), and with C⁶ q⁸ in the place of
    C⁴ q⁴ they give an error of at most ε (Theorem 1.4).
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        sizes = sample_sizes.lemma_4_1, sample_sizes.theorem_1_4
        return [size(epsilon, DELTA, at.d, at.q, at.condition) for size in sizes]

    yield from _shared_exponents(Exponents(trial, _errors_of(algorithm=2), bound), ell=0)


@claim(
    "theorem-1.5-rates",
    "Lemma C.1, Theorem 1.5",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^4}\log\frac{d}{\delta}\;"
    r"\max(1, \ell^2)\, C^4 q^4\right)",
    form="corrected",
    examples=1,
)
def general(trial: Trial) -> Checks:
    """The bags that Algorithm 4 needs grow no faster than the bounds, also in ℓ and |μ|.

    Let x ~ N(μ, Σ), and let f be any halfspace, ℓ spreads from the mean. Then max(1, ℓ²) times the
    bags of Lemma 4.1 put ±r̂ within ε of r* (Lemma C.1). For an error of at most ε, Theorem 1.5
    asks for further powers of q, λmax/λmin, |μ| and the mass of the rarer class.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        shared = (epsilon, DELTA, at.d, at.q, at.condition, at.ell)
        return [sample_sizes.lemma_c_1(*shared), sample_sizes.theorem_1_5(*shared, at.shift)]

    exponents = Exponents(trial, _errors_of(algorithm=4), bound)
    yield from _shared_exponents(exponents, ell=1)
    near, far = (_for_spectral(d=4, q=2, ell=1, shift=shift) for shift in (1, 1000))
    yield exponents.in_parameter("|μ|", near, far, runs=32)
    near, far = (_for_spectral(d=4, q=2, ell=ell) for ell in (2, 16))
    yield exponents.in_parameter("ℓ", near, far, runs=32)


def _shared_exponents(exponents: Exponents, ell: float) -> Checks:
    """Bags of two are cheapest, and the algorithms work on them as on any others."""

    def at(d: int = 4, q: int = 2, **shape: Any) -> Setting:
        return _for_spectral(d=d, q=q, ell=ell, **shape)

    yield exponents.in_accuracy(at(), times=8, runs=32)
    yield exponents.in_parameter("d", at(d=4), at(d=16), runs=100)
    yield exponents.in_parameter("λmax/λmin", at(condition=1), at(condition=4), runs=32)
    yield exponents.in_parameter("q", at(d=3, q=3, k=1), at(d=3, q=6, k=2), runs=64)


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
        exponents = Exponents(trial, _errors_of(algorithm), lambda epsilon, _: epsilon**-2)
        start = _for_spectral(d=4, q=2, ell=ell)
        measured, stated = exponents.powers_of_accuracy(start, times=16, runs=200)
        yield equal("power of 1/ε", measured, stated, **EXPONENT)
