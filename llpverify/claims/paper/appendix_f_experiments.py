"""The experiments and their label noise (Section 6 and Appendix F)."""

from functools import reduce

import numpy as np

import theory
from llpverify.claims.quadrature import RTOL, mixture_law
from llpverify.claims.sampling import pair_products
from llpverify.claims.specification import ORACLES, about_bags, along
from llpverify.claims.strategies import bag_types, ells, grid, parameters
from llpverify.engine import Checks, Trial, claim, equal, mean_of, untestable
from llpverify.engine.proofs import Proofs, Real, Steps
from llpverify.problems import Problem, flipped_bags

VALUES = untestable(
    "experimental-values",
    "Section 6, Appendix F",
    "The tables are missing from our copy, so there is no number to compare with. "
    "`llpverify reproduce` reruns the experiments and reports on each trend in the text.",
)


def _signal_after_flips() -> Proofs:
    def steps(q: Real, k: Real, ell: Real, n: Real) -> Steps:
        clean = along(q, k, ell)
        noisy = along(q, k * (1 - n) + (q - k) * n, ell, variance_of_k=q * n * (1 - n))
        signal = noisy.of_difference - 2 * noisy.of_row
        yield signal == (1 - 2 * n) ** 2 * (clean.of_difference - 2 * clean.of_row)
        yield signal == theory.flipped_kappa2(q, k, n, ell)

    name = "With q independent flips, E K = k (1 - n) + (q - k) n and Var K = q n (1 - n)"
    return about_bags(name, steps, **ORACLES, n="[0, 1]")


@claim(
    "label-flips",
    "Appendix F",
    formula=r"\kappa_2(\text{flip rate } n) = (1 - 2n)^2\,\kappa_2",
    over=parameters(bag_types(5), ell=ells(2), flip=grid(0, 0.5, 20)),
    corners=[{"q": 3, "k": 1, "ell": 0, "flip": 0.2}],
    examples=4,
    proof=_signal_after_flips,
)
def flips(trial: Trial, q: int, k: int, ell: float, flip: float) -> Checks:
    """Flipping each label before its row is drawn multiplies the signal κ2 by (1 - 2n)².

    The check integrates over the distribution of the true label sum, and also samples.
    Discrepancies are relative to Var g_D.
    """
    coins = k * [[flip, 1 - flip]] + (q - k) * [[1 - flip, flip]]
    law = mixture_law(reduce(np.convolve, np.array(coins)), ell)
    predicted, scale = theory.flipped_kappa2(q, k, flip, ell), law.of_difference
    yield equal("κ2", law.of_difference - 2 * law.of_row, predicted, scale=scale, rtol=RTOL)
    line, m = Problem([0.0], [[1.0]], [1.0], -ell), trial.size(60_000 / (q - 1))
    g = flipped_bags(line, m, q, k, flip, trial.rng).rows[..., 0] - law.mean
    yield equal("κ2, sampled", mean_of(-2 * pair_products(g, g)), predicted, scale=scale)
