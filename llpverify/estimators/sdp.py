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

    Parameters
    ----------
    fit_intercept : bool, default=True
        Whether the plane may miss the origin.
    random_state : int, Generator or None, default=0
        Draws the roundings.
    roundings : int, default=100
        How many halfspaces are drawn from the solution of the relaxation.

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
    >>> X, ids = np.random.default_rng(0).standard_normal((100, 2)), np.arange(100) // 2
    >>> y = np.bincount(ids, X[:, 0] > 0)[ids] / 2  # Each row gets its bag's share of positives.
    >>> SDPClassifier().fit(X, y, bags=ids).predict([[2, 0], [-2, 0]])
    array([1, 0])
    """

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, roundings: int = 100
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.roundings = roundings

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        return learn_sdp(bags, rng, fit_intercept=self.fit_intercept, roundings=self.roundings)
