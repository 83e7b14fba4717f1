"""``SpectralClassifier``: Algorithms 2 and 4 as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.paper.mixed import learn_mixed_spectral
from llpverify.estimators.base import BagClassifier, require_boolean, warn_of_doubt
from llpverify.problems import Bags, Halfspace


class SpectralClassifier(BagClassifier):
    """The paper's Algorithm 4, or Algorithm 2 with ``fit_intercept=False``.

    ``pooled=False`` is the estimator as printed: one row and one pair from each bag of the
    commonest type. After ``fit``, ``method_`` says which bags and which eigenvector were used.
    """

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, pooled: bool = True
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.pooled = pooled

    def _learn(self, bags: Bags, rng: Generator) -> Halfspace:
        require_boolean("pooled", self.pooled)
        halfspace, self.method_, doubt = learn_mixed_spectral(
            bags, rng, fit_intercept=self.fit_intercept, pooled=self.pooled
        )
        warn_of_doubt(bags, doubt)
        return halfspace
