"""The ceilings of a comparison, which are given every row's own label."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from llpverify.algorithms.baselines.field import losses
from llpverify.algorithms.baselines.field.descent import ridge_path
from llpverify.algorithms.baselines.field.tuning import platt, tune
from llpverify.algorithms.contract import Learned
from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace

_ROWS_A_WEIGHT = 20
"""With fewer rows for each weight, noisy labels are often separable by luck."""

_LEAST_OF_A_LABEL = 20
"""Fewer rows cannot both choose a non-linear model and stop its boosting."""


def learn_supervised(
    rows: Floats, labels: Bools, rng: Generator, *, fit_intercept: bool = True
) -> Learned:
    """Use next to no penalty (alpha = 10⁻⁷) where a plane separates the labels, and else tune it.

    On separable rows any real penalty costs accuracy, which would flatter the other learners.
    """
    if labels.all() or not labels.any():
        raise InputError("every row has the same label, and one class places no boundary")
    if plane := _separating(rows, labels, fit_intercept):
        return Learned(plane)
    singles = Bags(rows, np.ones(len(rows), dtype=np.int64), labels.astype(np.float64))
    path = partial(ridge_path, losses.naive, intercept=fit_intercept)
    return tune([path], partial(platt, shift=False), singles, rng, fit_intercept)


def learn_nonlinear(
    rows: Floats, labels: Bools, rng: Generator, *, fit_intercept: bool = True
) -> Any:
    """The plane of ``learn_supervised``, or a fitted scikit-learn model if that does better.

    Boosted trees and logistic regression on an RBF kernel are tried on a quarter of the rows. The
    best must beat the plane's log-loss there by two standard errors, and is fitted to all rows.
    """
    linear = partial(learn_supervised, rng=rng, fit_intercept=fit_intercept)
    is_scarce = np.bincount(labels, minlength=2).min() < _LEAST_OF_A_LABEL
    if is_scarce or _separating(rows, labels, fit_intercept):
        return linear(rows, labels)
    seed = int(rng.integers(2**31))
    X, X_test, y, y_test = train_test_split(rows, labels, stratify=labels, random_state=seed)

    def losses(chances: Floats) -> Floats:
        return np.asarray(-np.log(np.where(y_test, chances, 1 - chances).clip(1e-6)))

    normal, offset = linear(X, y).halfspace
    planes, models = losses(expit(X_test @ normal + offset)), _nonlinear_models(len(X), seed)
    with threadpool_limits(1, "openmp"):  # Trials run side by side.
        gains = np.array([planes - losses(m.fit(X, y).predict_proba(X_test)[:, 1]) for m in models])
        best = gains.mean(axis=1).argmax()
        if gains[best].mean() > 2 * gains[best].std() / np.sqrt(len(y_test)):
            return models[best].fit(rows, labels)
    return linear(rows, labels)


def _nonlinear_models(n: int, seed: int) -> list[Any]:
    kernels = [
        make_pipeline(
            StandardScaler(),
            Nystroem(n_components=min(n, 300), random_state=seed),
            LogisticRegression(alpha=alpha / n, solver="newton-cholesky"),
        )
        for alpha in (0.3, 0.003)
    ]
    trees = HistGradientBoostingClassifier(
        max_iter=300, max_leaf_nodes=15, early_stopping=True, random_state=seed
    )
    return [*kernels, trees]


def _separating(rows: Floats, labels: Bools, fit_intercept: bool) -> Halfspace | None:
    """The plane with next to no penalty, if it separates the labels of plenty of rows."""
    plenty = len(rows) / (rows.shape[1] + 1)
    if plenty < _ROWS_A_WEIGHT:
        return None
    centre, spread = rows.mean(axis=0) * fit_intercept, rows.std(axis=0)
    spread[spread == 0] = 1
    model = LogisticRegression(
        alpha=1e-7, fit_intercept=fit_intercept, solver="newton-cg", tol=1e-9
    )
    with warnings.catch_warnings(action="ignore"):  # A fit that stalls does not separate the rows.
        model.fit((rows - centre) / spread, labels)
    normal = model.coef_[0] / spread
    offset = float(model.intercept_[0] - normal @ centre)
    if not np.array_equal(Halfspace(normal, offset).labels(rows), labels):
        return None
    scale = plenty / float(np.std(rows @ normal))  # The angle errs by about 1/plenty: be no surer.
    return Halfspace(scale * normal, scale * offset)
