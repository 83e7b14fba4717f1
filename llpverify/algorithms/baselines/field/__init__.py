"""The field's methods for learning from label proportions, on linear models.

Each is ``learn(bags, rng, *, fit_intercept) -> Learned``. It chooses its settings on held-out bags,
and the margin of its halfspace is the log-odds of a positive label.
"""

from collections.abc import Callable, Iterable
from functools import partial

from numpy.random import Generator

from llpverify.algorithms.baselines.field import losses
from llpverify.algorithms.baselines.field.descent import ridge_path
from llpverify.algorithms.baselines.field.tuning import Rating, platt, tune
from llpverify.algorithms.contract import Learned
from llpverify.problems import Bags


def learn_naive(bags: Bags, rng: Generator, *, fit_intercept: bool = True) -> Learned:
    """Logistic regression with each bag's share as its rows' soft label.

    It is tuned by its own loss, and keeps its own cautious probabilities. Rescaled to match the
    shares, it would be little more than a second mean map.
    """
    path = partial(ridge_path, losses.naive, intercept=fit_intercept)
    return tune([path], lambda bags, z: Rating(losses.naive(bags)(z)[0]), bags, rng, fit_intercept)


def _learn_calibrated(
    methods: Iterable[Callable[[Bags], losses.MarginLoss]],
    bags: Bags,
    rng: Generator,
    *,
    fit_intercept: bool = True,
) -> Learned:
    """Minimise a loss with a ridge penalty. Held-out bags choose both, and calibrate the fit."""
    paths = [partial(ridge_path, method, intercept=fit_intercept) for method in methods]
    return tune(paths, partial(platt, shift=fit_intercept), bags, rng, fit_intercept)


learn_mean_map = partial(_learn_calibrated, [losses.mean_map])
learn_invcal = partial(_learn_calibrated, [losses.invcal])
learn_proportion_matching = partial(_learn_calibrated, [losses.proportion_matching])
learn_easyllp = partial(_learn_calibrated, [losses.easyllp, partial(losses.easyllp, square=True)])
learn_square_matching = partial(_learn_calibrated, [losses.square_matching])
