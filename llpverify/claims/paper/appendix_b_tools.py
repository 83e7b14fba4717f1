"""Chernoff's bound, the two covariances and their ratio (Appendix B)."""

from itertools import permutations
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import betainc

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.claims import specification as exact
from llpverify.claims.quadrature import RTOL, bag_law, covariances, ratio
from llpverify.claims.sampling import ILL_CONDITIONED, draw_problem, whitened_bags
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    grid,
    ordinary_gaussians,
    parameters,
)
from llpverify.engine import Checks, Function, Trial, at_least, at_most, claim, equal, mean_of
from llpverify.engine.proofs import Proofs, Real, Steps, prove
from llpverify.problems import Problem
from llpverify.problems.instances import covariance
from theory import generalisation


@claim(
    "theorem-B.1",
    "Theorem B.1",
    formula=r"\Pr[S \ge (1 + \delta)\mu] \le \exp\left(-\frac{\delta^2 \mu}{2 + \delta}\right)",
    form="reconstructed",
    over=parameters(n=st.integers(1, 300), p=grid(0.01, 0.99)),
    corners=[{"n": 300, "p": 0.01}],
    examples=40,
)
def chernoff(n: int, p: float) -> Checks:
    """Chernoff's bound holds for a sum of independent coins.

    The display is missing from our copy, so this is the usual form for every δ > 0.
    """
    sums = np.arange(np.floor(n * p) + 1, n + 1)
    bound = generalisation.chernoff_bound(n * p, sums / (n * p) - 1)
    yield at_most("upper tail", betainc(sums, n - sums + 1, p), bound)


def _from_any_classes() -> Proofs:
    shapes = {"m": (2, 2), "S": (2, 2, 2)}

    def steps(q: Real, k: Real, **entries: Real) -> Steps:
        means, covs = exact.arrays(entries, **shapes)
        batches = (x[None, None] for x in (means[0], covs[0], means[1], covs[1]))
        stated = theory.moments_from_classes(*batches, q=q, k=k)  # type: ignore[misc]
        yield exact.agree(stated, exact.bag(q, k, means, covs))

    name = "μ_B, Σ_B and Σ_D in any two coordinates, from the classes' means m and covariances S"
    yield prove(name, steps, **exact.BAGS, **exact.unknowns(**shapes))


@claim(
    "lemma-B.2",
    "Lemma B.2",
    formula=r"\Sigma_B = W + p(1 - p) D D^T,\quad "
    r"\Sigma_D = 2\Sigma_B + \frac{2p(1 - p)}{q - 1} D D^T",
    form="reconstructed",
    over=parameters(bag_types(8), d=dimensions(4), atoms=st.integers(1, 5)),
    examples=10,
    proof=_from_any_classes,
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


def _from_gaussian_classes() -> Proofs:
    def steps(q: Real, k: Real, ell: Real, **entries: Real) -> Steps:
        mean, cov, normal = gaussian = exact.arrays(entries, **exact.GAUSSIAN)
        yield normal @ cov @ normal <= 0 or exact.agree(
            theory.bag_moments(mean, cov, normal, -ell, q, k), exact.in_space(q, k, ell, *gaussian)
        )

    name = "μ_B, Σ_B and Σ_D for any mean m, covariance S and normal r"
    return exact.about_bags(name, steps, **exact.ORACLES, **exact.unknowns(**exact.GAUSSIAN))


@claim(
    "lemma-B.2-gaussian",
    "Lemma B.2",
    formula=r"\mu_B = \mu + \eta v,\quad \Sigma_B = \Sigma - \kappa_1 v v^T,\quad "
    r"\Sigma_D = 2\Sigma_B + \kappa_2 v v^T",
    form="reconstructed",
    over=parameters(bag_types(), ordinary_gaussians(4)),
    corners=[
        {"q": 2, "k": 1, "d": 3, "ell": 1, "condition": 10, "shift": 3},
        {"q": 50, "k": 35, "d": 12, "ell": -1, "condition": 10, "shift": 3},
        *({"q": 3, "k": 1} | shape for shape in ILL_CONDITIONED),
    ],
    examples=3,
    proof=_from_gaussian_classes,
)
def gaussian_classes(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Gaussian bags have the μ_B, Σ_B and Σ_D of the lemma.

    The check compares every entry with sampled bags, after whitening.
    """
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


@claim(
    "lemma-B.3",
    "Lemma B.3",
    formula=r"r^T \Sigma_B r^* = 0 \Rightarrow \gamma(r) = 0",
    over=parameters(bag_types(), d=dimensions(), ell=ells(), condition=conditions()),
    corners=[{"q": 50, "k": 35, "d": 50, "ell": ell, "condition": 1.0} for ell in (0, 2)],
)
def conjugate_directions(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """A direction that is Σ_B-orthogonal to r* has γ = 0, and the spectrum of Σ_B is as stated.

    The lemma's bound on γ is missing from our copy. Since Σ_B r* = (1 - κ1) Σ r*, γ is 0 and any
    bound holds.
    """
    problem = draw_problem(trial, shape)
    Sigma_B, _ = covariances(problem, q, k)
    conjugate = np.linalg.svd((Sigma_B @ problem.normal)[None]).Vh[1:]
    rounding = 1e-12 * shape["condition"]  # Entries of size λmax decide quantities of size λmin.
    gamma = theory.gamma(problem.cov, problem.normal, conjugate)
    yield equal("γ", gamma, 0, scale=1, rtol=rounding)
    spectrum, of_bags = np.linalg.eigvalsh([problem.cov, Sigma_B])
    loss = float(theory.kappa1(q, k, problem.ell))
    yield at_least("λmin(Σ_B)", of_bags[0], (1 - max(0, loss)) * spectrum[0], rtol=rounding)
    yield at_most("λmax(Σ_B)", of_bags[-1], (1 - min(0, loss)) * spectrum[-1])


@claim(
    "lemma-B.4",
    "Lemma B.4",
    formula=r"\|E_B\|, \|E_D\| \le \varepsilon\lambda_{\max} \;\Rightarrow\; "
    r"|\hat\rho(r) - \rho(r)| \le \theta\varepsilon\rho(r)",
    form="reconstructed",
    over=parameters(
        bag_types(50), ell=ells(6), condition=conditions(), tilt=grid(0, 1.5), share=grid(0.01, 1)
    ),
    corners=[{"q": 10, "k": 8, "ell": 0, "condition": 10, "tilt": 0, "share": 1}],
    examples=60,
)
def perturbed(
    theta: Function, q: int, k: int, ell: float, condition: float, tilt: float, share: float
) -> Checks:
    """Errors of ε λmax in the two covariances move ρ by at most the share θ ε.

    ε is ``share`` of its limit (1 - max(0, κ1))/(2 λmax/λmin). The worst errors for every direction
    are multiples of I with opposite signs. ``tilt`` turns r* away from the least variance.
    """
    cov, normal = np.diag([1, condition]), np.array([np.cos(tilt), np.sin(tilt)])
    problem = Problem([0, 0], cov, normal, -ell * np.sqrt(normal @ cov @ normal))
    Sigma_B, Sigma_D = covariances(problem, q, k)
    epsilon = share * min(1, bag_law(q, k, ell).of_row) / (2 * condition)
    angles = np.linspace(0, np.pi, 60, endpoint=False)
    r = np.column_stack([np.cos(angles), np.sin(angles)])
    errors = [sign * epsilon * condition * np.eye(2) for sign in (1, -1)]
    moved = np.array([ratio(Sigma_D + E, Sigma_B - E, r) for E in errors])
    change = abs(moved / ratio(Sigma_D, Sigma_B, r) - 1)
    yield at_most("relative change of ρ", change, theta(q, k, condition, ell) * epsilon, rtol=RTOL)


@claim(
    "theorem-B.5",
    "Theorem B.5",
    formula=r"\arg\max_r \frac{r^T A r}{r^T B r} \parallel "
    r"B^{-1/2}\,\mathrm{TopEigenvector}(B^{-1/2} A B^{-1/2})",
    form="reconstructed",
    over=parameters(d=dimensions(), condition=conditions()),
    corners=[{"d": 50, "condition": 100}],
)
def any_two_matrices(trial: Trial, d: int, condition: float) -> Checks:
    """For positive definite A and B, that direction attains the largest ratio of any."""
    A, B = (covariance(np.geomspace(1, top, d), trial.instance) for top in (10, condition))
    values, vectors = np.linalg.eigh(B)
    root = vectors / np.sqrt(values) @ vectors.T
    printed = root @ np.linalg.eigh(root @ A @ root)[1][:, -1]
    ours = ratio_directions(A, B)[1][:, -1]
    rivals = printed + np.geomspace(1e-3, 10, 200)[:, None] * trial.rng.standard_normal((200, d))
    best = ratio(A, B, printed)
    yield equal("ratio at our direction", ratio(A, B, ours), best, rtol=RTOL)
    yield at_most("ratio at other directions", ratio(A, B, rivals), best, rtol=RTOL)
