"""Section 3: the exponents in the estimator's sample sizes.

These are Lemma 3.1 and, behind it, Lemmas E.8 to E.12. No constant can refute an O(), so the
claims test its exponents, on Algorithm 1 as printed. A comparison of covariances has three entries:
for rows about their true mean (Lemma E.9), for rows about their own mean (Lemmas E.10 and E.11),
and for differences of rows (Lemma E.12).
"""

import numpy as np
from numpy.typing import ArrayLike

import theory
from llpverify.arrays import Floats
from llpverify.claims.paper import _unbounded
from llpverify.claims.paper._exponents import DELTA, EXPONENT, Exponents, Setting
from llpverify.engine import Checks, Proofs, Trial, at_most, claim, equal, provable
from llpverify.problems.undrawn import Oracle
from theory import sample_sizes

COVARIANCE_LEMMAS = "Lemma 3.1, Lemma E.9, Lemma E.10, Lemma E.11, Lemma E.12"


def _deviations(trial: Trial, at: Setting, runs: int) -> list[Floats]:
    """The estimates of μ_B, Σ_B and Σ_D less their true values, with a row for each run."""
    problem = at.problem()
    truth = theory.bag_moments(problem.mean, problem.cov, *problem.target, at.q, at.k)
    oracle = Oracle(problem, at.q, at.k)
    found = [oracle.moments(at.m, trial.rng, pooled=False) for _ in range(runs)]
    return [np.array(part) - true for *part, true in zip(*found, truth, strict=True)]


def _error_of_the_mean(trial: Trial, at: Setting, runs: int) -> Floats:
    """In the Euclidean norm, and in units of √λmax."""
    mean, _, _ = _deviations(trial, at, runs)
    return np.asarray(np.linalg.norm(mean, axis=1, keepdims=True) / np.sqrt(at.condition))


def _errors_of_the_covariances(trial: Trial, at: Setting, runs: int) -> Floats:
    """In the operator norm, and in units of λmax."""
    mean, rows, pairs = _deviations(trial, at, runs)
    matrices = np.stack([rows + mean[:, :, None] * mean[:, None, :], rows, pairs], axis=1)
    return np.asarray(np.abs(np.linalg.eigvalsh(matrices)).max(axis=-1) / at.condition)


def _corrected_for_the_mean(epsilon: float, at: Setting) -> ArrayLike:
    return sample_sizes.lemma_e_8(epsilon, DELTA, at.d, at.ell)


def _corrected_for_the_covariances(epsilon: float, at: Setting) -> ArrayLike:
    sizes = sample_sizes.lemma_e_9, sample_sizes.lemma_e_11, sample_sizes.lemma_e_12
    return [size(epsilon, DELTA, at.d, at.ell) for size in sizes]


@provable(
    "small-ell-printed",
    "Lemma 3.1, Lemma E.8",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\,\ell^2\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F3",
    expected="refuted",
)
def small_ell_as_printed() -> Proofs:
    """O((d/ε²) O(ℓ²) log(d/δ)) rows give their mean within ε.

    Read to the letter, that asks for no rows at all as ℓ tends to 0, where the rows needed in fact
    stay level. It is a slip of notation: O(ℓ²) is meant for large ℓ.
    """
    return _unbounded.small_ell()


@claim(
    "small-ell-corrected",
    "Lemma 3.1, Lemma E.8",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\max(1, \ell^2)\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F3",
    examples=1,
)
def mean_corrected(trial: Trial) -> Checks:
    """The rows needed for the mean grow no faster than (d/ε²) max(1, ℓ²) log(d/δ) in d, ℓ and 1/ε.

    Let x ~ N(μ, Σ), let f lie at the distance ℓ, and take one row from each bag. Then so many
    rows give μ_B within ε √λmax.
    """
    exponents = Exponents(trial, _error_of_the_mean, _corrected_for_the_mean)
    start = Setting(ell=1)
    yield exponents.in_parameter("1/ℓ", start.along("ell", 1, 0.001))
    yield exponents.in_parameter("ℓ", start.along("ell", 3, 300), runs=64)
    yield exponents.in_parameter("d", start.along("d", 2, 200))
    yield at_most("power of 1/ε", *exponents.in_accuracy(start.along("m", 10, 10**9)), **EXPONENT)


@provable(
    "large-ell-printed",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\,\ell^2\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F3",
    expected="refuted",
)
def large_ell_as_printed() -> Proofs:
    """O((d/ε²) O(ℓ²) log(d/δ)) rows give their covariance within ε λmax.

    The classes lie about ℓ apart, so a squared coordinate varies by about ℓ². Its mean therefore
    needs ℓ⁴ rows.
    """
    return _unbounded.large_ell()


@claim(
    "large-ell-corrected",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\max(1, \ell^4)\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F3",
    examples=1,
)
def covariances_corrected(trial: Trial) -> Checks:
    """The rows needed for a covariance grow no faster than d max(1, ℓ⁴), whatever Σ is.

    Let x ~ N(μ, Σ), let f lie at the distance ℓ, and take one row and one pair from each bag.
    Then O((d/ε²) max(1, ℓ⁴) log(d/δ)) bags give Σ_B and Σ_D within ε λmax, in the operator norm.
    """
    exponents = Exponents(trial, _errors_of_the_covariances, _corrected_for_the_covariances)
    start = Setting(d=2, q=4, ell=1)
    yield exponents.in_parameter("ℓ", start.along("ell", 3, 300), runs=64)
    yield exponents.in_parameter("λmax/λmin", start.along("condition", 1, 1e4))
    yield exponents.in_parameter("d", start.along("d", 2, 200), columns=slice(1, 2))
    # The norm of a random matrix nears its limit only as d^(-2/3). Lemmas E.9 and E.12 have no
    # logarithm to cover that, so for them d must be large.
    yield exponents.in_parameter("d", Setting(q=2).along("d", 60, 240))


@provable(
    "any-epsilon-printed",
    "Lemma 3.1, Lemma E.9",
    formula=r"m \ge O(d/\varepsilon^2) \text{ for any } \varepsilon > 0",
    form="printed",
    erratum="F3",
    expected="refuted",
)
def any_epsilon_as_printed() -> Proofs:
    """For any ε > 0, O(d/ε²) rows give their covariance within ε λmax.

    With m rows for d > m features the error is about d/m. So above ε = 1, the rows needed fall only
    as 1/ε.
    """
    return _unbounded.any_epsilon()


@claim(
    "any-epsilon-corrected",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O(d/\varepsilon^2) \text{ for } \varepsilon \le 1",
    form="corrected",
    erratum="F3",
    examples=1,
)
def small_epsilon(trial: Trial) -> Checks:
    """Below ε = 1, the rows needed for a covariance are in proportion to 1/ε².

    This tests the exponent from both sides.
    """
    exponents = Exponents(trial, _errors_of_the_covariances, _corrected_for_the_covariances)
    measured, stated = exponents.in_accuracy(Setting().along("m", 100, 10**10))
    yield equal("power of 1/ε", measured, stated, **EXPONENT)
