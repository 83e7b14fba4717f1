"""``LLPClassifier``: the likelihood learner as a scikit-learn classifier."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.utils.validation import check_is_fitted, validate_data

from llpverify.algorithms.contract import Learned, counted_chance
from llpverify.algorithms.likelihood.learn import infer, refuse_malformed
from llpverify.arrays import Floats, whole
from llpverify.errors import InputError
from llpverify.estimators.base import BagClassifier, head_counts, require_boolean
from llpverify.estimators.grouping import Grouped, group_rows
from llpverify.problems import Bags


class LLPClassifier(BagClassifier):
    """Logistic regression from the label proportions of bags, with nothing to tune.

    It estimates the classifier that logistic regression would find if it saw every row's label,
    and says how sure it is.

    Parameters
    ----------
    fit_intercept : bool, default=True
        If false, the plane passes through the origin.
    random_state : int, Generator or None, default=0
        Seeds the draws from the posterior. The fit, its intervals and its diagnosis use none.
    noisy_totals : bool, default=False
        Say that noise was added to the totals, as for privacy. ``y`` may then leave [0, 1], and
        ``posterior`` allows for the noise. Its size is learned.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d)
    intercept_ : ndarray of shape (1,)
        The plane, in log-odds.
    diagnosis_ : Diagnosis
        Its ``status`` is "determined", "assumed", "up_to_flip" or "undetermined", and its
        ``message`` says why. The last two also issue an ``UndeterminedWarning``.
    chance_limits_ : ndarray of shape (2,)
        The lowest and the highest chance of being counted as positive. They are 0 and 1, unless
        the totals show that labels flip or are missed.
    coef_covariance_ : ndarray of shape (d, d)
        The posterior's, which is normal.
    coef_draws_ : ndarray of shape (1000, d)
    intercept_draws_ : ndarray of shape (1000,)
        Draws of the plane from the posterior, for the interval of any function of it. They are
        made when they are first read.

    Notes
    -----
    A bag may have an effect of its own, which may go with the mean of its rows. Totals cannot tell
    that from the rows' own effect, so a prior does, and the intervals carry the doubt.

    Examples
    --------
    >>> import numpy as np
    >>> X, ids = np.random.default_rng(0).standard_normal((2000, 2)), np.arange(2000) // 5
    >>> labels = X @ [1, -2] > 0.5
    >>> y = np.bincount(ids, labels)[ids] / 5
    >>> model = LLPClassifier().fit(X, y, bags=ids)
    >>> model.diagnosis_.status, bool(np.mean(model.predict(X) == labels) > 0.99)
    ('determined', True)
    """

    __metadata_request__fit: ClassVar = dict.fromkeys(
        ["bags", "sample_weight", "bag_size", "y_upper"], True
    )
    _keeps_rows_sparse: ClassVar = True

    def __init__(
        self, fit_intercept: bool = True, random_state: Any = 0, *, noisy_totals: bool = False
    ) -> None:
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.noisy_totals = noisy_totals

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        bag_size: ArrayLike | None = None,
        y_upper: ArrayLike | None = None,
        progress: Callable[[float, float], None] | None = None,
    ) -> Self:
        """Learn from rows and their bags' proportions. Every array has one entry a row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, d)
            The features. Sparse rows stay sparse.
        y : array-like of shape (n,)
            The share of positives in the row's bag. Without ``bags``, the row's class.
        bags : array-like of shape (n,), optional
            The id of the row's bag.
        sample_weight : array-like of shape (n,), optional
            How many people the row stands for.
        bag_size : array-like of shape (n,), optional
            The people in the row's whole bag, if the rows are only a sample of them.
        y_upper : array-like of shape (n,), optional
            The share is only known to lie from ``y`` to this.
        progress : callable, optional
            ``progress(done, total)`` is called as the work goes on.
        """
        require_boolean("noisy_totals", self.noisy_totals)
        self._progress = progress
        reports = {"bag_size": bag_size, "y_upper": y_upper, "noisy": self.noisy_totals}
        try:
            return self._fit(X, y, bags, sample_weight, **reports)
        finally:
            del self._progress  # A callback would stop the model from being pickled.

    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        inference = infer(bags, bool(self.fit_intercept), self._progress)
        self._rows, self.chance_limits_ = inference.rows, inference.rows.limits
        self._plane, self._seed = inference.plane, rng.integers(2**63)
        self.__dict__.pop("_draws", None)
        return inference.learned

    @cached_property
    def _draws(self) -> Floats:
        return self._plane.draws(1000, np.random.default_rng(self._seed))

    @property
    def coef_draws_(self) -> Floats:
        return self._draws[:, :-1]

    @property
    def intercept_draws_(self) -> Floats:
        return self._draws[:, -1]

    @property
    def coef_covariance_(self) -> Floats:
        return self._plane.root[:-1] @ self._plane.root[:-1].T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The chance of each label as it is counted, for rows whose bag is unknown."""
        log_odds, limits = self.decision_function(X), self.chance_limits_
        negative = counted_chance(-log_odds, 1 - limits[::-1])
        return np.column_stack([negative, counted_chance(log_odds, limits)])

    def coef_interval(self, level: float = 0.95) -> Floats:
        """An interval for each coefficient that a fit to every row's label would find.

        It has the shape (d, 2), and holds the posterior probability ``level``.
        """
        check_is_fitted(self)
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.95, got {level!r}")
        ends = ndtri([(1 - level) / 2, (1 + level) / 2])
        return np.asarray(
            self.coef_.T + np.outer(np.linalg.norm(self._plane.root[:-1], axis=1), ends)
        )

    def posterior(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        bag_size: ArrayLike | None = None,
        y_upper: ArrayLike | None = None,
    ) -> Floats:
        """Each row's chance of being positive, given its bag's known proportion.

        The arguments are those of ``fit``, and the bags may be new. Over a bag the chances add up
        to its count, unless that is a range or is declared noisy, or the rows are a sample.
        """
        grouped = self._grouped(X, y, bags, sample_weight, bag_size, y_upper)
        return _as_given(self._rows.chances(grouped.bags), grouped)

    def posterior_draws(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        bag_size: ArrayLike | None = None,
        y_upper: ArrayLike | None = None,
        draws: int = 200,
    ) -> Floats:
        """Draws of the share of each row's people who are positive, for intervals of rates.

        A group's rate in one draw is the mean over its rows, weighted by their head counts. A draw
        keeps each bag's count, and for that a single row's share may leave [0, 1]. The arguments
        are those of ``fit``, and the result has the shape (draws, n).
        """
        grouped = self._grouped(X, y, bags, sample_weight, bag_size, y_upper)
        rng = np.random.default_rng(self.random_state)
        return _as_given(self._rows.draws(grouped.bags, whole("draws", draws, 1), rng), grouped)

    def _grouped(
        self, X: ArrayLike, y: ArrayLike, bags: ArrayLike, heads: ArrayLike | None, *reports: Any
    ) -> Grouped:
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        size, upper = reports
        weights = head_counts(heads, rows.shape[0])
        grouped = group_rows(rows, y, bags, weights, size, upper, self.noisy_totals)
        refuse_malformed(grouped.bags)
        return grouped


def _as_given(values: Floats, grouped: Grouped) -> Floats:
    """Put the last axis back in the order of the caller's rows."""
    result = np.empty_like(values)
    result[..., grouped.order] = values
    return result
