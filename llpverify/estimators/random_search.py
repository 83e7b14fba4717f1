"""``RandomSearchClassifier``: the random baseline as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.baselines.random_search import learn_random
from llpverify.algorithms.contract import Learned
from llpverify.estimators.base import BagClassifier
from llpverify.problems import Bags


class RandomSearchClassifier(BagClassifier):
    """The paper's random baseline: of some random halfspaces, the one that fits the most bags."""

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, candidates: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.candidates = candidates

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_random(bags, rng, fit_intercept=self.fit_intercept, candidates=self.candidates)
