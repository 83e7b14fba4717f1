"""The experiments and their label noise (Section 6 and Appendix F)."""

from functools import reduce

import numpy as np

import theory
from llpverify.claims.quadrature import RTOL, mixture_law
from llpverify.claims.sampling import pair_products
from llpverify.claims.strategies import bag_types, ells, grid, parameters
from llpverify.engine import Checks, Trial, claim, equal, mean_of, untestable
from llpverify.problems import Problem, flipped_bags

VALUES = untestable(
    "experimental-values",
    "Section 6, Appendix F",
    "The tables are missing from our copy, so there is no number to compare with. "
    "`llpverify reproduce` reruns the experiments and reports on each trend in the text.",
)


@claim(
    "label-flips",
    "Appendix F",
    formula=r"\kappa_2(\text{flip rate } n) = (1 - 2n)^2\,\kappa_2",
    over=parameters(bag_types(5), ell=ells(2), flip=grid(0, 0.5, 20)),
    corners=[{"q": 3, "k": 1, "ell": 0, "flip": 0.2}],
    examples=4,
)
def flips(trial: Trial, q: int, k: int, ell: float, flip: float) -> Checks:
    """Flipping each label before its row is drawn multiplies the signal κ2 by (1 - 2n)².

    The check integrates over the law of the true label sum, and also samples. Discrepancies are
    relative to Var g_D.
    """
    coins = k * [[flip, 1 - flip]] + (q - k) * [[1 - flip, flip]]
    law = mixture_law(reduce(np.convolve, np.array(coins)), ell)
    predicted, scale = theory.flipped_kappa2(q, k, flip, ell), law.of_difference
    yield equal("κ2", law.of_difference - 2 * law.of_row, predicted, scale=scale, rtol=RTOL)
    line, m = Problem([0.0], [[1.0]], [1.0], -ell), trial.size(60_000 / (q - 1))
    g = flipped_bags(line, m, q, k, flip, trial.rng).rows[..., 0] - law.mean
    yield equal("κ2, sampled", mean_of(-2 * pair_products(g, g)), predicted, scale=scale)
