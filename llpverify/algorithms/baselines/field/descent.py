"""The one optimiser behind every method that is a loss on the margins."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.optimize import minimize

from llpverify.algorithms.baselines.field.losses import MarginLoss
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

PENALTIES = 4.0 ** np.arange(3, -11, -1)
"""The values of λ to choose from, strongest first: 64 down to 10⁻⁶."""


def ridge_path(
    method: Callable[[Bags], MarginLoss],
    bags: Bags,
    *,
    intercept: bool,
    penalties: Iterable[float] = PENALTIES,
) -> Iterator[Floats]:
    """For each λ, the weights that minimise the method's loss plus λ|w|²/2, by L-BFGS.

    Each search starts where the last ended. An intercept is the last feature, and has no penalty.
    Once the loss turns negative, the weights stay as they were.
    """
    loss, rows = method(bags), np.asfortranarray(bags.rows)
    weights, penalised = np.zeros(rows.shape[1]), np.ones(rows.shape[1])
    if intercept:
        penalised[-1] = 0
    curvatures = np.mean(rows**2, axis=0) / 8 + 1e-12  # Roughly, for uncorrelated features.

    def objective(scaled: Floats, units: Floats, ridge: Floats) -> tuple[float, Floats]:
        w = scaled * units
        value, slopes = loss(rows @ w)
        return value + float(ridge @ w**2) / 2, (slopes @ rows + ridge * w) * units

    options, is_spent = {"maxiter": 100, "ftol": 0, "gtol": 3e-4}, False
    for penalty in penalties:
        if not is_spent:
            ridge = penalty * penalised
            units = 1 / np.sqrt(curvatures + ridge)
            found = minimize(
                objective, weights / units, (units, ridge), "L-BFGS-B", jac=True, options=options
            )
            # No true labels give a negative loss, so from there on the fits follow only noise.
            is_spent = bool(found.fun < ridge @ (found.x * units) ** 2 / 2 and weights.any())
            weights = weights if is_spent else found.x * units
        yield weights
