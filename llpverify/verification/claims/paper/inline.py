"""Assertions in the running text, and Lemma B.3."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

import theory
from llpverify.verification import Checks, Function, Trial, at_least, at_most, claim, equal
from llpverify.verification.quadrature import RTOL, class_law
from llpverify.verification.sampling import draw_problem
from llpverify.verification.strategies import bag_types, conditions, dimensions, ells, parameters
from theory import generalisation


@claim(
    "pair-probabilities",
    "Section 1.4, Lemma B.2",
    formula=r"\Pr[\text{labels differ}] = \frac{2k(q-k)}{q^2} \text{ with replacement},"
    r"\ \frac{2k(q-k)}{q(q-1)} \text{ without}",
    form="printed",
    over=bag_types(20),
)
def pair_probabilities(trial: Trial, sample_bags: Function, q: int, k: int) -> Checks:
    """Two rows of a bag have each pair of labels with the stated chance.

    Without replacement, the chance that they differ falls with q at a fixed k/q.
    """
    differing = []
    for size, count in (q, k), (2 * q, 2 * k):
        bag = sample_bags(np.zeros(2), np.eye(2), np.eye(2)[0], 0.0, 1, size, count, trial.rng)[0]
        kinds = np.add.outer(*2 * [(bag[:, 0] > 0).astype(int)])
        yield equal("with replacement", np.mean(kinds == 1), 2 * k * (q - k) / q**2)
        distinct, rest = kinds[~np.eye(size, dtype=bool)], size - count
        stated = np.array([rest * (rest - 1), 2 * count * rest, count * (count - 1)])
        shares = np.bincount(distinct, minlength=3) / distinct.size
        yield equal("without replacement", shares, stated / (size * (size - 1)))
        differing.append(shares[1])
    yield at_most("in a bag twice as large", differing[1], differing[0])


@claim(
    "truncated-moments",
    "Lemma 4.4, Lemma C.4",
    formula=r"\mathbb{E} g_1 = \frac{\phi(\ell)}{1 - \Phi(\ell)},\quad "
    r"\mathbb{E} g_0 = -\frac{\phi(\ell)}{\Phi(\ell)},"
    r"\quad \mathbb{E} g_a^2 = 1 + \ell\, \mathbb{E} g_a",
    form="printed",
    over=parameters(ell=ells(8), label=st.integers(0, 1)),
    corners=[{"ell": 0.0, "label": 0}, {"ell": 30.0, "label": 1}, {"ell": -30.0, "label": 0}],
)
def truncated_moments(ell: float, label: int) -> Checks:
    """The half-normal and the truncated moments agree with numerical integration."""
    mean, variance = class_law(ell, label)
    second = variance + mean**2
    yield equal("mean", mean, theory.truncated_mean(ell, label), scale=second**0.5, rtol=RTOL)
    yield equal("second moment", second, theory.truncated_second_moment(ell, label), rtol=RTOL)


@claim(
    "section-4.1-steps",
    "Section 4.1",
    formula=r"|\gamma| \le 1 - \varepsilon_2^2/2,\quad \rho(r^*) = 2 + \kappa_3,"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="printed",
    over=parameters(bag_types(30), condition=conditions()),
    corners=[{"q": 10, "k": 8, "condition": 1.0}],
)
def steps_of_lemma_4_1(q: int, k: int, condition: float) -> Checks:
    """A direction ε2 away from ±r* has a ratio lower by κ3 ε2²/2, which ε1 cannot bridge.

    The chosen ε1 = κ3 ε2²/(4θ (2 + κ3)) also meets the condition of Lemma B.4.
    """
    angles = np.linspace(0.1, np.pi - 0.1, 31)
    directions, normal = np.column_stack([np.cos(angles), np.sin(angles)]), np.array([1.0, 0.0])
    eps2 = np.min([np.linalg.norm(directions - s * normal, axis=1) for s in (1, -1)], axis=0)
    gamma = theory.gamma(np.eye(2), normal, directions)
    yield at_most("|γ|", abs(gamma), 1 - eps2**2 / 2, scale=1)
    best, ratios, kappa3 = theory.rho(1, q, k), theory.rho(gamma, q, k), theory.kappa3(q, k)
    yield equal("ρ(r*)", best, 2 + kappa3)
    gap = kappa3 * eps2**2 / 2
    yield at_least("ρ(r*) - ρ(r)", best - ratios, gap, rtol=1e-12 * best / gap)
    drift = gap / (2 * best)
    yield at_least("least ratio of r*", best * (1 - drift), ratios * (1 + drift))
    eps1 = drift / theory.theta(q, k, condition)
    yield at_most("ε1", eps1, (1 - theory.kappa1(q, k)) / (2 * condition))


@claim(
    "union-bound",
    "Lemma 4.2, Lemma C.2",
    formula=r"\Pr[f \ne h \text{ somewhere in a bag}] \le \frac{q\,\varepsilon'}"
    r"{\Phi(\ell)(1 - \Phi(\ell))},\quad \le 2q\,\varepsilon' \text{ at } \ell = 0",
    form="printed",
    over=parameters(bag_types(30), ell=ells()),
    corners=[{"q": 30, "k": 29, "ell": 3.0}],
    examples=40,
)
def union_bound(q: int, k: int, ell: float) -> Checks:
    """An instance error ε' spoils few bags; at ℓ = 0 each class has mass 1/2, which halves that."""
    angles, moves = np.geomspace(1e-3, 3, 12)[:, None], np.array([0, 1e-3, -1e-3, 0.1, -0.1, 1, -1])
    for name, at, factor in ("ℓ = 0", 0.0, 2), ("any ℓ", ell, 1 / (ndtr(ell) * ndtr(-ell))):
        missed, added = generalisation.class_errors(angles, at, at + moves)
        spoiled = 1 - (1 - missed) ** k * (1 - added) ** (q - k)
        wrong = theory.whitened_disagreement(angles, at, at + moves)
        yield at_most(f"spoiled bags, {name}", spoiled, factor * q * wrong)


@claim(
    "lemma-B.3",
    "Lemma B.3",
    formula=r"r^T \Sigma_B r^* = 0 \Rightarrow \gamma(r) = 0",
    form="reconstructed",
    over=parameters(bag_types(), d=dimensions(), ell=ells(), condition=conditions()),
    corners=[{"q": 10, "k": 8, "d": 3, "ell": ell, "condition": 1.0} for ell in (0, 2)],
)
def conjugate_directions(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """A direction that is Σ_B-orthogonal to r* has γ = 0, and the spectrum of Σ_B is as stated.

    The lemma's bound on γ is missing from our copy. Since Σ_B r* = (1 - κ1) Σ r*, any bound holds.
    """
    problem = draw_problem(trial, shape)
    Sigma_B = theory.bag_moments(problem.mean, problem.cov, *problem.target, q, k).Sigma_B
    conjugate = np.linalg.svd((Sigma_B @ problem.normal)[None]).Vh[1:]
    rounding = 1e-12 * shape["condition"]  # Entries of size λmax decide quantities of size λmin.
    gamma = theory.gamma(problem.cov, problem.normal, conjugate)
    yield equal("γ", gamma, 0, scale=1, rtol=rounding)
    spectrum, of_bags = np.linalg.eigvalsh([problem.cov, Sigma_B])
    loss = float(theory.kappa1(q, k, problem.ell))
    yield at_least("λmin(Σ_B)", of_bags[0], (1 - max(0, loss)) * spectrum[0], rtol=rounding)
    yield at_most("λmax(Σ_B)", of_bags[-1], (1 - min(0, loss)) * spectrum[-1])
