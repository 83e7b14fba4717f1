"""``SDPClassifier``: the semidefinite baselines as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.baselines.sdp import learn_sdp
from llpverify.algorithms.contract import Learned
from llpverify.estimators.base import BagClassifier
from llpverify.problems import Bags


class SDPClassifier(BagClassifier):
    """The paper's semidefinite baseline: Saket's relaxations, and the best of their roundings.

    It needs bags of at most 3 rows with exact counts, and at most 100 features.
    """

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, roundings: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.roundings = roundings

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_sdp(bags, rng, fit_intercept=self.fit_intercept, roundings=self.roundings)
