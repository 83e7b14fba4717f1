"""Gaps in proofs: a step is false, but the statement stands."""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.algorithms.paper.offset import best_threshold
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, at_least, at_most, claim, equal
from llpverify.verification.claims.paper.offset_search import (
    largest,
    most_satisfied,
    projected_bags,
)
from llpverify.verification.strategies import bag_types, ells, grid, parameters
from theory import generalisation, tails

_TWO_NORMALS = parameters(
    condition=st.sampled_from([1, 10, 100, 10_000]), first=grid(0, 1, 10), other=grid(0, 1, 10)
)


def _two_planes(
    condition: float, first: float, other: float, offset: Floats | float
) -> tuple[Floats, Floats, Floats]:
    """The disagreement at this offset and at none, and the two values of |Σ^(1/2) r|.

    Σ = diag(condition, 1), and the unit normals have the first entries ``first`` and ``other``.
    """
    cov = np.diag([condition, 1.0])
    r, s = (np.array([x, np.sqrt(1 - x * x)]) for x in (first, other))
    spreads = np.sqrt([r @ cov @ r, s @ cov @ s])
    angle = theory.whitened_angle(cov, r, s)
    wrong = theory.whitened_disagreement(angle, -offset / spreads[0], -offset / spreads[1])
    return wrong, angle / np.pi, spreads


def _separation(
    q: int, k: int, ell: float, gamma: Floats | float, divisor: int
) -> tuple[Floats, Floats]:
    """ρ(r*)(1 - θ ε1) and ρ(r)(1 + θ ε1) at the largest ε1 = κ3 ε2²/(divisor θ ρ(r*))."""
    best = theory.rho(1, q, k, ell)
    drift = theory.kappa3(q, k, ell) * 2 * (1 - gamma) / (divisor * best)
    return best * (1 - drift), theory.rho(gamma, q, k, ell) * (1 + drift)


@claim(
    "drop-the-offset-printed",
    "Lemma 2.3",
    formula=r"\Pr[\mathrm{pos}(r^T X + c) \ne \mathrm{pos}(\hat r^T X + c)]"
    r" \le \Pr[\mathrm{pos}(r^T X) \ne \mathrm{pos}(\hat r^T X)]",
    form="reconstructed",
    erratum="P1",
    over=parameters(_TWO_NORMALS, offset=grid(1, 10, 1)),
    examples=300,
    expected="refuted",
)
def drop_the_offset_as_printed(condition: int, first: float, other: float, offset: float) -> Checks:
    """Under N(0, Σ), two planes with one offset disagree no more than they do through the origin.

    Σ = diag(condition, 1), and the unit normals have the first entries ``first`` and ``other``.
    """
    wrong, through_origin, _ = _two_planes(condition, first, other, offset)
    yield at_most("disagreement", wrong, through_origin)


@claim(
    "drop-the-offset-corrected",
    "Lemma 2.3",
    formula=r"\Pr[\text{disagree at } c] \le \Pr[\text{disagree at } 0]"
    r" + \frac{|\log(\|\Gamma r\|/\|\Gamma \hat r\|)|}{\sqrt{2\pi e}}",
    form="corrected",
    erratum="P1",
    over=_TWO_NORMALS,
    corners=[{"condition": 10_000, "first": 0.9, "other": 1.0}],
    examples=40,
)
def drop_the_offset(condition: int, first: float, other: float) -> Checks:
    """The step holds with one more term, since whitening puts the planes at different distances.

    That term is at most 0.25 ε1 √(λmax/λmin), so it only enlarges the lemma's constant c0.
    """
    wrong, through_origin, spreads = _two_planes(condition, first, other, np.geomspace(0.1, 300))
    parallel_shift = abs(np.log(spreads[0] / spreads[1])) / np.sqrt(2 * np.pi * np.e)
    yield at_most("disagreement", wrong, through_origin + parallel_shift)


@claim(
    "whole-bag-printed",
    "Theorem D.2",
    formula=r"\varepsilon' < \frac{1}{4q} \Rightarrow 1 - 4q\varepsilon' > \varepsilon'",
    form="printed",
    erratum="P3",
    over=parameters(q=st.integers(3, 12), of_limit=st.sampled_from([0.5, 0.9, 0.96, 0.99])),
    examples=200,
    expected="refuted",
)
def whole_bag_as_printed(q: int, of_limit: float) -> Checks:
    """The union bound 1 - qε on a whole bag exceeds ε', where ε = 4ε' and ε' = of_limit/(4q)."""
    error = of_limit / (4 * q)
    yield at_least("1 - qε", 1 - q * generalisation.instance_error_bound(error, q, 1), error)


@claim(
    "whole-bag-corrected",
    "Theorem D.2",
    formula=r"\varepsilon' < \frac{1}{4q} \Rightarrow (1 - 4\varepsilon')^q > \varepsilon'",
    form="corrected",
    erratum="P3",
    over=parameters(q=st.integers(2, 1000)),
    corners=[{"q": 2}],
)
def whole_bag(q: int) -> Checks:
    """The rows are independent, so (1 - ε)^q may replace 1 - qε, and that does exceed ε'."""
    errors = np.linspace(0.01, 0.9999) / (4 * q)
    yield at_least(
        "(1 - ε)^q", (1 - generalisation.instance_error_bound(errors, q, 1)) ** q, errors
    )


@claim(
    "choice-of-eps1-printed",
    "Appendix C.1",
    formula=r"\varepsilon_1 < \frac{\kappa_3\, \varepsilon_2^2}{2\theta\rho(r^*)} \Rightarrow"
    r" \rho(r^*)(1 - \theta\varepsilon_1) > \rho(r)(1 + \theta\varepsilon_1)",
    form="printed",
    erratum="P5",
    over=parameters(bag_types(balanced=True), gamma=grid(0, 0.9, 10)),
    expected="refuted",
)
def choice_of_eps1_as_printed(q: int, k: int, gamma: float) -> Checks:
    """With the divisor 2, the estimated ratio of r* stays above that of any r that is ε2 away.

    The bags are balanced and ℓ = 0, so that κ1 = 0 and erratum F4 plays no part.
    """
    yield at_least("least ratio of r*", *_separation(q, k, 0, gamma, 2))


@claim(
    "choice-of-eps1-corrected",
    "Appendix C.1, Section 4.1",
    formula=r"\varepsilon_1 < \frac{\kappa_3\, \varepsilon_2^2}{4\theta\rho(r^*)} \Rightarrow"
    r" \rho(r^*)(1 - \theta\varepsilon_1) > \rho(r)(1 + \theta\varepsilon_1)",
    form="corrected",
    erratum="P5",
    over=parameters(bag_types(30), ell=ells(8)),
    corners=[{"q": 10, "k": 8, "ell": 0.0}],
    examples=40,
)
def choice_of_eps1(q: int, k: int, ell: float) -> Checks:
    """With the divisor 4 of Section 4.1, and κ3 as corrected, the step holds for every ℓ."""
    yield at_least("least ratio of r*", *_separation(q, k, ell, np.linspace(0, 0.99, 34), 4))


@claim(
    "small-t-printed",
    "Appendix E",
    formula=r"0 \le t < 2\gamma_\ell \Rightarrow t^2/K_2^2 \ge 1/2",
    form="printed",
    erratum="P6",
    over=parameters(ell=grid(0, 30, 1), t=grid(0, 2, 1)),
    expected="refuted",
)
def small_t_as_printed(ell: float, t: float) -> Checks:
    """Below t = 2γ_ℓ, the exponent of the centred tail bound is at least 1/2."""
    yield at_least("t²/K2²", (t / tails.centred_scale(ell)) ** 2, 0.5)


@claim(
    "small-t-corrected",
    "Appendix E",
    formula=r"\gamma_0 \le \sqrt{10},\ 0 \le t < 2\gamma_\ell \Rightarrow t^2/K_2^2 \le 1/2",
    form="corrected",
    erratum="P6",
    over=parameters(gamma0=grid(tails.GAMMA0, 10**0.5)),
    corners=[{"gamma0": 10**0.5}],
    examples=5,
)
def small_t(gamma0: float) -> Checks:
    """The exponent is at most 1/2, as the proof needs, provided that γ0 ≤ √10."""
    ell = np.linspace(-30, 30, 241)
    t = 2 * tails.mean_bound(ell, gamma0)
    yield at_most("t²/K2²", (t / tails.centred_scale(ell, gamma0)) ** 2, 0.5)


@claim(
    "no-worse-offset-printed",
    "Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x - t_j^{(k)})) \ge s^*",
    form="printed",
    erratum="P7",
    over=projected_bags(ties=False),
    expected="refuted",
)
def no_worse_offset_as_printed(bags: list[list[int]], k: int) -> Checks:
    """Some candidate h_j satisfies as many bags as h does, once the sign (erratum F6) is mended.

    Here h has the best offset. The candidates are the k-th largest projections of the bags.
    """
    found = most_satisfied(bags, k, -largest(bags, k))
    yield at_least("satisfied bags", found, most_satisfied(bags, k))


@claim(
    "no-worse-offset-corrected",
    "Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x - t_j^{(k+1)})) = s^*",
    form="corrected",
    erratum="P7",
    over=projected_bags(ties=True),
    corners=[{"bags": [[1, 0], [1, -1], [1, -2]], "k": 1}],
    examples=40,
)
def no_worse_offset(bags: list[list[int]], k: int) -> Checks:
    """The (k+1)-th largest projections do contain a best threshold, with or without ties.

    The search in this package's Algorithm 4 finds one too.
    """
    best, lower = most_satisfied(bags, k), largest(bags, k + 1)
    yield equal("satisfied bags", most_satisfied(bags, k, -lower), best)
    ours = best_threshold(lower, largest(bags, k)).value
    yield equal("satisfied bags, Algorithm 4", most_satisfied(bags, k, [-ours]), best)
