"""The paper's sample sizes, with every hidden constant set to 1.

They are O() bounds, so only their exponents mean anything; ``theory.sharp`` gives real numbers.
``condition`` is λmax/λmin. Where the paper is wrong these are corrected, and the printed forms are
in ``theory.as_printed``. Throughout, L = max(1, |ℓ|) stands for the paper's O(ℓ) (erratum F3).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr

from theory._domain import (
    Floats,
    bag_size,
    bag_type,
    condition_number,
    floats,
    nonnegative,
    real,
    require,
    whole,
)
from theory.constants import eta


def theorem_1_3(
    epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike, k: ArrayLike
) -> Floats:
    """(d/ε²) log(d/δ)/η² bags give Algorithm 3 error ε. The 1/η² corrects erratum F2."""
    return lemma_a_1(epsilon, delta, d, q, k)


def theorem_1_4(
    epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike, condition: ArrayLike = 1.0
) -> Floats:
    """(d/ε⁴) log(d/δ) (λmax/λmin)⁶ q⁸ bags give Algorithm 2 error ε. As printed."""
    powers = condition_number(condition) ** 6 * bag_size(q) ** 8
    return floats(_rate(epsilon, delta, d, 4) * powers)


def theorem_1_5(
    epsilon: ArrayLike,
    delta: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    condition: ArrayLike = 1.0,
    ell: ArrayLike = 0.0,
    shift: ArrayLike = 0.0,
) -> Floats:
    """Bags that give Algorithm 4 error ε, where ``shift`` is |μ|/√λmin:

    (d/ε⁴) L² log(d/δ) (λmax/λmin)⁴ (√(λmax/λmin) + shift)⁴ q⁸/(Φ(ℓ)(1 - Φ(ℓ)))⁴.
    Reconstructed from Appendix C, whose text has the last power as 2 while its proof gives 4
    (gap P2). The result is infinite where it passes the range of a float.
    """
    reach = bag_size(q) * (np.sqrt(condition_number(condition)) + nonnegative("shift", shift))
    ell = real("ell", ell)
    with np.errstate(over="ignore"):
        imbalance = np.exp(-4 * (log_ndtr(ell) + log_ndtr(-ell)))
        return floats(lemma_c_1(epsilon, delta, d, q, condition, ell) * reach**4 * imbalance)


def lemma_3_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(d/ε²) L⁴ log(d/δ) bags give Algorithm 1 covariances within ε λmax, for ε ≤ 1.

    The paper has ℓ² and any ε (erratum F3). For μ_B alone ``lemma_e_8`` is enough.
    """
    return lemma_e_10(epsilon, delta, d, ell)


def lemma_4_1(
    epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike, condition: ArrayLike = 1.0
) -> Floats:
    """(d/ε⁴) log(d/δ) (λmax/λmin)⁴ q⁴ bags put ±r̂ within ε of r*. As printed."""
    powers = (condition_number(condition) * bag_size(q)) ** 4
    return floats(_rate(epsilon, delta, d, 4) * powers)


def lemma_4_2(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike) -> Floats:
    """d (log q + log(1/δ))/ε² further bags choose the sign, if ±r̂ is within ε. As printed."""
    logs = np.log(bag_size(q) / _confidence(delta))
    return floats(whole("d", d, 1) * logs / _accuracy(epsilon) ** 2)


def lemma_a_1(
    epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike, k: ArrayLike
) -> Floats:
    """(d/ε²) log(d/δ)/η² bags put Algorithm 3 within ε of r*. The paper has η² (erratum F2)."""
    q, k = bag_type(q, k)
    require("k", k, 2 * k != q, "other than q/2 for Algorithm 3")
    return floats(_rate(epsilon, delta, d, 2) / eta(q, k) ** 2)


def lemma_c_1(
    epsilon: ArrayLike,
    delta: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    condition: ArrayLike = 1.0,
    ell: ArrayLike = 0.0,
) -> Floats:
    """L² times ``lemma_4_1``, for any ℓ. As printed, but for L."""
    return floats(_at_least_one(ell) ** 2 * lemma_4_1(epsilon, delta, d, q, condition))


def lemma_c_2(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, q: ArrayLike) -> Floats:
    """As many further bags as in ``lemma_4_2`` choose the sign and the offset. As printed."""
    return lemma_4_2(epsilon, delta, d, q)


def lemma_e_8(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(d/ε²) L² log(d/δ) rows give their mean within ε. As printed, but for L."""
    return floats(_at_least_one(ell) ** 2 * _rate(epsilon, delta, d, 2))


def lemma_e_9(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(d/ε²) L⁴ log(2/δ) centred rows give their covariance within ε ≤ 1.

    The paper has ℓ² and any ε (erratum F3), and log(1/δ), which is the same for δ ≤ 1/2.
    """
    rate = whole("d", d, 1) * np.log(2 / _confidence(delta)) / _accuracy(epsilon) ** 2
    return floats(_at_least_one(ell) ** 4 * rate)


def lemma_e_10(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(d/ε²) L⁴ log(d/δ) rows give mean and covariance within ε. The paper has ℓ² (erratum F3)."""
    return floats(_at_least_one(ell) ** 4 * _rate(epsilon, delta, d, 2))


def lemma_e_11(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """As ``lemma_e_10`` after a linear map, with the errors in units of √λmax and λmax."""
    return lemma_e_10(epsilon, delta, d, ell)


def lemma_e_12(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """As ``lemma_e_9`` for differences of rows, with the error in units of λmax."""
    return lemma_e_9(epsilon, delta, d, ell)


def _rate(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, power: int) -> Floats:
    d = whole("d", d, 1)
    return floats(d * np.log(d / _confidence(delta)) / _accuracy(epsilon) ** power)


def _at_least_one(ell: ArrayLike) -> Floats:
    return floats(np.maximum(1, np.abs(real("ell", ell))))


def _accuracy(epsilon: ArrayLike) -> Floats:
    epsilon = real("epsilon", epsilon)
    require("epsilon", epsilon, (epsilon > 0) & (epsilon <= 1), "in (0, 1]")
    return epsilon


def _confidence(delta: ArrayLike) -> Floats:
    delta = real("delta", delta)
    require("delta", delta, (delta > 0) & (delta < 1), "in (0, 1)")
    return delta
