"""``RandomSearchClassifier``: the random baseline as a scikit-learn classifier."""

from typing import Any

from numpy.random import Generator

from llpverify.algorithms.baselines.random_search import learn_random
from llpverify.algorithms.contract import Learned
from llpverify.estimators.base import BagClassifier
from llpverify.problems import Bags


class RandomSearchClassifier(BagClassifier):
    """The paper's random baseline: of some random halfspaces, the one that fits the most bags.

    Parameters
    ----------
    fit_intercept : bool, default=True
        Whether the plane may miss the origin.
    random_state : int, Generator or None, default=0
        Draws the halfspaces.
    candidates : int, default=100
        How many are drawn.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d)
        The unit normal.
    intercept_ : ndarray of shape (1,)
    classes_ : ndarray of shape (2,)
    diagnosis_ : Diagnosis
        Its ``status`` is "undetermined" or "up_to_flip" if ``fit`` warned, and else "unchecked".

    Examples
    --------
    >>> import numpy as np
    >>> X, ids = np.random.default_rng(0).standard_normal((300, 2)), np.arange(300) // 3
    >>> y = np.bincount(ids, X[:, 0] > 0)[ids] / 3  # Each row gets its bag's share of positives.
    >>> RandomSearchClassifier().fit(X, y, bags=ids).predict([[2, 0], [-2, 0]])
    array([1, 0])
    """

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, candidates: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.candidates = candidates

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_random(bags, rng, fit_intercept=self.fit_intercept, candidates=self.candidates)
