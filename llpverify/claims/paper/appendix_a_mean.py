"""The mean of a bag (Appendix A)."""

import numpy as np

from llpverify.claims.code.formulas import eta_is_the_mean
from llpverify.claims.quadrature import bag_law
from llpverify.claims.sampling import draw_problem, whitened_bags
from llpverify.claims.strategies import bag_types, dimensions, parameters
from llpverify.engine import Checks, Function, Trial, claim, equal, mean_of


@claim(
    "mean-of-a-bag",
    "Appendix A",
    formula=r"\mu_B = \eta(q, k)\,r^*",
    form="reconstructed",
    over=parameters(bag_types(), d=dimensions(3)),
    corners=[{"q": 3, "k": 1, "d": 2}, {"q": 4, "k": 2, "d": 2}],
    examples=2,
    proof=eta_is_the_mean,
)
def mean(trial: Trial, sample_bags: Function, eta: Function, q: int, k: int, d: int) -> Checks:
    """Under N(0, I) the mean of a bag is η times the normal, and so zero for balanced bags.

    Discrepancies are relative to η, or to its value at (3, 1) where η is smaller.
    """
    problem = draw_problem(trial, {"d": d})
    z = whitened_bags(trial, sample_bags, problem, trial.size(330_000 / q), q, k)
    means, scale = np.ones(q) @ z / q, max(abs(bag_law(q, k).mean), bag_law(3, 2).mean)
    yield equal("μ_B along the normal", mean_of(means[:, 0]), eta(q, k), scale=scale)
    yield equal("μ_B across the normal", mean_of(means[:, 1:]), 0, scale=1)
