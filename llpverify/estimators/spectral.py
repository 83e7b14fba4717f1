"""``SpectralClassifier``: Algorithms 2 and 4 as a scikit-learn classifier."""

from typing import Any, cast

from numpy.random import Generator

from llpverify.algorithms.contract import Learned
from llpverify.algorithms.paper.learners import PaperDiagnosis, learn_spectral
from llpverify.estimators.base import BagClassifier, require_boolean
from llpverify.problems import Bags


class SpectralClassifier(BagClassifier):
    """The paper's Algorithm 4 or 2, which compares how rows vary within bags and overall.

    It needs a covariance that is not singular, and well over 10 bags a feature.

    Without ``fit_intercept`` it is Algorithm 2, whose plane passes through the origin.
    With ``pooled=False`` it runs as printed, on a row and a pair from each bag of the commonest
    size and count. ``method_`` says which algorithm ran, and on which bags.
    """

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, pooled: bool = True
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.pooled = pooled

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        require_boolean("pooled", self.pooled)
        learned = learn_spectral(bags, rng, fit_intercept=self.fit_intercept, pooled=self.pooled)
        self.method_ = cast(PaperDiagnosis, learned.diagnosis).method
        return learned
