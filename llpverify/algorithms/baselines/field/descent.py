"""The one optimiser behind every method that is a loss on the margins."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.optimize import minimize

from llpverify.algorithms.baselines.field.losses import MarginLoss
from llpverify.arrays import Floats
from llpverify.problems import Bags

PENALTIES = 4.0 ** np.arange(3, -15, -1)
"""The values of λ to choose from, strongest first: 64 down to 4·10⁻⁹."""

MOST_STEPS, TOLERANCES = 100, (1e-9, 1e-5)
"""For each λ. The tolerance on the gradient is λ, within these limits."""


def ridge_path(
    method: Callable[[Bags], MarginLoss],
    bags: Bags,
    *,
    intercept: bool,
    penalties: Iterable[float] = PENALTIES,
) -> Iterator[Floats]:
    """For each λ, the weights that minimise the method's loss plus λ|w|²/2, by L-BFGS.

    Each search starts where the last ended. An intercept is the last feature, and has no penalty.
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

    for penalty in penalties:
        ridge = penalty * penalised
        units = 1 / np.sqrt(curvatures + ridge)
        # On separable rows the gradient falls with λ, so a fixed tolerance would stop early.
        options = {"maxiter": MOST_STEPS, "ftol": 0, "gtol": np.clip(penalty, *TOLERANCES)}
        found = minimize(
            objective, weights / units, (units, ridge), "L-BFGS-B", jac=True, options=options
        )
        weights = found.x * units
        yield weights
