"""``SDPClassifier``: the semidefinite baselines as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.baselines.sdp import learn_sdp
from llpverify.algorithms.contract import Learned
from llpverify.estimators.base import BagClassifier
from llpverify.problems import Bags


class SDPClassifier(BagClassifier):
    """Saket's relaxations for bags of at most 3 rows with exact counts, and the best rounding."""

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, roundings: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.roundings = roundings

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_sdp(bags, rng, fit_intercept=self.fit_intercept, roundings=self.roundings)
