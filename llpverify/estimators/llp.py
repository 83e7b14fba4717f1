"""``LLPClassifier``: the likelihood learner as a scikit-learn classifier."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import expit

from llpverify.algorithms.contract import Learned
from llpverify.algorithms.likelihood import learn_likelihood
from llpverify.estimators.base import BagClassifier
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats


class LLPClassifier(BagClassifier):
    """Logistic regression from the label proportions of bags, with nothing to tune.

    After ``fit``, ``diagnosis_`` says whether the counts determine the classifier, and
    ``UndeterminedWarning`` is issued if they do not. ``decision_function`` gives log-odds.
    """

    def __init__(self, fit_intercept: bool = True, random_state: Any = 0) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike | None = None,
        *,
        progress: Callable[[float, float], None] | None = None,
    ) -> Self:
        """Learn from one entry a row: ``y`` is the proportion of the row's bag, ``bags`` its id.

        Without ``bags`` each row is its own bag, and ``y`` holds any two class labels.
        ``progress(done, total)`` is called as the work goes on.
        """
        self._progress = progress
        try:
            super().fit(X, y, bags)
        finally:
            del self._progress  # A callback would stop the model from being pickled.
        return self

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_likelihood(
            bags, rng, fit_intercept=bool(self.fit_intercept), progress=self._progress
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class for each row, in the order of ``classes_``."""
        log_odds = self.decision_function(X)
        return np.column_stack([expit(-log_odds), expit(log_odds)])
