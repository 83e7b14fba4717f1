"""The exponents of the estimator's sample sizes (Lemmas E.8 to E.12)."""

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theory
from llpverify import reference
from llpverify.verification import Checks, Trial, at_least, claim, equal
from llpverify.verification.claims._repeats import (
    DELTA,
    WHOLE_POWERS,
    Measured,
    Setting,
    accuracy_within,
    data_sets,
    power_of_accuracy,
    power_within,
)
from llpverify.verification.strategies import log_grid, parameters
from theory import sample_sizes

COVARIANCE_LEMMAS = "Lemma 3.1, Lemma E.9, Lemma E.10, Lemma E.11, Lemma E.12"


def _errors(trial: Trial, at: Setting, runs: int) -> tuple[Measured, Measured]:
    """How far the printed Algorithm 1 is off, in units of √λmax and λmax.

    First the mean. Then three covariances: of rows about their true mean (Lemma E.9), of rows
    about their own mean (Lemmas E.10 and E.11), and of differences (Lemma E.12).
    """
    problem = at.problem()
    truth = theory.bag_moments(problem.mean, problem.cov, *problem.target, at.q, at.k)
    samples = data_sets(problem, at.m, at.q, at.k, trial.size(runs), trial.rng)
    found = [reference.estimate_moments(bags, trial.rng, pooled=False) for bags in samples]
    mean, rows, pairs = (np.array(part) - true for *part, true in zip(*found, truth, strict=True))
    matrices = np.stack([rows + mean[:, :, None] * mean[:, None, :], rows, pairs], axis=1)
    return (
        Measured(at, np.linalg.norm(mean, axis=1) / np.sqrt(at.condition)),
        Measured(at, np.abs(np.linalg.eigvalsh(matrices)).max(axis=-1) / at.condition),
    )


def _mean(trial: Trial, at: Setting, runs: int = 64) -> Measured:
    return _errors(trial, at, runs)[0]


def _covariances(trial: Trial, at: Setting, runs: int = 64) -> Measured:
    return _errors(trial, at, runs)[1]


def _as_printed(epsilon: float, at: Setting) -> ArrayLike:
    return theory.as_printed.sample_sizes.lemma_3_1(epsilon, DELTA, at.d, at.ell)


def _for_mean(epsilon: float, at: Setting) -> ArrayLike:
    return sample_sizes.lemma_e_8(epsilon, DELTA, at.d, at.ell)


def _for_covariances(epsilon: float, at: Setting) -> ArrayLike:
    sizes = sample_sizes.lemma_e_9, sample_sizes.lemma_e_11, sample_sizes.lemma_e_12
    return [size(epsilon, DELTA, at.d, at.ell) for size in sizes]


@claim(
    "small-ell-printed",
    "Lemma 3.1, Lemma E.8",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\,\ell^2\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F3",
    over=parameters(ell=log_grid(0.001, 0.1)),
    examples=3,
    expected="refuted",
)
def small_ell_as_printed(trial: Trial, ell: float) -> Checks:
    """The rows needed for the mean fall as ℓ² when ℓ tends to 0, so at ℓ = 0 none are needed.

    They stay level, and no constant makes up for that. It is a slip of notation.
    """
    one, small = (_mean(trial, Setting(20, ell=at), 32) for at in (1, ell))
    yield power_within(_as_printed, "1/ℓ", 1 / ell, one, small)


@claim(
    "small-ell-corrected",
    "Lemma 3.1, Lemma E.8",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\max(1, \ell^2)\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F3",
    examples=1,
)
def mean_rate(trial: Trial) -> Checks:
    """The rows needed for the mean grow no faster than d max(1, ℓ²)/ε².

    A constant cannot refute an O(), so this tests the exponents.
    """
    base = _mean(trial, Setting(10, d=4, ell=1))
    yield power_within(_for_mean, "1/ℓ", 1000, base, _mean(trial, Setting(10, d=4, ell=0.001)))
    yield power_within(_for_mean, "ℓ", 30, base, _mean(trial, Setting(10, d=4, ell=30)))
    yield power_within(_for_mean, "d", 4, base, _mean(trial, Setting(10, d=16, ell=1)))
    yield accuracy_within(_for_mean, base, _mean(trial, Setting(1000, d=4, ell=1)))


@claim(
    "large-ell-printed",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\,\ell^2\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F3",
    over=parameters(ell=st.integers(20, 30)),
    examples=3,
    expected="refuted",
)
def large_ell_as_printed(trial: Trial, ell: int) -> Checks:
    """The rows needed for a covariance grow no faster than ℓ².

    The classes lie about ℓ apart, so a squared coordinate varies by about ℓ², and its mean needs
    ℓ⁴ rows. A constant cannot refute an O(); this exponent does.
    """
    near, far = (_covariances(trial, Setting(50, d=2, q=4, ell=at), 96) for at in (4, ell))
    yield power_within(_as_printed, "ℓ", ell / 4, near, far)


@claim(
    "large-ell-corrected",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\max(1, \ell^4)\log\frac{d}{\delta}\right)",
    form="corrected",
    erratum="F3",
    examples=1,
)
def covariance_rates(trial: Trial) -> Checks:
    """The rows needed for a covariance grow no faster than d max(1, ℓ⁴), whatever Σ is.

    A constant cannot refute an O(), so this tests the exponents. The entries of each comparison
    are for Lemma E.9, Lemmas E.10 and E.11, and Lemma E.12.
    """
    near, far = (_covariances(trial, Setting(50, d=2, q=4, ell=at), 96) for at in (3, 30))
    yield power_within(_for_covariances, "ℓ", 10, near, far)
    stretched = _covariances(trial, Setting(50, d=2, q=4, ell=3, condition=1e4), 96)
    yield power_within(_for_covariances, "λmax/λmin", 1e4, near, stretched)
    small, large = (_covariances(trial, Setting(20 * d, d=d, q=2), 32) for d in (8, 32))
    yield power_within(_for_covariances, "d", 4, small, large)


@claim(
    "any-epsilon-printed",
    "Lemma 3.1, Lemma E.9",
    formula=r"m \ge O(d/\varepsilon^2) \text{ for any } \varepsilon > 0",
    form="printed",
    erratum="F3",
    over=parameters(d=st.sampled_from([48, 64])),
    examples=2,
    expected="refuted",
)
def any_epsilon_as_printed(trial: Trial, d: int) -> Checks:
    """The rows needed for a covariance keep falling as 1/ε² when ε grows past 1.

    With m rows for d > m features the error is about d/m, so they fall only as 1/ε. A constant
    cannot refute an O(); this exponent does.
    """
    few, many = (_covariances(trial, Setting(m, d=d, ell=1), 24) for m in (3, 12))
    falls = power_of_accuracy(few, many)
    stated = np.log2(np.divide(_as_printed(8, few.at), _as_printed(16, few.at)))
    yield at_least("power of 1/ε, above ε = 1", falls, stated, **WHOLE_POWERS)


@claim(
    "any-epsilon-corrected",
    COVARIANCE_LEMMAS,
    formula=r"m \ge O(d/\varepsilon^2) \text{ for } \varepsilon \le 1",
    form="corrected",
    erratum="F3",
    examples=1,
)
def small_epsilon(trial: Trial) -> Checks:
    """Below ε = 1 the rows needed for a covariance are in proportion to 1/ε².

    A constant cannot refute an O(), so this tests the exponent, from both sides.
    """
    few, many = (_covariances(trial, Setting(m, d=4, q=2), 48) for m in (100, 4000))
    stated = np.log2(np.divide(_for_covariances(0.5, few.at), _for_covariances(1, few.at)))
    yield equal("power of 1/ε", power_of_accuracy(few, many), stated, **WHOLE_POWERS)
