"""``MeanClassifier``: Algorithm 3 as a scikit-learn classifier."""

from typing import Any, cast

from numpy.random import Generator

from llpverify.algorithms.contract import Learned
from llpverify.algorithms.paper.learners import PaperDiagnosis, learn_mean
from llpverify.estimators.base import BagClassifier, require_boolean
from llpverify.problems import Bags


class MeanClassifier(BagClassifier):
    """The paper's Algorithm 3, which takes the normal from the mean of the bags.

    It needs rows from N(0, I), and some bags in which not exactly half of the rows are positive.

    With ``pooled=False`` it runs as printed, on one row from each bag of the commonest
    size and count. ``method_`` says which algorithm ran, and on which bags.
    With ``fit_intercept`` the plane is shifted until it gives the right number of positives.
    """

    def __init__(
        self, fit_intercept: bool = False, random_state: Any = 0, *, pooled: bool = True
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.pooled = pooled

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        require_boolean("pooled", self.pooled)
        learned = learn_mean(bags, rng, fit_intercept=self.fit_intercept, pooled=self.pooled)
        self.method_ = cast(PaperDiagnosis, learned.diagnosis).method
        return learned
