"""What every estimator shares: the checks of ``fit``, prediction and the bag-level score."""

import warnings
from abc import ABCMeta, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from llpverify.algorithms.contract import Learned
from llpverify.estimators.grouping import group_rows
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

MOST_SPARSE_VALUES = 5 * 10**8
"""Sparse rows are made dense for a fit, and this many values take 4 GB."""


class UndeterminedWarning(UserWarning):
    """The counts do not determine the classifier, or determine it only up to a flip."""


class BagClassifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """A halfspace learned from the label proportions of bags.

    A subclass has ``fit_intercept`` and ``random_state`` parameters and writes ``_learn``. After
    ``fit``, a row gets ``classes_[1]`` where ``coef_[0] @ x + intercept_[0] > 0``.
    """

    fit_intercept: bool
    random_state: Any

    # Under scikit-learn's metadata routing, ``bags`` arrives without being asked for.
    __metadata_request__fit: ClassVar = {"bags": True}
    __metadata_request__score: ClassVar = {"bags": True}

    @abstractmethod
    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        """Learn from finite rows with both labels. ``bags.rows`` may be the caller's own array."""

    def fit(self, X: ArrayLike, y: ArrayLike, bags: ArrayLike | None = None) -> Self:
        """Learn from one entry a row: ``y`` is the proportion of the row's bag, ``bags`` its id.

        Without ``bags`` each row is its own bag, and ``y`` holds any two class labels.
        """
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        require_boolean("fit_intercept", self.fit_intercept)
        self.__dict__.pop("coef_", None)  # A fit that fails must not leave the last model in use.
        rows = _dense(validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C"))
        if bags is None:
            classes, labels = np.unique(_class_labels(y, len(rows)), return_inverse=True)
            if len(classes) > 2:
                raise ValueError(
                    f"Only binary classification is supported. y holds {len(classes)} classes"
                )
            grouped, seen = Bags(rows, np.ones_like(labels), labels.astype(np.float64)), None
        else:
            grouped, ids = group_rows(rows, y, bags)
            classes, seen = np.arange(2), _summary(grouped, ids)
        if grouped.counts.sum() in (0, len(rows)):
            raise ValueError("every row has the same label, and one class places no boundary")
        learned = self._learn(grouped, np.random.default_rng(self.random_state))
        (normal, offset), self.diagnosis_ = learned
        self.coef_ = np.array(normal, dtype=np.float64, ndmin=2)
        self.intercept_ = np.array([offset], dtype=np.float64)
        self.classes_, self._seen = classes, seen
        if self.diagnosis_.status in ("undetermined", "up_to_flip"):
            warnings.warn(self.diagnosis_.message, UndeterminedWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """One number a row, positive where the prediction is ``classes_[1]``."""
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        margins: Floats = rows @ self.coef_[0] + self.intercept_[0]
        return margins

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row."""
        positive = self.decision_function(X) > 0
        return np.asarray(self.classes_.take(positive.astype(np.intp)))

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """1 - |predicted proportion - proportion| of a row's bag, averaged over the rows.

        This is the accuracy if each row is a bag. Otherwise it is an upper bound on the accuracy,
        since mistakes within a bag can cancel. If ``y`` holds several proportions and there are
        no ``bags``, as in a search without metadata routing, the bags of one proportion are pooled.
        """
        predicted = self.predict(X)
        weights = np.ones(len(predicted)) if sample_weight is None else np.asarray(sample_weight)
        seen = getattr(self, "_seen", None)
        if bags is None and seen is not None and type_of_target(y) == "continuous":
            bags, seen = (y if len(np.unique(y)) > 1 else None), None
        if bags is None:
            right = predicted == _class_labels(y, len(predicted))
            return float(np.average(right, weights=weights))
        columns = np.column_stack([predicted == self.classes_[1], weights]).astype(np.float64)
        grouped, ids = group_rows(columns, y, bags)
        _refuse_split_bags(seen, grouped, ids)
        counts, weights = grouped.sums(grouped.rows).T
        return float(1 - np.average(abs(counts - grouped.counts) / grouped.sizes, weights=weights))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


def require_boolean(name: str, value: Any) -> None:
    """The text "False" is true, so take nothing but a boolean."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, got {value!r}")


def _dense(rows: Any) -> Floats:
    if issparse(rows) and rows.shape[0] * rows.shape[1] > MOST_SPARSE_VALUES:
        raise ValueError(
            f"sparse rows of shape {rows.shape} are past the limit of {MOST_SPARSE_VALUES:,} "
            "values, zeros included; drop some features, or merge rare categories"
        )
    return np.asarray(rows.toarray() if issparse(rows) else rows)


def _class_labels(y: ArrayLike, n_rows: int) -> NDArray[Any]:
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"y must hold one entry a row: got {len(labels)} for {n_rows} rows")
    assert_all_finite(labels, input_name="y")
    if type_of_target(labels, "y", raise_unknown=True) == "continuous":
        raise ValueError(
            "Unknown label type: y is continuous. If it holds the proportions of bags, pass each "
            "row's bag id as bags=; in a search, use llpverify.estimators.selection.BagSearchCV"
        )
    return labels


def _summary(bags: Bags, ids: "pd.Index[Any]") -> pd.DataFrame:
    return pd.DataFrame({"rows": bags.sizes, "proportion": bags.counts / bags.sizes}, index=ids)


def _refuse_split_bags(seen: pd.DataFrame | None, bags: Bags, ids: "pd.Index[Any]") -> None:
    """A splitter that ignores bags leaves parts of one in both ``fit`` and ``score``.

    Fresh bags may reuse the ids of the training bags. They then differ in proportion somewhere,
    or have whole counts, or have the same sizes.
    """
    if seen is None:
        return
    then, now = seen.align(_summary(bags, ids), join="inner", axis=0)
    if np.allclose(then.proportion, now.proportion):
        counts = now.proportion * now.rows
        split = now.index[(then.rows != now.rows) & ~np.isclose(counts, np.rint(counts))]
        if len(split):
            raise ValueError(
                f"bag {split.tolist()[0]!r} is split between the training and the test rows; "
                "keep bags whole with llpverify.estimators.selection.BagKFold"
            )
