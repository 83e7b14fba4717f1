"""What a bag is, and all else that the proofs about this paper take on trust.

**The specification** is ``beyond``, ``bag`` and ``along``. They share no formula with ``theory``.

**The replaced names.** A proof runs the live code of ``theory``, guards included, on exact scalars.
So it says nothing of rounding, or of code that turns on the type or the shape of an argument.
The prover gives their real meanings to pi, sqrt, exp, log, sin, cos, atan, erf, erfc, erfcx, ndtr,
log_ndtr, asarray, isfinite, where, select, minimum and maximum. It trusts Python, SymPy and FLINT.
``about_bags`` replaces four functions of ``theory`` as well:

- ``truncated_mean`` and ``truncated_variance``, by what ``classes`` proves them to be. Beyond 8
  standard deviations the second is a continued fraction, proved right to 1e-16 of its value.
- ``mixtures.label_sum``, by any q, E K and Var K. Its own sums are proved for q = 3.
- ``geometry.ell``, by any ℓ. It is only checked numerically.

**The steps by hand.**

1. A Gaussian row is μ + g v plus noise of covariance Σ - v vᵀ, with v = Σ r*/|Σ^(1/2) r*|. The
   noise is independent of g ~ N(0, 1), and the label is 1 where g > ℓ. A class of label 0 is the
   mirror image of one of label 1.
2. The formulas for vectors and matrices treat all coordinates alike, so their code runs at d = 2.
3. A direction maximises rᵀAr/rᵀBr exactly if it is the top generalised eigenvector (Theorem B.5).
4. The steps of one claim are joined by substitution and transitivity. Where a claim needs more,
   such as the pigeonhole principle, its text or the name of the step says so.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

import theory
from llpverify.engine import Function, Proof, Proofs, Real, Steps, prove

LINE = "(-inf, inf)"
BAGS: dict[str, Any] = {"q": "2..inf", "k": "1..q-1"}
ORACLES = BAGS | {"ell": LINE}
GAUSSIAN = {"m": (2,), "S": (2, 2), "r": (2,)}


def beyond(n: int, ell: Real) -> Real:
    """The integral of gⁿ φ(g) over g > ℓ, for n ≤ 2. ``classes`` checks it by differentiating."""
    return [ndtr(-ell), density(ell), ndtr(-ell) + ell * density(ell)][n]


def density(g: Real) -> Real:
    return np.exp(-(g**2) / 2) / np.sqrt(2 * np.pi)


class Moments(NamedTuple):
    """The mean and the variance of a uniform row, and the variance of two rows' difference."""

    mean: Real
    of_row: Real
    of_difference: Real

    @property
    def rho(self) -> Real:
        return self.of_difference / self.of_row


def pair(q: Real, k: Real, a: int, b: int, variance_of_k: Real = 0) -> Real:
    """The chance that two distinct rows have the labels a and b. The label sum has the mean k."""
    rows = q - k, k
    ordered = rows[a] * (rows[b] - int(a == b)) + (variance_of_k if a == b else -variance_of_k)
    return ordered / (q * (q - 1))


def bag(q: Real, k: Real, means: Real, variances: Real, variance_of_k: Real = 0) -> Moments:
    """Definitions 1.2 and H.1: k rows of class 1 and q - k of class 0, all independent."""

    def square(x: Real) -> Real:
        return np.multiply.outer(x, x)

    chances = 1 - k / q, k / q
    mean = sum(chances[a] * means[a] for a in (0, 1))
    of_row = sum(chances[a] * (variances[a] + square(means[a] - mean)) for a in (0, 1))
    of_difference = sum(
        pair(q, k, a, b, variance_of_k)
        * (variances[a] + variances[b] + square(means[a] - means[b]))
        for a in (0, 1)
        for b in (0, 1)
    )
    return Moments(mean, of_row, of_difference)


def along(q: Real, k: Real, ell: Real = 0, gamma: Real = 1, variance_of_k: Real = 0) -> Moments:
    """A Gaussian bag along a whitened direction at the cosine γ: γ g + √(1 - γ²) × noise."""
    means = [gamma * class_mean(ell, a) for a in (0, 1)]
    variances = [gamma**2 * class_variance(ell, a) + 1 - gamma**2 for a in (0, 1)]
    return bag(q, k, means, variances, variance_of_k)


def class_moment(n: int, ell: Real, label: int) -> Real:
    """E[gⁿ | label]."""
    side = 2 * label - 1
    return side**n * beyond(n, side * ell) / beyond(0, side * ell)


def class_mean(ell: Real, label: int = 1) -> Real:
    return class_moment(1, ell, label).within(*[(-np.inf, 0), (0, np.inf)][label], f"E[g|{label}]")


def class_variance(ell: Real, label: int = 1) -> Real:
    variance = class_moment(2, ell, label) - class_moment(1, ell, label) ** 2
    return variance.within(0, 1, f"Var[g|{label}]")


def in_space(
    q: Real, k: Real, ell: Real, mean: Real, cov: Real, normal: Real, variance_of_k: Real = 0
) -> Moments:
    """A Gaussian bag in the coordinates of N(μ, Σ)."""
    v = cov @ normal / np.sqrt(normal @ cov @ normal)
    means = [mean + class_mean(ell, a) * v for a in (0, 1)]
    variances = [cov + (class_variance(ell, a) - 1) * np.multiply.outer(v, v) for a in (0, 1)]
    return bag(q, k, means, variances, variance_of_k)


def unknowns(**shapes: tuple[int, ...]) -> dict[str, Any]:
    """A real parameter for each entry of some arrays, such as x01 for x[0, 1]."""
    places = ((name, place) for name in shapes for place in np.ndindex(shapes[name]))
    return {name + "".join(map(str, place)): LINE for name, place in places}


def arrays(entries: dict[str, Real], **shapes: tuple[int, ...]) -> list[Real]:
    """The arrays whose entries ``unknowns`` named."""
    return [np.reshape([entries[x] for x in unknowns(**{n: s})], s) for n, s in shapes.items()]


def agree(stated: Real, true: Moments) -> bool:
    found, wanted = (np.concatenate(moments, axis=None) for moments in (stated, true))
    return all(a == b for a, b in zip(found, wanted, strict=True))


def classes() -> Proofs:
    """``theory.truncated`` gives the moments of the two classes."""

    def integrals(ell: Real) -> Steps:
        for n in range(3):
            yield beyond(n, ell).derivative(ell) == -(ell**n) * density(ell)
            yield beyond(n, ell).limit(ell) == 0

    def moments(ell: Real) -> Steps:
        for label in 0, 1:
            yield theory.truncated_mean(ell, label) == class_moment(1, ell, label)
            yield theory.truncated_second_moment(ell, label) == class_moment(2, ell, label)
        yield theory.truncated_second_moment(ell) == 1 + ell * theory.truncated_mean(ell)

    def variances(ell: Real) -> Steps:
        found = theory.truncated_variance(ell)
        true = class_moment(2, ell, 1) - class_moment(1, ell, 1) ** 2
        yield theory.truncated_variance(-ell, 0) == theory.truncated_variance(ell, 1) == found
        yield found == true or (ell >= 8 and -1e-16 * true < found - true < 1e-16 * true)

    yield prove("The specification's integrals of 1, g and g² above ℓ", integrals, ell=LINE)
    yield prove("The mean and the mean square of each class", moments, ell=LINE)
    yield prove("The variance of each class, to 1e-16 of it where |ℓ| ≥ 8", variances, ell=LINE)


def given_classes(name: str, statement: Function, /, **ranges: Any) -> Proof:
    """For ``weights`` the statement passes (q, E K, Var K), and for an ``offset`` it passes -ℓ."""
    replacing: dict[Function, Function] = {
        theory.truncated_mean: class_mean,
        theory.truncated_variance: class_variance,
        theory.mixtures.label_sum: lambda weights: weights,
        theory.geometry.ell: lambda mean, cov, normal, offset: -offset,
    }
    return prove(name, statement, replacing=replacing, **ranges)


def about_bags(name: str, statement: Function, /, **ranges: Any) -> Proofs:
    """The lemmas about the classes, and then a statement that rests on them."""
    yield from classes()
    yield given_classes(name, statement, **ranges)
