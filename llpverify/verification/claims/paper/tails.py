"""The tails of a thresholded Gaussian (Appendix E).

A bound Pr[|X| > t] ≤ 2 exp(-t²/K²) is checked as the least K that would do at each t. The ratio of
the two probabilities would be largest at t = 0 and say nothing about K.
"""

from functools import reduce

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

import theory
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, at_least, at_most, claim
from llpverify.verification.strategies import ells, grid, log_grid, parameters
from theory import as_printed, tails
from theory.constants import row_mean

SHARES = np.array([0, 0.01, 0.1, 0.5, 0.9, 0.99, 1])[:, None]


def _least_scale(t: Floats, tail: Floats) -> Floats:
    """The K with tail = 2 exp(-t²/K²), or 0 where the tail underflows."""
    with np.errstate(divide="ignore"):
        return np.asarray(t / np.sqrt(np.log(2) - np.log(tail)))


def _scale_of_row(share: Floats | float, ell: float, centre: Floats | float = 0.0) -> Floats:
    t = np.append(np.linspace(0, abs(ell), 20), abs(ell) + np.geomspace(0.01, 35, 40))
    return np.asarray(_least_scale(t, tails.tail(t, share, ell, centre)).max(axis=-1))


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


@claim(
    "proposition-E.2",
    "Proposition E.2",
    formula=r"\left(\frac{1}{t} - \frac{1}{t^3}\right)\phi(t) \le 1 - \Phi(t)"
    r" \le \frac{\phi(t)}{t}",
    form="reconstructed",
    over=parameters(t=grid(0.05, 35, 20)),
    corners=[{"t": 35.0}],
)
def mills_ratio(t: float) -> Checks:
    """The Gaussian tail lies between the first two terms of its expansion."""
    lower, upper = tails.gaussian_tail_bounds(t)
    yield at_least("tail, from below", ndtr(-t), lower)
    yield at_most("tail, from above", ndtr(-t), upper)


@claim(
    "lemma-E.3",
    "Lemma E.3",
    formula=r"\ell \le 0 \Rightarrow \Pr[|X| > t \mid X > \ell] \le 2 e^{-t^2/2}",
    form="reconstructed",
    over=parameters(ell=grid(-30, 0, 20)),
    corners=[{"ell": -30.0}],
)
def cut_below_the_mean(ell: float) -> Checks:
    """A Gaussian cut below its mean has a Gaussian's tail bound, equation (19)."""
    yield at_most("tail scale", _scale_of_row(1, ell), tails.one_sided_scale(ell))


@claim(
    "lemma-E.4",
    "Lemma E.4",
    formula=r"\ell > 0 \Rightarrow \Pr[|X| > t \mid X > \ell] \le 2 e^{-t^2/K^2},"
    r"\quad K^2 = 20 \ (\ell \le 2),\ 10\ell^2 \ (\ell > 2)",
    form="reconstructed",
    over=parameters(ell=grid(0.05, 30, 20)),
    corners=[{"ell": 2.0}, {"ell": 2.01}, {"ell": 30.0}],
    examples=40,
)
def cut_above_the_mean(ell: float) -> Checks:
    """A Gaussian cut above its mean is subgaussian, with a scale that grows like ℓ."""
    yield at_most("tail scale", _scale_of_row(1, ell), tails.one_sided_scale(ell))


@claim(
    "lemma-E.5",
    "Lemma E.5",
    formula=r"\Pr[|X| > t] \le 2 e^{-t^2/K_1^2},\quad K_1 = \max(\sqrt{20}, |\ell|\sqrt{10})",
    form="reconstructed",
    over=parameters(ell=ells(30)),
    corners=[{"ell": -30.0}, {"ell": 1.41}],
    examples=40,
)
def row_tail(ell: float) -> Checks:
    """A row of a bag has the tail scale K1 along the normal, whatever the share of positives."""
    yield at_most("tail scale", _scale_of_row(SHARES, ell), tails.row_scale(ell))


@claim(
    "lemma-E.6-printed",
    "Lemma E.6",
    formula=r"|\mathbb{E} X| \le \max(\gamma_0, 2\ell)",
    form="printed",
    erratum="F8",
    over=parameters(ell=grid(-100, 100, 1), share=st.sampled_from([0.5, 0.1, 0.9])),
    examples=200,
    expected="refuted",
)
def row_mean_as_printed(ell: float, share: float) -> Checks:
    """The mean of a row along the normal is at most max(γ0, 2ℓ), for some constant γ0.

    The check allows γ0 = 10, eight times what ℓ ≥ 0 needs. No constant would do, because the
    mean grows like |ℓ| as ℓ falls.
    """
    yield at_most("|mean|", abs(row_mean(share, ell)), as_printed.mean_bound(ell, 10))


@claim(
    "lemma-E.6-corrected",
    "Lemma E.6",
    formula=r"|\mathbb{E} X| \le \max(\gamma_0, 2|\ell|),\quad \gamma_0 = 1.22401",
    form="corrected",
    erratum="F8",
    over=parameters(ell=ells(30)),
    corners=[{"ell": 0.612}, {"ell": -0.612}, {"ell": -30.0}],
    examples=40,
)
def row_mean_bound(ell: float) -> Checks:
    """The mean of a row along the normal is at most max(γ0, 2|ℓ|), and this γ0 is the least."""
    means = SHARES * theory.truncated_mean(ell, 1) + (1 - SHARES) * theory.truncated_mean(ell, 0)
    yield at_most("|mean|", abs(means), tails.mean_bound(ell))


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
    needed = _scale_of_row(SHARES, ell, row_mean(SHARES, ell))
    yield at_most("tail scale", needed, tails.centred_scale(ell))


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
        law = reduce(np.convolve, [chances] * n)
        sizes = abs(np.linspace(n * values[0], n * values[-1], law.size, dtype=np.float64))
        scale = tails.hoeffding_scale(n * norms[moments > 2].max() ** 2)
        yield at_most("tail scale", _scale_of_lattice(sizes, law), scale)
