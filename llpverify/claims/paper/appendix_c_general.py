"""Any Gaussian and any offset (Appendix C)."""

from typing import Any

import numpy as np
from scipy.special import ndtr

import theory
from llpverify.algorithms.paper import BagStream
from llpverify.algorithms.paper.algorithm4 import place_plane
from llpverify.algorithms.paper.offset import best_threshold
from llpverify.claims.code.formulas import rho_is_the_ratio
from llpverify.claims.paper._offsets import (
    Projections,
    counted,
    largest,
    most_satisfied,
    optimum,
    projected_bags,
    satisfied,
)
from llpverify.claims.paper.section_4_ratio import ratio_in_every_direction, separation
from llpverify.claims.quadrature import class_law
from llpverify.claims.sampling import draw_problem, whitened_bags
from llpverify.claims.specification import LINE, along, classes
from llpverify.claims.strategies import bag_types, ells, gaussians, parameters
from llpverify.engine import Checks, Function, Trial, at_least, claim, equal, mean_of, provable
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from theory import as_printed, sample_sizes


@provable(
    "class-mass-power-printed",
    "Theorem 1.5",
    formula=r"m \propto (\Phi(\ell)(1 - \Phi(\ell)))^{-2}",
    form="printed",
    erratum="P2",
    expected="refuted",
)
def class_mass_as_printed() -> Proofs:
    """Putting ε Φ(ℓ)(1 - Φ(ℓ)) into Lemma C.1 gives the power -2 of Φ(ℓ)(1 - Φ(ℓ)).

    This refutes a step of the proof, and not the theorem.
    """

    def steps(ell: Real) -> Steps:
        mass, at = ndtr(ell) * ndtr(-ell), (0.1, 2, 3, 1, ell)
        printed = as_printed.sample_sizes.theorem_1_5(0.1, *at)
        yield sample_sizes.lemma_c_1(0.1 * mass / 3, *at) / printed == 1 / mass**2
        yield mass < ndtr(-ell) < 1 / ell

    name = "At ε = δ = 1/10, d = 2 and q = 3, Lemma C.1 asks for over ℓ² times the printed number"
    yield refutation(prove(name, steps, ell="[1, inf)"))


@provable(
    "class-mass-power-corrected",
    "Theorem 1.5",
    formula=r"m \propto (\Phi(\ell)(1 - \Phi(\ell)))^{-4}",
    form="corrected",
    erratum="P2",
)
def class_mass() -> Proofs:
    """Putting ε Φ(ℓ)(1 - Φ(ℓ)) into Lemma C.1 gives the power -4 of Φ(ℓ)(1 - Φ(ℓ))."""

    def steps(
        epsilon: Real, delta: Real, d: Real, q: Real, C: Real, ell: Real, shift: Real
    ) -> Steps:
        at, accuracy = (delta, d, q, C, ell), epsilon * ndtr(ell) * ndtr(-ell)
        lemma = sample_sizes.lemma_c_1(accuracy / q, *at) * (np.sqrt(C) + shift) ** 4
        yield lemma == sample_sizes.theorem_1_5(epsilon, *at, shift)

    name = "Theorem 1.5 is Lemma C.1 at ε Φ(ℓ)(1 - Φ(ℓ))/q, times (√C + shift)⁴"
    ranges: dict[str, Any] = {"epsilon": "(0, 1]", "delta": "(0, 1)", "d": "1..inf", "q": "2..inf"}
    yield prove(name, steps, **ranges, C="[1, inf)", ell=LINE, shift="[0, inf)")


@provable(
    "no-worse-offset-printed",
    "Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x - t_j^{(k)})) \ge s^*",
    form="reconstructed",
    erratum="P7",
    expected="refuted",
)
def no_worse_offset_as_printed() -> Proofs:
    """Some candidate h_j satisfies as many bags as h does, once the sign (erratum F6) is mended.

    The proof passes from the bag error of h to that of a candidate, which takes this step. Here h
    has the best offset, and the candidates are the k-th largest projections of the bags.
    """
    bags = [[0, 2, 4], [1, 3, 5]]
    offsets = [-t for t in largest(bags, 1)]
    yield refutation(counted("Fewer than s* bags", bags, 1, offsets, short_of=0))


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
def no_worse_offset(bags: Projections, k: int) -> Checks:
    """The (k+1)-th largest projections do contain a best threshold, with or without ties.

    The search in this package's Algorithm 4 finds one too, and the better of the two signs.
    """
    best, lower = optimum(bags, k), largest(bags, k + 1)
    yield equal("satisfied bags", most_satisfied(bags, k, [-t for t in lower]), best)
    ours = best_threshold(*np.array([lower, largest(bags, k)], dtype=np.float64))
    yield equal(
        "satisfied bags, our search", [satisfied(bags, k, -ours.value), ours.satisfied], best
    )
    rows = np.array(bags, dtype=np.float64)[..., None]
    (sign,), offset = place_plane(BagStream.of(rows, k), np.ones(1))
    either = max(best, optimum(bags, k, sign=-1))
    yield equal("satisfied bags, with either sign", satisfied(bags, k, offset, sign), either)


@provable(
    "truncated-moments",
    "Lemma 4.4, Lemma C.4",
    formula=r"\mathbb{E} g_1 = \frac{\phi(\ell)}{1 - \Phi(\ell)},\quad "
    r"\mathbb{E} g_0 = -\frac{\phi(\ell)}{\Phi(\ell)},"
    r"\quad \mathbb{E} g_a^2 = 1 + \ell\, \mathbb{E} g_a",
    form="printed",
)
def truncated_moments() -> Proofs:
    """The half-normal and the truncated moments are those of a Gaussian on one side of ℓ."""
    return classes()


@claim(
    "rare-class",
    "Lemma C.4",
    formula=r"\mathbb{E}\,g_1 = \frac{\varphi(\ell)}{1 - \Phi(\ell)},\quad "
    r"\mathbb{E}\,g_1^2 = 1 + \ell\,\mathbb{E}\,g_1",
    form="printed",
    over=parameters(ell=ells(2)),
    corners=[{"ell": 5.5}, {"ell": -9}],
    full_corners=[{"ell": 12}],
    examples=2,
    proof=classes,
)
def truncated(trial: Trial, sample_bags: Function, ell: float) -> Checks:
    """The rarer class has the mean and variance of a truncated Gaussian, however thin its tail.

    Its distance from the plane is only about 1/|ℓ|, and discrepancies are relative to that.
    """
    label, problem = int(ell >= 0), draw_problem(trial, {"d": 2, "ell": ell})
    z = whitened_bags(trial, sample_bags, problem, trial.size(20_000), 26, 25 if label else 1)
    g = np.sort(z[..., 0], axis=1)[:, label : 25 + label]
    mean = theory.truncated_mean(ell, label)
    yield equal("mean distance from the plane", mean_of(g.mean(axis=1) - ell), mean - ell)
    variance = mean_of(((g - class_law(ell, label).mean) ** 2).mean(axis=1))
    yield equal("variance", variance, theory.truncated_variance(ell, label))


@claim(
    "lemma-C.4",
    "Lemma C.4",
    formula=r"\rho(r) = 2 + \frac{\gamma(r)^2 \kappa_2(q, k, \ell)}"
    r"{1 - \gamma(r)^2 \kappa_1(q, k, \ell)} \le \rho(r^*)",
    form="reconstructed",
    over=parameters(bag_types(50), gaussians(6, 30)),
    corners=[
        {"q": 50, "k": 35, "d": 50, "ell": ell, "condition": 10, "shift": 2} for ell in (-2, 1)
    ],
    proof=rho_is_the_ratio,
)
def general(trial: Trial, rho: Function, q: int, k: int, **shape: Any) -> Checks:
    """Under N(μ, Σ) and with an offset, ρ(r) depends only on γ(r) and is largest at ±r*."""
    yield from ratio_in_every_direction(trial, rho, draw_problem(trial, shape), q, k)


@provable(
    "ratio-gap-printed",
    "Appendix C.1, Definition C.3",
    formula=r"\rho(r^*) = 2 + \kappa_3 (1 - \max(0, \kappa_1)),"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="printed",
    erratum="F4",
    expected="refuted",
)
def ratio_gap_as_printed() -> Proofs:
    """One κ3 gives both the stated ρ(r*) and a gap of κ3 ε2²/2, where ε2²/2 = 1 - |γ|.

    The first equation fixes κ3, so the missing display of Definition C.3 does not matter.
    """

    def steps(q: Real, k: Real, ell: Real, gamma: Real) -> Steps:
        row, kappa3 = along(q, k, ell), as_printed.kappa3(q, k, ell)
        yield row.rho == 2 + kappa3 * (1 - max(0, 1 - row.of_row))
        yield row.rho - along(q, k, ell, gamma).rho < kappa3 * (1 - gamma)

    name = "The κ3 that gives ρ(r*) overstates the gap"
    yield refutation(prove(name, steps, q=3, k=1, ell=0, gamma=0))


@claim(
    "ratio-gap-corrected",
    "Appendix C.1, Definition C.3",
    formula=r"\rho(r^*) = 2 + \kappa_3 (1 - \min(0, \kappa_1)),"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="corrected",
    erratum="F4",
    over=parameters(bag_types(50), ell=ells(5)),
    corners=[{"q": 10, "k": 8, "ell": 0.0}, {"q": 4, "k": 2, "ell": 3.0}],
    examples=10,
    proof=separation,
)
def ratio_gap(
    kappa1: Function, kappa3: Function, rho: Function, q: int, k: int, ell: float
) -> Checks:
    """With min in place of max, one κ3 gives both ρ(r*) and the gap κ3 ε2²/2."""
    gammas = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
    best, slope = rho(1.0, q, k, ell), kappa3(q, k, ell)
    # An implementation's ρ is trusted to nine digits, and the gap is a difference of two of them.
    yield equal("ρ(r*)", best, 2 + slope * (1 - min(0, kappa1(q, k, ell))), rtol=1e-9)
    bound = slope * (1 - gammas)
    rounding = 2e-9 * best / np.maximum(bound, 1e-9)
    gaps = [best - rho(gamma, q, k, ell) for gamma in gammas.tolist()]
    yield at_least("ρ(r*) - ρ(r)", gaps, bound, rtol=rounding)


@provable(
    "choice-of-eps1-printed",
    "Appendix C.1",
    formula=r"\varepsilon_1 < \frac{\kappa_3\, \varepsilon_2^2}{2\theta\rho(r^*)} \Rightarrow"
    r" \rho(r^*)(1 - \theta\varepsilon_1) > \rho(r)(1 + \theta\varepsilon_1)",
    form="printed",
    erratum="P5",
    expected="refuted",
)
def choice_of_eps1_as_printed() -> Proofs:
    """With the divisor 2, the estimated ratio of r* stays above that of any r that is ε2 away.

    The bags are balanced and ℓ = 0, so that κ1 = 0 and erratum F4 plays no part.
    """

    def steps(q: Real, k: Real, gamma: Real, share: Real) -> Steps:
        best, other = along(q, k).rho, along(q, k, 0, gamma).rho
        drift = share * as_printed.kappa3(q, k) * (1 - gamma) / best
        yield best * (1 - drift) < other * (1 + drift)

    name = "With ε1 at a share of its limit, ρ(r*)(1 - θ ε1) falls below ρ(r)(1 + θ ε1)"
    yield refutation(prove(name, steps, q=4, k=2, gamma=0, share=0.99))


@provable(
    "choice-of-eps1-corrected",
    "Appendix C.1, Section 4.1",
    formula=r"\varepsilon_1 < \frac{\kappa_3\, \varepsilon_2^2}{4\theta\rho(r^*)} \Rightarrow"
    r" \rho(r^*)(1 - \theta\varepsilon_1) > \rho(r)(1 + \theta\varepsilon_1)",
    form="corrected",
    erratum="P5",
)
def choice_of_eps1() -> Proofs:
    """With the divisor 4 of Section 4.1, and κ3 as corrected, the step holds for every ℓ."""
    return separation()
