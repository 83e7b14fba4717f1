"""Model selection on whole bags: ``BagSearchCV(model, grid).fit(X, y, bags=ids)``."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.model_selection import BaseCrossValidator, GridSearchCV, GroupKFold

from llpverify.arrays import Ints, whole
from llpverify.errors import InputError
from llpverify.estimators.grouping import bag_codes


class BagKFold(BaseCrossValidator):  # type: ignore[misc]
    """Random folds that keep every bag whole: a shuffled ``GroupKFold`` that takes ``bags``.

    The folds differ by at most one in their number of bags.
    """

    __metadata_request__split: ClassVar = {"bags": True}

    def __init__(self, n_splits: int = 5, *, random_state: Any = 0) -> None:
        self.n_splits = whole("the number of folds", n_splits, 2)
        self.random_state = random_state

    def get_n_splits(
        self, X: Any = None, y: Any = None, groups: Any = None, bags: Any = None
    ) -> int:
        """The number of folds."""
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None, bags: Any = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """The training and the test rows of each fold, given one bag id a row."""
        if bags is None:
            raise InputError(
                "BagKFold needs the bag ids. Pass bags= to BagSearchCV.fit, or to scikit-learn's "
                "own tools after sklearn.set_config(enable_metadata_routing=True)"
            )
        codes, ids = bag_codes(bags, X.shape[0] if hasattr(X, "shape") else len(X))
        if len(ids) < self.n_splits:
            raise InputError(f"too few bags for {self.n_splits} folds: got {len(ids)}")
        seed = int(np.random.default_rng(self.random_state).integers(2**31))
        folds = GroupKFold(self.n_splits, shuffle=True, random_state=seed)
        yield from folds.split(X, groups=codes)


class BagSearchCV(GridSearchCV):  # type: ignore[misc]
    """``GridSearchCV`` that splits, fits and scores by whole bags, with no routing to set up.

    A fit or a score that fails stops the search.
    """

    cv: int | BagKFold

    def __init__(
        self,
        estimator: Any,
        param_grid: Any,
        *,
        cv: int | BagKFold = 5,
        n_jobs: int | None = None,
        refit: bool = True,
        verbose: int = 0,
    ) -> None:
        options = {"cv": cv, "n_jobs": n_jobs, "refit": refit, "verbose": verbose}
        super().__init__(estimator, param_grid, error_score="raise", **options)

    def fit(self, X: ArrayLike, y: ArrayLike, bags: ArrayLike, **params: Any) -> Self:
        """Run the search. ``params``, such as ``sample_weight``, are routed like ``bags``."""
        given = self.cv
        self.cv = given if isinstance(given, BagKFold) else BagKFold(given)
        try:
            with config_context(enable_metadata_routing=True):
                super().fit(X, y, bags=bags, **params)
        finally:
            self.cv = given
        return self

    def score(
        self, X: ArrayLike, y: ArrayLike, bags: ArrayLike | None = None, **params: Any
    ) -> float:
        """The best estimator's score."""
        with config_context(enable_metadata_routing=True):
            return float(super().score(X, y, bags=bags, **params))
