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
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from llpverify.algorithms.contract import Learned
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.estimators.grouping import bag_codes, group_rows
from llpverify.problems import Bags

MOST_SPARSE_VALUES = 5 * 10**8
"""The paper's learners make sparse rows dense, and this many values take 4 GB."""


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
    __metadata_request__score: ClassVar = {"bags": True, "sample_weight": True, "y_upper": True}

    _keeps_rows_sparse: ClassVar = False

    @abstractmethod
    def _learn(self, bags: Bags, rng: Generator) -> Learned:
        """Learn from finite rows with both labels. ``bags.rows`` may be the caller's own array."""

    def fit(self, X: ArrayLike, y: ArrayLike, bags: ArrayLike | None = None) -> Self:
        """Learn from one entry a row: ``y`` is the proportion of the row's bag, ``bags`` its id.

        Without ``bags`` each row is its own bag, and ``y`` holds any two class labels.
        """
        return self._fit(X, y, bags)

    def _fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        bags: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        **reports: Any,
    ) -> Self:
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        require_boolean("fit_intercept", self.fit_intercept)
        self.__dict__.pop("coef_", None)  # A fit that fails must not leave the last model in use.
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C")
        rows = rows if self._keeps_rows_sparse else _dense(rows)
        heads = head_counts(sample_weight, rows.shape[0])
        if bags is None:
            if any(reports.get(name) is not None for name in ("bag_size", "y_upper")):
                raise InputError("bag_size and y_upper describe bags, so pass bags= too")
            classes, labels = np.unique(_class_labels(y, rows.shape[0]), return_inverse=True)
            if len(classes) > 2:
                raise InputError(
                    f"Only binary classification is supported. y holds {len(classes)} classes"
                )
            counts = np.where(labels, 1.0 if heads is None else heads, 0.0)
            grouped, seen = Bags(rows, np.ones_like(labels), counts, heads), None
        else:
            grouped, ids, _ = group_rows(rows, _not_recoded(y, bags), bags, heads, **reports)
            classes, seen = np.arange(2), _summary(grouped, ids)
        if (grouped.counts == grouped.people).all() or not (
            grouped.counts.any() or (grouped.upper is not None and grouped.upper.any())
        ):
            raise InputError("every row has the same label, and one class places no boundary")
        learned = self._learn(grouped, np.random.default_rng(self.random_state))
        (normal, offset), self.diagnosis_ = learned
        self.coef_ = np.array(normal, dtype=np.float64, ndmin=2)
        self.intercept_ = np.array([offset], dtype=np.float64)
        self.classes_, self._seen = classes, seen
        if self.diagnosis_.status in ("undetermined", "up_to_flip"):
            warnings.warn(self.diagnosis_.message, UndeterminedWarning, stacklevel=3)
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
        y_upper: ArrayLike | None = None,
    ) -> float:
        """1 - |predicted proportion - proportion| of a row's bag, averaged over the rows.

        This is the accuracy if each row is a bag. Otherwise it is an upper bound on the accuracy,
        since mistakes within a bag can cancel. ``sample_weight`` holds head counts, and with
        ``y_upper`` any proportion from ``y`` up to it is right.
        """
        predicted = self.predict(X)
        heads = head_counts(sample_weight, len(predicted))
        if bags is None:
            right = predicted == _class_labels(y, len(predicted))
            return float(np.average(right, weights=heads))
        positive = (predicted == self.classes_[1]) * (1.0 if heads is None else heads)
        noisy = getattr(self, "noisy_totals", False)
        grouped, ids, _ = group_rows(positive, y, bags, heads, y_upper=y_upper, noisy=noisy)
        _refuse_split_bags(getattr(self, "_seen", None), grouped, ids)
        counts = grouped.sums(grouped.rows)
        upper = grouped.counts if grouped.upper is None else grouped.upper
        return float(
            1 - abs(counts - counts.clip(grouped.counts, upper)).sum() / grouped.people.sum()
        )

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
        raise InputError(f"{name} must be True or False, got {value!r}")


def head_counts(sample_weight: ArrayLike | None, n_rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    given = np.full(n_rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    heads: Floats = check_array(
        given, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if heads.shape != (n_rows,):
        raise InputError(f"sample_weight must hold one number a row, got the shape {heads.shape}")
    if (heads < 0).any() or not heads.any():
        raise InputError("sample_weight holds head counts: none may be negative, and not all zero")
    return heads


def _not_recoded(y: ArrayLike, bags: ArrayLike) -> ArrayLike:
    """Before it predicts probabilities, ``cross_val_predict`` turns y into class numbers."""
    is_coded = isinstance(y, np.ndarray) and y.dtype == np.intp and y.size
    values = np.asarray(y) if is_coded else np.zeros(1)
    if np.ptp(values) and len(bag_codes(bags, len(values))[1]) < values.size:
        raise InputError(
            "y holds integers, but must hold each bag's proportion, as floats in [0, 1]. Divide a "
            "count by the size of its bag, or a percentage by 100. Note that cross_val_predict("
            'method="predict_proba" or "decision_function") replaces proportions by class numbers: '
            "loop over BagKFold().split(X, bags=bags) instead"
        )
    return y


def _dense(rows: Any) -> Floats:
    if issparse(rows) and rows.shape[0] * rows.shape[1] > MOST_SPARSE_VALUES:
        raise InputError(
            f"sparse rows of shape {rows.shape} are past the limit of {MOST_SPARSE_VALUES:,} "
            "values, zeros included; drop some features, or merge rare categories"
        )
    return np.asarray(rows.toarray() if issparse(rows) else rows)


def _class_labels(y: ArrayLike, n_rows: int) -> NDArray[Any]:
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    if len(labels) != n_rows:
        raise InputError(f"y must hold one entry a row: got {len(labels)} for {n_rows} rows")
    assert_all_finite(labels, input_name="y")
    if type_of_target(labels, "y", raise_unknown=True) == "continuous":
        raise InputError(
            "Unknown label type: y is continuous. If it holds the proportions of bags, pass each "
            "row's bag id as bags=. In a search, use llpverify.estimators.selection.BagSearchCV, "
            "or call sklearn.set_config(enable_metadata_routing=True) so that score gets them too"
        )
    return labels


def _summary(bags: Bags, ids: pd.Index[Any]) -> pd.DataFrame:
    proportions = bags.counts / (bags.people + (bags.people == 0))
    return pd.DataFrame({"rows": bags.people, "proportion": proportions}, index=ids)


def _refuse_split_bags(seen: pd.DataFrame | None, bags: Bags, ids: pd.Index[Any]) -> None:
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
            raise InputError(
                f"bag {split.tolist()[0]!r} is split between the training and the test rows; "
                "keep bags whole with llpverify.estimators.selection.BagKFold"
            )
