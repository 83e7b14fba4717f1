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

    Parameters
    ----------
    fit_intercept : bool, default=False
        The paper's plane passes through the origin. If true, it is shifted along the normal until
        it gives the right number of positives.
    random_state : int, Generator or None, default=0
        Picks the rows if ``pooled`` is false.
    pooled : bool, default=True
        Use every row of every bag. If false, use one row from each bag of the
        commonest size and count, as printed.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d)
        The unit normal.
    intercept_ : ndarray of shape (1,)
    classes_ : ndarray of shape (2,)
    diagnosis_ : Diagnosis
        Its ``status`` is "undetermined" or "up_to_flip" if ``fit`` warned, and else "unchecked".
    method_ : str
        Which algorithm ran, and on which bags.

    Examples
    --------
    >>> import numpy as np
    >>> X, ids = np.random.default_rng(0).standard_normal((900, 2)), np.arange(900) // 3
    >>> y = np.bincount(ids, X[:, 0] > 0)[ids] / 3  # Each row gets its bag's share of positives.
    >>> MeanClassifier().fit(X, y, bags=ids).predict([[2, 0], [-2, 0]])
    array([1, 0])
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
