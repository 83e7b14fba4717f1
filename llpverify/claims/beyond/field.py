"""The field's newer losses do what their authors say, in bags of independent rows.

The formulas were taken from others' code and notes, not from the papers. These claims are the
check on that reading. They say nothing of bags whose rows resemble each other.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator
from scipy.special import expit

from llpverify.arrays import Bools, Floats
from llpverify.claims.strategies import grid, parameters
from llpverify.engine import Checks, Trial, claim, equal, function_of_means, mean_of
from llpverify.problems import Bags

_SETTINGS = parameters(q=st.integers(1, 8), offset=grid(-1, 1, 4))
_CORNERS = [{"q": 8, "offset": -1.0}]
_SLOPE = 1.5
_CLASSIFIERS = np.array([[1, 0], [-0.5, 1]])

_BAGS = 2000
"""A loss takes the overall rate from its own m bags, which biases it by about 1/m."""


def _draw(q: int, offset: float, rng: Generator) -> tuple[Bags, Bools]:
    """Rows (x, 1) with x standard normal, and labels with the log-odds 1.5 x + offset."""
    rows = np.column_stack([rng.standard_normal(_BAGS * q), np.ones(_BAGS * q)])
    labels = rng.random(len(rows)) < expit(rows @ [_SLOPE, offset])
    return Bags.from_array(rows.reshape(_BAGS, q, 2), labels.reshape(_BAGS, q).sum(axis=1)), labels


def _unbiased(
    trial: Trial, q: int, offset: float, method: Callable[[Bags], Any], row_loss: str
) -> Checks:
    """Set the loss from counts against that from labels, for a fair and for a poor classifier."""
    from_counts, from_labels = [], []
    for _ in range(trial.size(24)):
        bags, labels = _draw(q, offset, trial.rng)
        loss, classifiers = method(bags), _CLASSIFIERS @ bags.rows.T
        from_counts.append([loss(margins)[0] for margins in classifiers])
        right = expit(np.where(labels, classifiers, -classifiers))
        from_labels.append(np.mean(-np.log(right) if row_loss == "log" else (1 - right) ** 2, 1))
    ratio = function_of_means(np.divide, from_counts, from_labels)
    yield equal(f"{row_loss} loss from counts / from labels", ratio, 1, rtol=2 / _BAGS)


@claim(
    "field-easyllp",
    "Beyond the paper",
    formula=r"\mathrm{E}\left[(k(\alpha - p) + p)\,\ell(h, 1) + (k(p - \alpha) + 1 - p)\,"
    r"\ell(h, 0)\right] = \mathrm{E}\,\ell(h, y)",
    form="reconstructed",
    over=_SETTINGS,
    corners=_CORNERS,
    examples=2,
)
def easyllp_is_unbiased(trial: Trial, q: int, offset: float) -> Checks:
    """In random bags, EasyLLP's loss is an unbiased estimate of the rows' log or square loss."""
    from llpverify.algorithms.baselines.field import losses  # SciPy's optimisers load slowly.

    yield from _unbiased(trial, q, offset, losses.easyllp, "log")
    yield from _unbiased(trial, q, offset, partial(losses.easyllp, square=True), "square")


@claim(
    "field-square-matching",
    "Beyond the paper",
    formula=r"\mathrm{E}\left[k\,((\alpha - p) - (\bar h - \mu))^2 + (\mu - p)^2\right]"
    r" = \mathrm{E}\,(h - y)^2",
    form="reconstructed",
    over=_SETTINGS,
    corners=_CORNERS,
    examples=2,
)
def square_matching_is_unbiased(trial: Trial, q: int, offset: float) -> Checks:
    """In random bags, square matching's loss is an unbiased estimate of the rows' squared error."""
    from llpverify.algorithms.baselines.field import losses

    yield from _unbiased(trial, q, offset, losses.square_matching, "square")


@claim(
    "field-proportion-matching",
    "Beyond the paper",
    formula=r"\arg\min_w\,\mathrm{E}\left[-\alpha \log \bar h - (1 - \alpha) \log(1 - \bar h)"
    r"\right] = w^*",
    form="reconstructed",
    over=_SETTINGS,
    corners=_CORNERS,
    examples=1,
)
def proportion_matching_is_consistent(trial: Trial, q: int, offset: float) -> Checks:
    """In many random bags, proportion matching recovers the weights of a true logistic model.

    The minimiser from m bags has a bias of the order of q/m, which is allowed for.
    """
    from llpverify.algorithms.baselines.field import descent, losses

    fits: list[Floats] = []
    for _ in range(trial.size(48)):
        bags, _ = _draw(q, offset, trial.rng)
        fits += descent.ridge_path(losses.proportion_matching, bags, intercept=True, penalties=[0])
    truth = [_SLOPE, offset]
    yield equal("the weights", mean_of(fits), truth, scale=_SLOPE, rtol=q / _BAGS, resolution=0.05)
