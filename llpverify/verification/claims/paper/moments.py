"""The moments of a bag."""

from itertools import permutations
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.verification import (
    Checks,
    Function,
    Trial,
    claim,
    equal,
    function_of_means,
    mean_of,
)
from llpverify.verification.sampling import (
    ILL_CONDITIONED,
    draw_problem,
    pair_products,
    whitened_bags,
)
from llpverify.verification.strategies import bag_types, dimensions, ells, gaussians, parameters


@claim(
    "mean-of-a-bag",
    "Appendix A",
    formula=r"\mu_B = \eta(q, k)\,r^*",
    form="reconstructed",
    over=parameters(bag_types(), d=dimensions(3)),
    corners=[{"q": 3, "k": 1, "d": 2}, {"q": 4, "k": 2, "d": 2}],
    examples=2,
)
def mean(trial: Trial, sample_bags: Function, eta: Function, q: int, k: int, d: int) -> Checks:
    """Under N(0, I) the mean of a bag is η times the normal, and so zero for balanced bags.

    Discrepancies are relative to η, or to its value at (3, 1) where η is smaller.
    """
    problem = draw_problem(trial, {"d": d})
    z = whitened_bags(trial, sample_bags, problem, trial.size(330_000 / q), q, k)
    means, scale = np.ones(q) @ z / q, max(abs(theory.eta(q, k)), theory.eta(3, 2))
    yield equal("μ_B along the normal", mean_of(means[:, 0]), eta(q, k), scale=scale)
    yield equal("μ_B across the normal", mean_of(means[:, 1:]), 0, scale=1)


@claim(
    "rare-class",
    "Lemma C.4",
    formula=r"\mathbb{E}\,g_1 = \frac{\varphi(\ell)}{1 - \Phi(\ell)},\quad "
    r"\mathbb{E}\,g_1^2 = 1 + \ell\,\mathbb{E}\,g_1",
    form="printed",
    over=parameters(ell=ells(12)),
    corners=[{"ell": 5.5}, {"ell": -9}],
    examples=2,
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
    variance = mean_of(((g - mean) ** 2).mean(axis=1))
    yield equal("variance", variance, theory.truncated_variance(ell, label))


@claim(
    "kappas-sampled",
    "Lemma 4.4, Lemma C.4",
    formula=r"\mathrm{Var}\,g_B = 1 - \kappa_1,\quad \mathrm{Var}\,g_D = 2 - 2\kappa_1 + \kappa_2",
    form="reconstructed",
    over=parameters(bag_types(4), ell=ells()),
    corners=[{"q": q, "k": k, "ell": ell} for q, k, ell in ((2, 1, 0), (5, 1, -1), (3, 2, 20))],
    examples=2,
)
def kappas(
    trial: Trial,
    sample_bags: Function,
    kappa1: Function,
    kappa2: Function,
    kappa3: Function,
    rho: Function,
    q: int,
    k: int,
    ell: float,
) -> Checks:
    """κ1, κ2, κ3 and ρ are what sampled bags show."""
    problem = draw_problem(trial, {"d": 2, "ell": ell, "condition": 4, "shift": 1})
    z = whitened_bags(trial, sample_bags, problem, trial.size(140_000), q, k)

    def variance_and_excess(gamma: float) -> list[Any]:
        g = z @ [gamma, np.sqrt(1 - gamma**2)] - gamma * theory.eta(q, k, ell)
        return [(g * g) @ np.ones(q) / q, -2 * pair_products(g, g)]

    variance, excess = variance_and_excess(1)
    yield equal("1 - κ1", mean_of(variance), 1 - kappa1(q, k, ell))
    yield equal("κ2", mean_of(excess), kappa2(q, k, ell))
    power = 2 if theory.kappa1(q, k, ell) < 0 else 1  # Which side of its min(0, κ1) κ3 is on.
    gap = function_of_means(lambda v, e: e / v**power, variance, excess)
    yield equal("κ3", gap, kappa3(q, k, ell))
    ratio = function_of_means(lambda v, e: 2 + e / v, *variance_and_excess(0.8))
    yield equal("ρ at γ = 0.8", ratio, rho(0.8, q, k, ell))


@claim(
    "lemma-B.2",
    "Lemma B.2",
    formula=r"\Sigma_B = W + p(1 - p) D D^T,\quad "
    r"\Sigma_D = 2\Sigma_B + \frac{2p(1 - p)}{q - 1} D D^T",
    form="reconstructed",
    over=parameters(bag_types(8), d=dimensions(4), atoms=st.integers(1, 5)),
    examples=20,
)
def any_two_classes(trial: Trial, q: int, k: int, d: int, atoms: int) -> Checks:
    """For any two classes, Gaussian or not, Σ_B and Σ_D follow from their means and covariances.

    W is the covariance within a class, D the difference of the class means and p = k/q. Each class
    here is uniform on a few random points, so every row and every pair can be listed.
    """
    classes = trial.instance.exponential(size=(2, atoms, d))
    labels = [1] * k + [0] * (q - k)
    rows = classes[labels].reshape(-1, d)
    pairs = [classes[a][:, None] - classes[b] for a, b in permutations(labels, 2)]
    z = np.reshape(pairs, (-1, d))
    laws = [law for c in classes for law in (c.mean(axis=0), np.cov(c.T, bias=True))]
    mu_B, Sigma_B, Sigma_D = theory.moments_from_classes(*laws, q=q, k=k)  # type: ignore[misc]
    scale = (rows**2).max()
    yield equal("μ_B", rows.mean(axis=0), mu_B)
    yield equal("Σ_B", np.cov(rows.T, bias=True), Sigma_B, scale=scale)
    yield equal("Σ_D", z.T @ z / len(z), Sigma_D, scale=scale)


@claim(
    "lemma-B.2-gaussian",
    "Lemma B.2",
    formula=r"\mu_B = \mu + \eta v,\quad \Sigma_B = \Sigma - \kappa_1 v v^T,\quad "
    r"\Sigma_D = 2\Sigma_B + \kappa_2 v v^T",
    form="reconstructed",
    over=parameters(bag_types(), gaussians(4)),
    corners=[
        {"q": 2, "k": 1, "d": 3, "ell": 1, "condition": 10, "shift": 3},
        {"q": 50, "k": 35, "d": 12, "ell": -1, "condition": 10, "shift": 3},
        *({"q": 3, "k": 1} | shape for shape in ILL_CONDITIONED),
    ],
    examples=3,
)
def gaussian(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Sampled bags have the μ_B, Σ_B and Σ_D of the lemma, in every entry after whitening."""
    problem, groups = draw_problem(trial, shape), 400
    d, m = problem.dim, trial.size(380 / (q - 1))
    whitened = (np.zeros(d), np.eye(d), np.eye(d)[0], -problem.ell)
    mu_B, Sigma_B, Sigma_D = theory.bag_moments(*whitened, q, k)
    z = whitened_bags(trial, sample_bags, problem, groups * m, q, k) - mu_B
    rows, sums = z.reshape(groups, m * q, d), (np.ones(q) @ z).reshape(groups, m, d)
    scatter, spread = rows.mT @ rows, np.sqrt(np.diag(Sigma_B))
    within = 2 * (scatter - sums.mT @ sums / q) / (m * (q - 1))
    i, j = np.triu_indices(d)
    yield equal("μ_B", mean_of(mu_B + sums.mean(axis=1) / q), mu_B, scale=spread)
    for name, sampled, Sigma in (("Σ_B", scatter / (m * q), Sigma_B), ("Σ_D", within, Sigma_D)):
        scale = np.sqrt(Sigma[i, i] * Sigma[j, j])
        yield equal(name, mean_of(sampled[:, i, j]), Sigma[i, j], scale=scale)
