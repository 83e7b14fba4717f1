"""Whether something besides the label chose which rows share a bag.

Equal proportions teach only through the make-up of the bags, so they cannot tell the label from
anything else that each bag holds a fixed share of. The paper assumes that nothing else does: given
their labels, rows are independent. That can be tested.
"""

import numpy as np
from scipy.linalg import eigvalsh

from llpverify.algorithms.likelihood.fit import Fit

TOO_EVEN, TOO_UNEVEN = 2.5, 3.5
"""How far past the Marchenko–Pastur edges, in units of 1/√m, a singular value may lie."""

RIDGE = 0.02
"""Added to both covariances, since a feature may have no variance once the label is known."""


def is_designed(fit: Fit) -> bool:
    """Whether bag sums vary less, or more, than those of independent rows with the fit's labels."""
    bags, rank = fit.bags, len(fit.model.prior.basis.variances)
    rows, positive, m = bags.rows[:, :rank], fit.log_odds > 0, len(bags)
    labels = np.array([positive, ~positive], dtype=np.float64)
    totals = labels @ rows
    means = totals / labels.sum(axis=1, keepdims=True).clip(1)
    within = (rows.T @ rows - totals.T @ means) / len(rows) + RIDGE * np.eye(rank)
    sums = (bags.sums(rows) - bags.sums(labels.T) @ means) / np.sqrt(bags.sizes)[:, None]
    between = sums.T @ sums / m + RIDGE * np.eye(rank)
    # Wrong counts make the sums uneven along the normal, and that is no design.
    normal = fit.model.weights[:rank]
    across = np.eye(rank) - np.outer(normal, normal) / (normal @ normal + 1e-300)
    least = eigvalsh(between, within)[0] ** 0.5
    most = abs(eigvalsh(across @ between @ across, within)[-1]) ** 0.5
    edge = np.sqrt(rank)
    return bool((1 - least) * m**0.5 > edge + TOO_EVEN or (most - 1) * m**0.5 > edge + TOO_UNEVEN)
