"""The bounds of ``theory`` are the ones that are stated.

An inequality with slack would still hold if a constant in our copy of its bound were wrong. So each
bound is written out here a second time, in plain arithmetic, and the two must agree. A case that
leaves out a parameter tries the function's default.
"""

from math import erfc, exp, log, pi, sqrt

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theory
from llpverify.claims.quadrature import RTOL, bag_law, class_law
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    ells,
    grid,
    label_sum_weights,
    log_grid,
    parameters,
)
from llpverify.engine import Checks, claim, equal
from theory import as_printed, generalisation, sample_sizes, tails


@claim(
    "stated-sample-sizes",
    "Beyond the paper",
    over=parameters(
        bag_types(50, balanced=False),
        epsilon=grid(0.01, 1),
        delta=grid(0.01, 0.99),
        d=st.integers(1, 50),
        condition=conditions(),
        ell=ells(4),
        shift=grid(0, 10, 10),
    ),
    corners=[{"q": 3, "k": 1, "epsilon": 1, "delta": 0.5, "d": 1}],
    examples=20,
)
def sizes(q: int, k: int, epsilon: float, delta: float, d: int, **given: float) -> Checks:
    """Each sample size in ``theory`` is the product of the factors in its statement."""
    condition, ell, shift = given.get("condition", 1), given.get("ell", 0), given.get("shift", 0)
    at_condition, at_ell = ({name: given[name]} if given else {} for name in ("condition", "ell"))
    rate, far = d / epsilon**2 * log(d / delta), max(1, ell**2)
    mean = rate / ((2 * k / q - 1) ** 2 * 2 / pi)
    spectral = rate / epsilon**2 * condition**4 * q**4
    general = spectral * far * (sqrt(condition) + shift) ** 4 * q**4
    masses = erfc(ell / sqrt(2)) * erfc(-ell / sqrt(2)) / 4
    further = d * (log(q) + log(1 / delta)) / epsilon**2
    centred = d / epsilon**2 * far**2 * log(2 / delta)
    at, ours, printed = (epsilon, delta, d), sample_sizes, as_printed.sample_sizes
    yield from _agree(
        {
            "Theorem 1.3, Lemma A.1": (
                mean,
                [ours.theorem_1_3(*at, q, k), ours.lemma_a_1(*at, q, k)],
            ),
            "Theorem 1.4": (
                spectral * condition**2 * q**4,
                ours.theorem_1_4(*at, q, **at_condition),
            ),
            "Theorem 1.5": (general / masses**4, ours.theorem_1_5(*at, q, **given)),
            "Lemmas 3.1, E.10, E.11": (
                rate * far**2,
                [
                    size(*at, **at_ell)
                    for size in (ours.lemma_3_1, ours.lemma_e_10, ours.lemma_e_11)
                ],
            ),
            "Lemma 4.1": (spectral, ours.lemma_4_1(*at, q, **at_condition)),
            "Lemmas 4.2, C.2": (further, [ours.lemma_4_2(*at, q), ours.lemma_c_2(*at, q)]),
            "Lemma C.1": (spectral * far, ours.lemma_c_1(*at, q, **(at_condition | at_ell))),
            "Lemma E.8": (rate * far, ours.lemma_e_8(*at, **at_ell)),
            "Lemmas E.9, E.12": (
                centred,
                [ours.lemma_e_9(*at, **at_ell), ours.lemma_e_12(*at, **at_ell)],
            ),
            "Theorem 1.5 as printed": (general / masses**2, printed.theorem_1_5(*at, q, **given)),
            "Lemma 3.1 as printed": (rate * ell**2, printed.lemma_3_1(*at, ell)),
            "Lemma A.1 as printed": (rate, printed.lemma_a_1(*at)),
        }
    )


@claim(
    "stated-ratios",
    "Beyond the paper",
    over=parameters(bag_types(), weights=label_sum_weights(), ell=ells()),
    corners=[{"q": 3, "k": 1, "weights": [0, 0.25, 0.75, 0]}],
    examples=20,
)
def ratios(q: int, k: int, weights: list[float], **at: float) -> Checks:
    """κ3, θ and the ratio of Appendix H are made of the variances as their statements say."""
    law, size = bag_law(q, k, **at), len(weights) - 1
    kappa1, kappa2 = 1 - law.of_row, law.of_difference - 2 * law.of_row
    each = [bag_law(size, label_sum, **at) for label_sum in range(size + 1)]
    _, of_row, of_difference = np.square(weights) @ each
    yield from _agree(
        {
            "κ3": (kappa2 / (1 - kappa1) / (1 - min(0, kappa1)), theory.kappa3(q, k, **at)),
            "κ3 as printed": (
                kappa2 / (1 - kappa1) / (1 - max(0, kappa1)),
                as_printed.kappa3(q, k, **at),
            ),
            "θ": (
                2 / (2 - max(0, 2 * kappa1 - kappa2)) + 2 / (1 - max(0, kappa1)),
                theory.theta(q, k, 1, **at),
            ),
            "ρ(r*) as printed": (of_difference / of_row, as_printed.mixture_rho(1, weights, **at)),
        }
    )


@claim(
    "stated-error-bounds",
    "Beyond the paper",
    over=parameters(
        bag_types(), d=st.integers(1, 50), m=st.integers(1, 999), a=grid(0.01, 1), b=grid(0, 1)
    ),
    corners=[{"q": 2, "k": 1, "d": 1, "m": 1, "a": 1, "b": 0}],
    examples=20,
)
def error_bounds(q: int, k: int, d: int, m: int, a: float, b: float) -> Checks:
    """The bounds of Remark 1.1, Theorems B.1, D.1 and D.2 and Lemma D.3 are those stated.

    The two probabilities ``a`` and ``b`` stand in turn for δ, p1 and p2.
    """
    most, bounds = min(max(a, 1 - a), max(b, 1 - b)), generalisation
    errors = [0, 0.999 / (4 * q), 1 / (4 * q), 1]
    yield from _agree(
        {
            "Remark 1.1": (2 / (q * (q - 1)), bounds.common_type_share(q)),
            "Remark 1.1 as printed": (1 / q**2, as_printed.common_type_share(q)),
            "Theorem B.1": (exp(-(b**2) * d / (2 + b)), bounds.chernoff_bound(d, b)),
            "Theorem D.1": (
                sqrt(1000 * d * (log(q) + log(1 / a)) / m),
                bounds.deviation_bound(m, d, q, a),
            ),
            "Theorem D.2": (
                [0, 0.999 / q, 1, 1],
                [
                    bounds.instance_error_bound(errors, q, k),
                    *as_printed.instance_error_bound(errors, q, [[1], [q]]),
                ],
            ),
            "Theorem D.2, sharp": (
                [0, 0.499, 1],
                bounds.sharp_instance_error_bound([0, 0.499, 0.5]),
            ),
            "Lemma D.3": (1 - sqrt(most), bounds.differ_bound(a, b)),
            "Lemma D.3, sharp": (1 - most, bounds.sharp_differ_bound(a, b)),
        }
    )


@claim(
    "stated-tail-bounds",
    "Beyond the paper",
    over=parameters(ell=ells(5), t=grid(0.05, 8), gamma0=log_grid(0.1, 100)),
    corners=[{"ell": ell, "t": 2, "gamma0": 50} for ell in (0, 0.01, 1.99, 2, 2.01)],
    examples=20,
)
def tail_bounds(ell: float, t: float, gamma0: float) -> Checks:
    """The bounds and the scales of Appendix E are those stated, and γ0 is the least constant."""
    density = exp(-(t**2) / 2) / sqrt(2 * pi)
    one_sided = sqrt(2) if ell <= 0 else sqrt(20) if ell <= 2 else ell * sqrt(10)
    K1, mean = max(sqrt(20), abs(ell) * sqrt(10)), max(gamma0, 2 * abs(ell))
    yield from _agree(
        {
            "Proposition E.2": (
                [(1 / t - 1 / t**3) * density, density / t],
                tails.gaussian_tail_bounds(t),
            ),
            "Lemmas E.3, E.4": (one_sided, tails.one_sided_scale(ell)),
            "K1": (K1, tails.row_scale(ell)),
            "Lemma E.6": (mean, tails.mean_bound(ell, gamma0)),
            "Lemma E.6 as printed": (max(gamma0, 2 * ell), as_printed.mean_bound(ell, gamma0)),
            "K2": (max(2 * K1, sqrt(2) * mean), tails.centred_scale(ell, gamma0)),
            "Theorem E.7": (sqrt(4 * t), tails.hoeffding_scale(t)),
            "differences": (4 * K1, tails.difference_scale(ell)),
        }
    )
    # The least γ0 is E[g | g > ℓ] where that equals 2ℓ. It is rounded to six digits.
    yield equal("γ0", class_law(tails.GAMMA0 / 2, 1).mean, tails.GAMMA0, rtol=1e-5)


def _agree(pairs: dict[str, tuple[ArrayLike, ArrayLike]]) -> Checks:
    for name, (written_out, in_theory) in pairs.items():
        yield equal(name, written_out, in_theory, rtol=RTOL)
