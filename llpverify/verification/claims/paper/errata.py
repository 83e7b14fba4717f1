"""Further false statements, each beside its correction."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify import reference
from llpverify.algorithms.paper import spectral
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Function, Trial, at_least, at_most, claim, equal, mean_of
from llpverify.verification.declaration import Case
from llpverify.verification.strategies import bag_types, ells, grid, label_sum_weights, parameters
from theory import as_printed, generalisation

PLANE = np.zeros(2), np.eye(2), np.array([1.0, 0.0]), 0.0
"""N(0, I) and pos(x1): the first coordinate lies along the normal, the second across it."""

SKEWED = np.zeros(2), np.array([[2.0, 0.6], [0.6, 1.0]]), np.array([0.6, -0.8]), 0.0


def _limit_of_step_3(weights: list[float]) -> tuple[Floats, float]:
    """With infinitely many bags: how far the two directions of ρ are from ±r*, and their gap."""
    _, Sigma_B, Sigma_D = theory.mixture_moments(*SKEWED, weights)
    ratios, directions = spectral.ratio_directions(Sigma_D, Sigma_B)
    distances = [np.linalg.norm(directions.T - sign * SKEWED[2], axis=1) for sign in (1, -1)]
    return np.min(distances, axis=0), float(np.ptp(ratios))


def _two_label_sums(q: int) -> st.SearchStrategy[Case]:
    return st.fixed_dictionaries(
        {"q": st.just(q), "sums": st.lists(st.integers(1, q - 1), min_size=2, max_size=2)}
    )


@claim(
    "lemma-H.2-printed",
    "Lemma H.2",
    formula=r"\min(\|\hat r - r^*\|, \|\hat r + r^*\|) \le \varepsilon",
    form="reconstructed",
    erratum="F1",
    over=st.integers(3, 30).flatmap(_two_label_sums),
    examples=300,
    expected="refuted",
)
def mixture_direction_as_printed(q: int, sums: list[int]) -> Checks:
    """Given enough bags of any mixture of label sums, Algorithm 2 finds the normal to within ε.

    The lemma's sample size is missing from our copy, so the check takes the limit of infinitely
    many bags, and ε = 1/2. The two label sums are equally likely.
    """
    distances, gap = _limit_of_step_3(list(np.bincount(sums, minlength=q + 1) / 2))
    if gap > 1e-9:  # Otherwise ρ is constant, and rounding picks the direction.
        yield at_most("distance from ±r*", distances[-1], 0.5)


@claim(
    "lemma-H.2-corrected",
    "Lemma H.2",
    formula=r"\pm r^* \text{ maximises } (q\bar p(1 - \bar p) - \mathrm{Var}\, K)\ \rho(r)",
    form="corrected",
    erratum="F1",
    over=parameters(weights=label_sum_weights(10)),
    corners=[{"weights": [0, 0.5, 0, 0, 0.5, 0]}, {"weights": [0, 0.5, 0.5, 0]}],
    examples=40,
)
def mixture_direction(weights: list[float]) -> Checks:
    """In the limit the normal is the top direction if Var K < q p̄ (1 - p̄), else the bottom one.

    At equality ρ is constant, and no number of bags finds the normal this way.
    """
    sums = np.arange(len(weights))
    mean, q = sums @ weights, sums[-1]
    excess = (sums - mean) ** 2 @ weights - mean * (1 - mean / q)
    distances, gap = _limit_of_step_3(weights)
    if abs(excess) < 1e-9:
        yield equal("spread of ρ at equality", gap, 0, scale=1)
    else:  # Rounding turns an eigenvector in inverse proportion to the gap.
        yield equal("distance from ±r*", distances[int(excess < 0)], 0, scale=1, rtol=1e-12 / gap)


@claim(
    "ratio-gap-printed",
    "Appendix C.1, Definition C.3",
    formula=r"\rho(r^*) = 2 + \kappa_3 (1 - \max(0, \kappa_1)),"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="printed",
    erratum="F4",
    over=parameters(bag_types(), ell=ells(), gamma=grid(0, 0.9, 10)),
    examples=300,
    expected="refuted",
)
def ratio_gap_as_printed(q: int, k: int, ell: float, gamma: float) -> Checks:
    """One κ3 gives both the stated ρ(r*) and a gap of κ3 ε2²/2, where ε2²/2 = 1 - |γ|.

    The first equation fixes κ3, so the missing display of Definition C.3 does not matter.
    """
    best = theory.rho(1, q, k, ell)
    bound = as_printed.kappa3(q, k, ell) * (1 - gamma)
    yield at_least("ρ(r*) - ρ(r)", best - theory.rho(gamma, q, k, ell), bound, rtol=1e-9)


@claim(
    "ratio-gap-corrected",
    "Appendix C.1, Definition C.3",
    formula=r"\rho(r^*) = 2 + \kappa_3 (1 - \min(0, \kappa_1)),"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="corrected",
    erratum="F4",
    over=parameters(bag_types(30), ell=ells(5)),
    corners=[{"q": 10, "k": 8, "ell": 0.0}, {"q": 4, "k": 2, "ell": 3.0}],
    examples=40,
)
def ratio_gap(
    kappa1: Function, kappa3: Function, rho: Function, q: int, k: int, ell: float
) -> Checks:
    """With min in place of max, one κ3 gives both ρ(r*) and the gap κ3 ε2²/2."""
    gammas = np.linspace(0, 0.99, 34)
    best, slope = rho(1.0, q, k, ell), kappa3(q, k, ell)
    # An implementation's ρ is trusted to nine digits, and the gap is a difference of two of them.
    yield equal("ρ(r*)", best, 2 + slope * (1 - min(0, kappa1(q, k, ell))), rtol=1e-9)
    bound = slope * (1 - gammas)
    rounding = 2e-9 * best / np.maximum(bound, 1e-9)
    gaps = [best - rho(gamma, q, k, ell) for gamma in gammas.tolist()]
    yield at_least("ρ(r*) - ρ(r)", gaps, bound, rtol=rounding)


@claim(
    "two-draws-printed",
    "Section 1.4",
    formula=r"\frac{1}{2}\mathrm{Var}[Z_1 - Z_2] = \Sigma_B",
    form="printed",
    erratum="F5",
    over=bag_types(6),
    expected="refuted",
)
def two_draws_as_printed(trial: Trial, q: int, k: int) -> Checks:
    """Half the variance of the difference of two independent draws from one bag is Σ_B.

    With probability 1/q they are the same row. Entry 0 is along the normal, entry 1 across it.
    """
    m = trial.size(10_000)
    bags = reference.sample_bags(*PLANE, m, q, k, trial.rng)
    first, second = bags[np.arange(m), trial.rng.integers(q, size=(2, m))]
    predicted = np.diag(theory.bag_moments(*PLANE, q, k).Sigma_B)
    yield equal("½ Var[Z1 - Z2]", mean_of((first - second) ** 2 / 2), predicted)


@claim(
    "two-draws-corrected",
    "Section 1.4",
    formula=r"\text{two bags: } \frac{1}{2}\mathrm{Var}[Z_1 - Z_2] = \Sigma_B,"
    r"\quad \text{one bag: } \mathrm{Var}[Z_1 - Z_2] = (1 - 1/q)\,\Sigma_D",
    form="corrected",
    erratum="F5",
    over=bag_types(6),
    examples=3,
)
def two_draws(trial: Trial, sample_bags: Function, q: int, k: int) -> Checks:
    """Draws from two bags give Σ_B, while two draws from one bag give (1 - 1/q) Σ_D.

    Across the normal this also shows Var g_B = 1 and Var g_D = 2, from the proof of Lemma 4.4.
    """
    half = trial.size(150_000 / q)
    by_row = np.moveaxis(sample_bags(*PLANE, 2 * half, q, k, trial.rng), 1, 0).copy()
    _, Sigma_B, Sigma_D = theory.bag_moments(*PLANE, q, k)
    apart = ((by_row[:, :half] - by_row[:, half:]) ** 2).mean(axis=0)
    yield equal("½ Var[Z1 - Z2], two bags", mean_of(apart / 2), np.diag(Sigma_B))
    together = 2 * by_row.var(axis=0)  # The mean of (x_i - x_j)² over all q² draws.
    yield equal("Var[Z1 - Z2], one bag", mean_of(together), (1 - 1 / q) * np.diag(Sigma_D))


@claim(
    "remark-1.1-printed",
    "Remark 1.1",
    formula=r"\max_{1 \le k < q \le Q} \Pr[\text{size } q, \text{ sum } k] \ge 1/Q^2",
    form="printed",
    erratum="F9",
    over=parameters(largest=st.integers(3, 5), rate=st.sampled_from([0.5, 0.1, 0.01, 0.001])),
    examples=200,
    expected="refuted",
)
def common_type_as_printed(largest: int, rate: float) -> Checks:
    """Among bags of at most Q rows, a share 1/Q² has one size and sum that the learner can use.

    Each bag holds Q = ``largest`` independent rows, positive at this ``rate``. When positives are
    rare, nearly every bag is all negative, which Definition 1.2 excludes.
    """
    law = np.polynomial.polynomial.polypow([1 - rate, rate], largest)
    yield at_least("largest share", law[1:-1].max(), as_printed.common_type_share(largest))


@claim(
    "remark-1.1-corrected",
    "Remark 1.1",
    formula=r"\max_{q, k} \Pr[\text{size } q, \text{ sum } k \mid 1 \le k < q]"
    r" \ge \frac{2}{Q(Q - 1)}",
    form="corrected",
    erratum="F9",
    over=parameters(bags=st.lists(bag_types(4), min_size=1, max_size=8)),
    corners=[{"bags": [{"q": q, "k": k} for q in range(2, 5) for k in range(1, q)]}],
)
def common_type(bags: list[Case]) -> Checks:
    """Among the bags that hold both labels, one size and sum has a share of 2/(Q (Q - 1))."""
    types = Counter((bag["q"], bag["k"]) for bag in bags)
    bound = generalisation.common_type_share(max(bag["q"] for bag in bags))
    yield at_least("largest share", max(types.values()) / len(bags), bound)
