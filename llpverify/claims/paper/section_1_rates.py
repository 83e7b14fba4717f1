"""Section 1: the exponents in the theorems' sample sizes.

No constant can refute an O(), so these claims test its exponents, on the algorithms as printed.
Each is a slope through five settings, which span two decades of the parameter or more.
A comparison has two entries: for the distance |r̂ - r*|, and for the error Pr[f ≠ h].
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from llpverify.arrays import Floats
from llpverify.claims.paper import _unbounded
from llpverify.claims.paper._exponents import DELTA, EXPONENT, Exponents, Setting
from llpverify.claims.runs import learn_often, search_bags
from llpverify.engine import Checks, Proofs, Trial, at_most, claim, equal, provable
from llpverify.engine.asymptotics import exponent_of, quantile_of
from theory import sample_sizes, sharp
from theory.sharp.law import MAX_ELL


def _errors(algorithm: int, trial: Trial, at: Setting, runs: int) -> Floats:
    error = np.sqrt(_variance(algorithm, at) / at.m) / np.pi
    s = search_bags(algorithm, error, at.q, at.k, near=8)
    found = learn_often(at.problem(), at.m, at.q, at.k, runs, trial.rng, algorithm, False, s)
    return np.column_stack([found.distance, found.error])


def _variance(algorithm: int, at: Setting) -> float:
    """m times the mean squared angle. It only chooses the sizes at which to measure."""
    setting = at.d, at.q, at.k, min(at.ell, MAX_ELL), algorithm
    return float(1e12 * sharp.angle_variance(1e12, *setting, pooled=False))


def _planned(algorithm: int, settings: Iterable[Setting]) -> list[Setting]:
    """With the bags that leave an angle of about 0.03, where the first order is all."""
    return [replace(at, m=ceil(_variance(algorithm, at) / 0.03**2)) for at in settings]


def _ever_closer(algorithm: int, at: Setting) -> list[Setting]:
    """With the bags that leave angles from 0.1 to 0.001."""
    return at.along("m", *_variance(algorithm, at) / np.array([0.1, 0.001]) ** 2)


@provable(
    "lemma-A.1-printed",
    "Lemma A.1, Theorem 1.3",
    formula=r"m \ge O\left(\frac{d}{\varepsilon^2}\log\frac{d}{\delta}\right)",
    form="printed",
    erratum="F2",
    expected="refuted",
)
def mean_as_printed() -> Proofs:
    """O((d/ε²) log(d/δ)) bags suffice for Algorithm 3.

    Let x ~ N(0, I), and let bags be unbalanced. The bound does not grow with q. The bags needed
    grow as q² when k = (q - 1)/2, since the mean of a row then has the length √(2/π)/q. So this
    refutes the bound, unless its O() may hide q and k.
    """
    return _unbounded.nearly_balanced_bags()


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

    exponents = Exponents(trial, partial(_errors, 3), bound)
    yield at_most("power of 1/ε", *exponents.in_accuracy(_ever_closer(3, Setting())), **EXPONENT)
    yield exponents.in_parameter("d", _planned(3, Setting().along("d", 2, 200)), runs=48)
    nearly_balanced = (Setting(q=2 * k + 1, k=k) for k in (1, 4, 15, 47, 150))
    yield exponents.in_parameter("1/|η|", _planned(3, nearly_balanced), runs=32)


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

    yield from _shared_exponents(trial, 2, bound, Setting())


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

    Let x ~ N(μ, Σ), and let f be any halfspace, at the distance ℓ. Then max(1, ℓ²) times the
    bags of Lemma 4.1 put ±r̂ within ε of r* (Lemma C.1). For an error of at most ε, Theorem 1.5
    asks for further powers of q, λmax/λmin, |μ| and the mass of the rarer class.
    """

    def bound(epsilon: float, at: Setting) -> ArrayLike:
        shared = (epsilon, DELTA, at.d, at.q, at.condition, at.ell)
        return [sample_sizes.lemma_c_1(*shared), sample_sizes.theorem_1_5(*shared, at.shift)]

    start, exponents = Setting(ell=1), Exponents(trial, partial(_errors, 4), bound)
    yield from _shared_exponents(trial, 4, bound, start)
    yield exponents.in_parameter("|μ|", _planned(4, start.along("shift", 1, 1000)), runs=8)
    yield exponents.in_parameter("ℓ", _planned(4, start.along("ell", 0.03, 3)), runs=8)
    # Far out, the theorem's size is past the range of a float, and only the lemma is tested.
    yield exponents.in_parameter("ℓ", _planned(4, start.along("ell", 1, 100)), columns=slice(1))


def _shared_exponents(
    trial: Trial, algorithm: int, bound: Callable[[float, Setting], ArrayLike], start: Setting
) -> Checks:
    exponents = Exponents(trial, partial(_errors, algorithm), bound)
    powers = exponents.in_accuracy(_ever_closer(algorithm, start), runs=8)
    yield at_most("power of 1/ε", *powers, **EXPONENT)
    for name, settings, runs in (
        ("d", start.along("d", 2, 200), 48),
        ("λmax/λmin", start.along("condition", 1, 100), 8),
        ("q", [replace(start, q=3 * k, k=k) for k in (1, 3, 10, 32, 100)], 8),
    ):
        yield exponents.in_parameter(name, _planned(algorithm, settings), runs)


@claim(
    "power-of-log-delta",
    "Theorem 1.3, Theorem 1.4, Theorem 1.5",
    formula=r"m = O(\log(1/\delta))",
    form="printed",
    over=st.just({"algorithm": 3, "d": 3}),
    corners=[{"algorithm": algorithm, "d": 5} for algorithm in (2, 4)],
    full_corners=[{"algorithm": algorithm, "d": 3} for algorithm in (2, 4)],
    examples=1,
)
def confidence(trial: Trial, algorithm: int, d: int) -> Checks:
    """The bags that Algorithms 2, 3 and 4 need grow no faster than log(1/δ), from 0.5 to 0.005.

    They are in proportion to the 1 - δ quantile of the squared error. With three features the
    squared angle is exponential, so there is no slack. With more, the slope is less over any such
    range. With two it is more, and tends to 1 only as δ tends to 0.
    """
    (at,), deltas = _planned(algorithm, [Setting(d=d)]), np.geomspace(0.5, 0.005, 5)
    trial.note(m=at.m)
    needs = []
    for delta in deltas.tolist():
        trial.note(delta=delta)
        runs = max(160, 4 / delta)
        squares = _errors(algorithm, trial, at, trial.size(runs, full=6 * runs))[:, 1] ** 2
        needs.append(quantile_of(squares, 1 - delta))
    yield at_most("power of log(1/δ)", exponent_of(-np.log(deltas), needs), 1, **EXPONENT)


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
        exponents = Exponents(trial, partial(_errors, algorithm), lambda epsilon, _: epsilon**-2)
        settings = _ever_closer(algorithm, Setting(d=10, ell=ell))
        yield equal("power of 1/ε", *exponents.in_accuracy(settings, runs=16), **EXPONENT)
