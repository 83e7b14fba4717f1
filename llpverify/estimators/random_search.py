"""``RandomSearchClassifier``: the random baseline as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.baselines.random_search import learn_random
from llpverify.algorithms.paper.mixed import doubt_of_search
from llpverify.estimators.base import BagClassifier, warn_of_doubt
from llpverify.problems import Bags, Halfspace


class RandomSearchClassifier(BagClassifier):
    """Of ``candidates`` random halfspaces, the one that satisfies the most bags."""

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, candidates: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.candidates = candidates

    def _learn(self, bags: Bags, rng: Generator) -> Halfspace:
        halfspace = learn_random(
            bags, rng, fit_intercept=self.fit_intercept, candidates=self.candidates
        )
        warn_of_doubt(bags, doubt_of_search(bags, halfspace))
        return halfspace
