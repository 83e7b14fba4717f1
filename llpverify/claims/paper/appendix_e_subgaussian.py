"""The tails of a thresholded Gaussian (Appendix E).

Where a bound Pr[|X| > t] ≤ 2 exp(-t²/K²) is sampled, it is checked as the least K that would do at
each t. The ratio of the two probabilities would be largest at t = 0 and say nothing about K.
"""

from functools import reduce
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

import theory
from llpverify import reference
from llpverify.arrays import Floats
from llpverify.claims.quadrature import bag_law, class_law, gauss_legendre
from llpverify.claims.sampling import draw_problem, our_bags
from llpverify.claims.specification import LINE, class_mean, class_moment, density
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    grid,
    log_grid,
    parameters,
)
from llpverify.engine import Checks, Trial, at_most, claim, equal, provable
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from llpverify.problems import Problem
from theory import as_printed, tails

SHARES = np.array([0, 0.01, 0.1, 0.5, 0.9, 0.99, 1])[:, None]
_PROBLEMS = parameters(d=dimensions(), ell=ells(), condition=conditions(), shift=grid(0, 5, 1))


@claim(
    "definition-E.1",
    "Definition E.1",
    formula=r"\mathbb{E}\, e^{g^2/4} = \sqrt{2},\quad \|X\|_{\psi_2} \le \sqrt{3}\, K_1",
    form="reconstructed",
    over=parameters(ell=ells(30), share=grid(0, 1, 10)),
    corners=[{"ell": 30.0, "share": 1.0}],
)
def subgaussian_norm(ell: float, share: float) -> Checks:
    """A Gaussian has E exp(g²/4) = √2, and a tail scale K gives a ψ2 norm of at most K0 K.

    The check takes K0 = √3, and a row of a bag with its scale K1.
    """

    def moment(share: float, ell: float, norm: float) -> float:
        """E exp(X²/norm²), by parts from the tail, which has a kink at |ℓ|."""
        t, weights = gauss_legendre([0, abs(ell), abs(ell) + 14])
        slope = 2 * t / norm**2 * np.exp((t / norm) ** 2)
        return float(1 + weights @ (slope * tails.tail(t, share, ell)))

    yield equal("E exp(g²/4)", moment(0.5, 0, 2), np.sqrt(2))
    yield at_most("E exp(X²/(3 K1²))", moment(share, ell, np.sqrt(3) * tails.row_scale(ell)), 2)


@provable(
    "proposition-E.2",
    "Proposition E.2",
    formula=r"\left(\frac{1}{t} - \frac{1}{t^3}\right)\phi(t) \le 1 - \Phi(t)"
    r" \le \frac{\phi(t)}{t}",
    form="reconstructed",
)
def mills_ratio() -> Proofs:
    """The Gaussian tail lies between the first two terms of its expansion."""

    def steps(t: Real) -> Steps:
        lower, upper = tails.gaussian_tail_bounds(t)
        yield lower == (1 / t - 1 / t**3) * density(t) and upper == density(t) / t
        yield lower <= ndtr(-t)
        yield ndtr(-t) <= upper

    yield prove("Both bounds", steps, t="(0, inf)")


def _tail(t: Real, ell: Real) -> Real:
    """Pr[|g| > t | g > ℓ]."""
    return (ndtr(-max(t, ell)) + (ndtr(-t) - ndtr(ell) if ell < -t else 0)) / ndtr(-ell)


def _bound(t: Real, ell: Real) -> Real:
    return 2 * np.exp(-(t**2) / tails.one_sided_scale(ell) ** 2)


def _below_the_mean() -> Proofs:
    def steps(ell: Real, t: Real) -> Steps:
        yield tails.one_sided_scale(ell) == np.sqrt(2)
        yield _tail(t, ell) <= 2 * ndtr(-t) / ndtr(-ell) <= 4 * ndtr(-t) <= _bound(t, ell)

    yield prove(
        "The tail is at most 4 (1 - Φ(t)) ≤ 2 exp(-t²/2)", steps, ell="(-inf, 0]", t="[0, inf)"
    )


def _above_the_mean() -> Proofs:
    def near(ell: Real, t: Real) -> Steps:
        yield tails.one_sided_scale(ell) == np.sqrt(20)
        yield _bound(t, ell) >= 1 if t <= 3 else _tail(t, ell) <= 50 * ndtr(-t) <= _bound(t, ell)

    def far(ell: Real, u: Real) -> Steps:
        t, scale = u * ell, tails.one_sided_scale(ell)
        yield scale > 0 and scale**2 == 10 * ell**2
        yield (
            ndtr(-ell)
            >= tails.gaussian_tail_bounds(ell)[0]
            >= density(ell) / (2 * ell)
            >= np.exp(-2 * ell**2)
        )
        yield u > 2.5 or _bound(t, ell) >= 1
        yield u <= 2.5 or (
            _tail(t, ell) == ndtr(-t) / ndtr(-ell) and t**2 / 2 - 2 * ell**2 >= (t / scale) ** 2
        )

    yield prove("The bound is at least 1 or 50 (1 - Φ(t))", near, ell="(0, 2]", t="[0, inf)")
    yield prove("1 - Φ(t) ≤ exp(-t²/2)", lambda t: ndtr(-t) <= np.exp(-(t**2) / 2), t="[0, inf)")
    name = "At t = uℓ, the bound is at least 1 or exp(-t²/2)/exp(-2ℓ²), and 1 - Φ(ℓ) ≥ exp(-2ℓ²)"
    yield prove(name, far, ell="(2, inf)", u="[0, inf)")


@provable(
    "lemma-E.3",
    "Lemma E.3",
    formula=r"\ell \le 0 \Rightarrow \Pr[|X| > t \mid X > \ell] \le 2 e^{-t^2/2}",
    form="reconstructed",
)
def cut_below_the_mean() -> Proofs:
    """A Gaussian cut below its mean has a Gaussian's tail bound, equation (19)."""
    return _below_the_mean()


@provable(
    "lemma-E.4",
    "Lemma E.4",
    formula=r"\ell > 0 \Rightarrow \Pr[|X| > t \mid X > \ell] \le 2 e^{-t^2/K^2},"
    r"\quad K^2 = 20 \ (\ell \le 2),\ 10\ell^2 \ (\ell > 2)",
    form="reconstructed",
)
def cut_above_the_mean() -> Proofs:
    """A Gaussian cut above its mean is subgaussian, with a scale that grows like ℓ."""
    return _above_the_mean()


@provable(
    "appendix-E-steps",
    "Lemma E.4, Lemma E.6",
    formula=r"1 - \Phi(2) > 1/50,\quad 1 - \Phi(\ell) \ge e^{-2\ell^2},"
    r"\quad \mathbb{E}[g \mid g > \ell] \le 2\ell \quad (\ell \ge 2)",
    form="reconstructed",
)
def elementary_steps() -> Proofs:
    """The elementary inequalities that Appendix E leaves to the reader are true."""

    def in_t(t: Real) -> Steps:
        yield t > 1 or 2 * np.exp(-(t**2) / 2) >= 1
        yield 2 * np.exp(-(t**2) / 20) >= (1 if t <= 3 else 100 * np.exp(-(t**2) / 2))

    def in_ell(ell: Real, square: Real) -> Steps:
        yield ndtr(-2) > tails.gaussian_tail_bounds(2)[0] > 1 / 50
        yield (
            ndtr(-ell)
            >= tails.gaussian_tail_bounds(ell)[0]
            >= density(ell) / (2 * ell)
            >= np.exp(-2 * ell**2)
        )
        yield square / 2 - 2 * ell**2 >= square / (10 * ell**2)
        yield class_moment(1, ell, 1) <= 2 * ell

    yield prove("The inequalities in t", in_t, t="[0, inf)")
    yield prove("The inequalities in ℓ and t²", in_ell, ell="[2, inf)", square="[5*ell**2, inf)")


@provable(
    "lemma-E.5",
    "Lemma E.5",
    formula=r"\Pr[|X| > t] \le 2 e^{-t^2/K_1^2},\quad K_1 = \max(\sqrt{20}, |\ell|\sqrt{10})",
    form="reconstructed",
)
def row_tail() -> Proofs:
    """A row of a bag has the tail scale K1 along the normal, whatever the share of positives."""

    def steps(x: Real) -> Steps:
        ell = np.sqrt(2) * x  # The two forms of K1 meet at x = 1.
        yield tails.row_scale(ell) == max(np.sqrt(20), abs(ell) * np.sqrt(10))
        for cut in ell, -ell:
            yield tails.row_scale(ell) ** 2 >= tails.one_sided_scale(cut) ** 2

    yield from _below_the_mean()
    yield from _above_the_mean()
    yield prove("A row's tail is a mean of its two classes', and K1 serves both", steps, x=LINE)


@provable(
    "lemma-E.6-printed",
    "Lemma E.6",
    formula=r"|\mathbb{E} X| \le \max(\gamma_0, 2\ell)",
    form="printed",
    erratum="F8",
    expected="refuted",
)
def row_mean_as_printed() -> Proofs:
    """The mean of a row along the normal is at most max(γ0, 2ℓ), for some constant γ0.

    No constant would do, because the mean grows like |ℓ| as ℓ falls.
    """

    def steps(gamma0: Real, ell: Real) -> Steps:
        yield as_printed.mean_bound(ell, gamma0) == gamma0
        yield -(class_moment(1, ell, 0) + class_moment(1, ell, 1)) / 2 > gamma0

    def for_any(ell: Real) -> Steps:
        yield class_moment(1, ell, 0) < ell and class_moment(1, ell, 1) < 1

    name = "At p = 1/2 the mean is below (ℓ + 1)/2, so no γ0 serves all ℓ"
    example = prove("At p = 1/2, |E X| exceeds the bound", steps, gamma0=10, ell=-30)
    yield refutation(prove(name, for_any, ell="(-inf, 0]"), example)


@provable(
    "lemma-E.6-corrected",
    "Lemma E.6",
    formula=r"|\mathbb{E} X| \le \max(\gamma_0, 2|\ell|),\quad \gamma_0 = 1.22401",
    form="corrected",
    erratum="F8",
)
def row_mean_bound() -> Proofs:
    """The mean of a row along the normal is at most max(γ0, 2|ℓ|), with γ0 = 1.22401."""

    def steps(ell: Real, share: Real) -> Steps:
        low, high, bound = class_mean(ell, 0), class_mean(ell, 1), tails.mean_bound(ell)
        yield bound == max(1.22401, 2 * abs(ell))
        yield -bound <= low <= share * high + (1 - share) * low <= high <= bound

    yield prove(
        "E X lies between the class means, and they within the bound",
        steps,
        ell=LINE,
        share="[0, 1]",
    )


@claim(
    "centred-tail",
    "Appendix E",
    formula=r"\Pr[|X - \mathbb{E} X| > t] \le 2 e^{-t^2/K_2^2},"
    r"\quad K_2 = \max(2K_1, \sqrt{2}\gamma_\ell)",
    form="reconstructed",
    over=parameters(ell=ells(30)),
    corners=[{"ell": -30.0}, {"ell": 1.41}],
    examples=40,
)
def centred_tail(ell: float) -> Checks:
    """A centred row has the tail scale K2 along the normal."""
    mean = SHARES * class_law(ell, 1).mean + (1 - SHARES) * class_law(ell, 0).mean
    t = np.append(np.linspace(0, abs(ell), 20), abs(ell) + np.geomspace(0.01, 35, 40))
    needed = _least_scale(t, tails.tail(t, SHARES, ell, mean)).max(axis=-1)
    yield at_most("tail scale", needed, tails.centred_scale(ell))


@provable(
    "small-t-printed",
    "Appendix E",
    formula=r"0 \le t < 2\gamma_\ell \Rightarrow t^2/K_2^2 \ge 1/2",
    form="printed",
    erratum="P6",
    expected="refuted",
)
def small_t_as_printed() -> Proofs:
    """Below t = 2γ_ℓ, the exponent of the centred tail bound is at least 1/2."""

    def steps(ell: Real, t: Real) -> Steps:
        yield t < 2 * tails.mean_bound(ell)
        yield (t / tails.centred_scale(ell)) ** 2 < 0.5

    yield refutation(prove("t < 2γ_ℓ, and yet t²/K2² < 1/2", steps, ell=0, t=1))


@provable(
    "small-t-corrected",
    "Appendix E",
    formula=r"\gamma_0 \le \sqrt{10},\ 0 \le t < 2\gamma_\ell \Rightarrow t^2/K_2^2 \le 1/2",
    form="corrected",
    erratum="P6",
)
def small_t() -> Proofs:
    """The exponent is at most 1/2, as the proof needs, provided that γ0 ≤ √10."""

    def scales(ell: Real, gamma0: Real) -> Steps:
        K1, mean = tails.row_scale(ell), tails.mean_bound(ell, gamma0)
        yield mean == max(gamma0, 2 * abs(ell))
        yield tails.centred_scale(ell, gamma0) == max(2 * K1, np.sqrt(2) * mean)

    def steps(x: Real, gamma0: Real) -> Steps:
        ell = np.sqrt(2) * x  # The two forms of K1 meet at x = 1.
        yield (2 * tails.mean_bound(ell, gamma0) / tails.centred_scale(ell, gamma0)) ** 2 <= 0.5

    yield prove("γ_ℓ and K2 are as stated", scales, ell=LINE, gamma0="[0, inf)")
    yield prove("(2γ_ℓ/K2)² ≤ 1/2, where ℓ = √2 x", steps, x=LINE, gamma0="[0, sqrt(10)]")


@claim(
    "theorem-E.7",
    "Theorem E.7",
    formula=r"\Pr\left[\left|\sum_i X_i\right| \ge t\right]"
    r" \le 2\exp\left(-\frac{c\, t^2}{\sum_i \|X_i\|_{\psi_2}^2}\right)",
    form="reconstructed",
    over=parameters(ell=ells(8), share=log_grid(0.01, 1), n=st.integers(1, 16)),
    corners=[{"ell": 8.0, "share": 0.5, "n": 16}],
    examples=40,
)
def hoeffding(ell: float, share: float, n: int) -> Checks:
    """Hoeffding's inequality for subgaussian terms holds with c = 1/4.

    The terms are centred rows, rounded to a lattice so that the law of their sum is exact. Their
    ψ2 norm (Definition E.1) is rounded down, which makes the check stricter.
    """
    values, chances = _rounded(share, ell, 0.5)
    values -= chances @ values
    norms = np.geomspace(0.01, 30, 400)
    moments = np.exp(np.minimum(700, (values / norms[:, None]) ** 2)) @ chances
    if (moments > 2).any():
        law: Floats = reduce(np.convolve, [chances] * n)
        sizes = np.asarray(abs(np.linspace(n * values[0], n * values[-1], law.size)), np.float64)
        scale = tails.hoeffding_scale(n * norms[moments > 2].max() ** 2)
        yield at_most("tail scale", _scale_of_lattice(sizes, law), scale)


@claim(
    "centring",
    "Lemma E.10",
    formula=r"\left\|\hat\Sigma - \frac{1}{N}\sum_i (Z_i - \mu)(Z_i - \mu)^T\right\|"
    r" = \|\hat\mu - \mu\|^2",
    form="reconstructed",
    over=parameters(bag_types(), _PROBLEMS, m=st.integers(2, 50)),
)
def centring(trial: Trial, q: int, k: int, m: int, **shape: Any) -> Checks:
    """Centring at the sample mean costs the squared error of that mean, so at most ε²/4."""
    problem = draw_problem(trial, shape)
    bags = our_bags(trial, problem, m, q, k)
    mean = bag_law(q, k, problem.ell).moments(problem)[0]
    estimate, rows = reference.estimate_moments(bags, trial.rng), (bags - mean).reshape(m * q, -1)
    about_the_mean = rows.T @ rows / len(rows)
    cost = np.linalg.norm(estimate.Sigma_B - about_the_mean, 2)
    yield equal("cost", cost, np.sum((estimate.mu_B - mean) ** 2), scale=np.trace(about_the_mean))


@claim(
    "difference-tail",
    "Appendix E.2",
    formula=r"\Pr[|U - V| > t] \le 2 e^{-t^2/(4K_1)^2}",
    form="reconstructed",
    over=parameters(ell=ells(30)),
    corners=[{"ell": 30.0}, {"ell": 1.41}],
)
def difference_tail(ell: float) -> Checks:
    """The difference of two rows has the tail scale 4 K1, whatever their labels are.

    Both rows are rounded to a lattice, and the check charges the whole rounding to the bound.
    """
    step = 0.125
    negative, positive = (_rounded(label, ell, step)[1] for label in (0, 1))
    sizes = step * (abs(np.arange(1 - positive.size, positive.size, dtype=np.float64)) + 1)
    pairs = (negative, negative), (negative, positive), (positive, positive)
    needed = [_scale_of_lattice(sizes, np.convolve(u, v[::-1])) for u, v in pairs]
    yield at_most("tail scale", needed, tails.difference_scale(ell))


@claim(
    "lemma-E.13",
    "Lemma E.13",
    formula=r"r^T(\Gamma U^T Z + \mu) + c = \|\Gamma r\|\,(Z_1 + \ell),"
    r"\quad \ell = \frac{r^T\mu + c}{\|\Gamma r\|}",
    form="reconstructed",
    over=_PROBLEMS,
    corners=[{"d": 3, "ell": 1.0, "condition": 10.0, "shift": 2.0}],
)
def normal_form(trial: Trial, **shape: Any) -> Checks:
    """After whitening and a rotation, the label is pos(Z1 + ℓ).

    This ℓ is minus that of Theorem 1.5. The package's oracles draw their rows by such a map, and
    it must not depend on the length of the normal.
    """
    problem = draw_problem(trial, shape)
    values, vectors = np.linalg.eigh(problem.cov)
    root = vectors * np.sqrt(values) @ vectors.T
    image = root @ problem.normal
    rotation = np.linalg.svd(image[None]).Vh
    rotation *= np.sign(rotation[0] @ image)
    z = trial.rng.standard_normal((20, problem.dim))
    margins = (z @ rotation @ root + problem.mean) @ problem.normal + problem.offset
    stated = z[:, 0] - theory.ell(problem.mean, problem.cov, *problem.target)
    rounding = 1e-12 * shape["condition"]  # The root loses the digits of λmax/λmin.
    yield equal("margin", margins / np.linalg.norm(image), stated, scale=1, rtol=rounding)
    for length in (1e-3, 1e3):
        ours = Problem(problem.mean, problem.cov, length * problem.normal, length * problem.offset)
        margins = (z @ ours.factor.T + problem.mean) @ problem.normal + problem.offset
        found = [margins / np.linalg.norm(image), z[:, 0] - ours.ell]
        yield equal("margin, in the oracles", found, stated, scale=1, rtol=rounding)
        covariance = ours.factor @ ours.factor.T
        yield equal("Σ, in the oracles", covariance, problem.cov, scale=values[-1])
    centred = Problem(0 * problem.mean, problem.cov, problem.normal)
    yield equal("ℓ with no mean and no offset", centred.ell, 0, scale=1)


def _least_scale(t: Floats, tail: Floats) -> Floats:
    """The K with tail = 2 exp(-t²/K²), or 0 where the tail underflows."""
    with np.errstate(divide="ignore"):
        return np.asarray(t / np.sqrt(np.log(2) - np.log(tail)))


def _rounded(share: float, ell: float, step: float) -> tuple[Floats, Floats]:
    """The values and the chances of X rounded to a lattice. Less than 1e-22 lies beyond it."""
    reach = np.ceil((abs(ell) + 10) / step)
    values = step * np.arange(-reach, reach + 1)
    return values, tails.mass(values - step / 2, values + step / 2, share, ell)


def _scale_of_lattice(sizes: Floats, chances: Floats) -> Floats:
    """The least K for all t, given the values of |X|. Chances below 1e-15 are left out."""
    order = np.argsort(-sizes)
    tail = np.cumsum(chances[order])
    return np.asarray(_least_scale(sizes[order], tail)[tail > 1e-15].max())
