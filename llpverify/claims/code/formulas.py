"""The constants η, κ1, κ2, κ3, θ and ρ, by proof and against numerical integration."""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.claims import specification as exact
from llpverify.claims.quadrature import RTOL, bag_law
from llpverify.claims.sampling import PAPERS_BAGS
from llpverify.claims.specification import about_bags, along
from llpverify.claims.strategies import bag_types, conditions, ells, grid, parameters
from llpverify.engine import Checks, Function, claim, equal
from llpverify.engine.proofs import Proofs, Real, Steps

LOPSIDED = [(q, k) for q in (3, 10, 50, 100, 1000) for k in (1, q - 1)]
BAGS = sorted({*PAPERS_BAGS, *LOPSIDED, (4, 2), (100, 50), (1000, 500)})
ELLS = (0, -0.5, 1, -2, 2, -7, 7, -30, 30)
CORNERS = [{"q": q, "k": k, "ell": ell} for q, k in BAGS for ell in ELLS]
ORACLES = parameters(bag_types(100), ell=st.one_of(ells(2), ells(30)))


def eta_is_the_mean() -> Proofs:
    def steps(q: Real, k: Real, ell: Real) -> Steps:
        yield theory.eta(q, k, ell) == along(q, k, ell).mean
        yield theory.eta(q, k) == (2 * k / q - 1) * np.sqrt(2 / np.pi)
        yield along(q, k, ell, gamma=0).mean == 0

    return about_bags(
        "A row has the mean η along the normal, and 0 across it", steps, **exact.ORACLES
    )


@claim(
    "eta",
    "Appendix A",
    formula=r"\eta(q, k) = \mathbb{E}\,g_B = \left(\frac{2k}{q} - 1\right)\sqrt{\frac{2}{\pi}}",
    form="reconstructed",
    over=bag_types(100),
    corners=[{"q": q, "k": k} for q, k in BAGS],
    examples=30,
    proof=eta_is_the_mean,
)
def mean_of_a_row(eta: Function, q: int, k: int) -> Checks:
    """η is the mean of a row of a bag along the normal."""
    yield equal("η", eta(q, k), bag_law(q, k).mean, scale=1, rtol=RTOL)


def kappas_are_variances() -> Proofs:
    def steps(q: Real, k: Real, ell: Real) -> Steps:
        _, of_row, of_difference = along(q, k, ell)
        yield theory.kappa1(q, k, ell) == 1 - of_row
        yield theory.kappa2(q, k, ell) == of_difference - 2 * of_row

    return about_bags("κ1 = 1 - Var g_B and κ2 = Var g_D - 2 Var g_B", steps, **exact.ORACLES)


@claim(
    "kappa1",
    "Definition 4.3, Definition C.3",
    formula=r"\kappa_1(q, k, \ell) = 1 - \mathrm{Var}\,g_B",
    form="reconstructed",
    over=ORACLES,
    corners=CORNERS,
    examples=30,
    proof=kappas_are_variances,
)
def variance_of_a_row(kappa1: Function, q: int, k: int, ell: float) -> Checks:
    """κ1 is the variance that a row of a bag lacks along the normal."""
    lacking = 1 - bag_law(q, k, ell).of_row
    yield equal("κ1", kappa1(q, k, ell), lacking, scale=1 + abs(lacking), rtol=RTOL)


@claim(
    "kappa2",
    "Definition 4.3, Definition C.3",
    formula=r"\kappa_2(q, k, \ell) = \mathrm{Var}\,g_D - 2\,\mathrm{Var}\,g_B",
    form="reconstructed",
    over=ORACLES,
    corners=CORNERS,
    examples=30,
    proof=kappas_are_variances,
)
def variance_of_a_difference(kappa2: Function, q: int, k: int, ell: float) -> Checks:
    """κ2 is the extra variance of a difference within a bag, along the normal."""
    law = bag_law(q, k, ell)
    yield equal("κ2", kappa2(q, k, ell), law.of_difference - 2 * law.of_row, rtol=RTOL)


def kappa3_is_as_defined() -> Proofs:
    def steps(q: Real, k: Real, ell: Real) -> Steps:
        _, of_row, of_difference = along(q, k, ell)
        kappa1, kappa2 = 1 - of_row, of_difference - 2 * of_row
        yield theory.kappa3(q, k, ell) == kappa2 / ((1 - kappa1) * (1 - min(0, kappa1)))

    return about_bags("κ3 is its formula in a bag's κ1 and κ2", steps, **exact.ORACLES)


@claim(
    "kappa3",
    "Definition 4.3, Definition C.3",
    formula=r"\kappa_3 = \frac{\kappa_2}{(1 - \kappa_1)(1 - \min(0, \kappa_1))}",
    form="corrected",
    over=ORACLES,
    corners=CORNERS,
    examples=30,
    proof=kappa3_is_as_defined,
)
def gap_of_the_ratio(kappa3: Function, q: int, k: int, ell: float) -> Checks:
    """κ3 is ρ(r*) - 2, over the variance of a row where that exceeds 1.

    At ℓ = 0 this is Definition 4.3. Elsewhere it has min for the paper's max (erratum F4).
    """
    law = bag_law(q, k, ell)
    gap = law.of_difference / law.of_row - 2
    yield equal("κ3", kappa3(q, k, ell), gap / max(1, law.of_row), rtol=RTOL)


def theta_is_as_defined() -> Proofs:
    def steps(q: Real, k: Real, ell: Real, C: Real) -> Steps:
        _, of_row, of_difference = along(q, k, ell)
        kappa1, kappa2 = 1 - of_row, of_difference - 2 * of_row
        reciprocals = 1 / (2 - max(0, 2 * kappa1 - kappa2)) + 1 / (1 - max(0, kappa1))
        yield theory.theta(q, k, C, ell) == 2 * C * reciprocals

    return about_bags("θ is its formula in a bag's κ1 and κ2", steps, **exact.ORACLES, C="[1, inf)")


@claim(
    "theta",
    "Definition 4.3, Definition C.3",
    formula=r"\theta = \frac{2\lambda_{\max}}{\lambda_{\min}} \left(\frac{1}{2 - \max(0, "
    r"2\kappa_1 - \kappa_2)} + \frac{1}{1 - \max(0, \kappa_1)}\right)",
    form="reconstructed",
    over=parameters(ORACLES, condition=st.one_of(conditions(100), conditions(1e8))),
    corners=[corner | {"condition": condition} for corner in CORNERS for condition in (10, 1e7)],
    examples=30,
    proof=theta_is_as_defined,
)
def sensitivity(theta: Function, q: int, k: int, ell: float, condition: float) -> Checks:
    """θ is made of the least variances of a difference and of a row, over all directions."""
    law = bag_law(q, k, ell)
    predicted = 2 * condition * (1 / min(2, law.of_difference) + 1 / min(1, law.of_row))
    yield equal("θ", theta(q, k, condition, ell), predicted, rtol=RTOL)


def rho_is_the_ratio() -> Proofs:
    def steps(q: Real, k: Real, ell: Real, gamma: Real) -> Steps:
        ratio, (_, of_row, of_difference) = along(q, k, ell, gamma).rho, along(q, k, ell)
        yield theory.rho(gamma, q, k, ell) == ratio
        yield ratio == 2 + gamma**2 * (of_difference - 2 * of_row) / (1 - gamma**2 * (1 - of_row))
        yield gamma**2 == 1 or ratio < of_difference / of_row

    name = "ρ is the ratio of the two variances, and is largest at γ = ±1 alone"
    return about_bags(name, steps, **exact.ORACLES, gamma="[-1, 1]")


@claim(
    "rho",
    "Lemma 4.4, Lemma C.4",
    formula=r"\rho = 2 + \frac{\gamma^2 \kappa_2}{1 - \gamma^2 \kappa_1}",
    form="reconstructed",
    over=parameters(ORACLES, gamma=grid(-1, 1)),
    corners=[corner | {"gamma": gamma} for corner in CORNERS for gamma in (1.0, -0.6)],
    examples=30,
    proof=rho_is_the_ratio,
)
def ratio_at_an_angle(rho: Function, q: int, k: int, ell: float, gamma: float) -> Checks:
    """ρ is the variance of a difference over that of a row, at cosine γ to the normal."""
    law, along, across = bag_law(q, k, ell), gamma**2, 1 - gamma**2
    predicted = (along * law.of_difference + 2 * across) / (along * law.of_row + across)
    yield equal("ρ", rho(gamma, q, k, ell), predicted, rtol=RTOL)
