"""The ceiling of a comparison: logistic regression on every row's own label."""

import warnings
from functools import partial

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression

from llpverify.algorithms.baselines.field import losses
from llpverify.algorithms.baselines.field.descent import ridge_path
from llpverify.algorithms.baselines.field.tuning import platt, tune
from llpverify.algorithms.contract import Learned
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Bools, Floats

_ROWS_A_WEIGHT = 20
"""With fewer rows for each weight, noisy labels are often separable by luck."""


def learn_supervised(
    rows: Floats, labels: Bools, rng: Generator, *, fit_intercept: bool = True
) -> Learned:
    """Use next to no penalty (alpha = 10⁻⁷) where a plane separates the labels, and else tune it.

    On separable rows any real penalty costs accuracy, which would flatter the other learners.
    """
    if labels.all() or not labels.any():
        raise InputError("every row has the same label, and one class places no boundary")
    plenty = len(rows) / (rows.shape[1] + 1)
    if plenty >= _ROWS_A_WEIGHT:
        plane = _unpenalised(rows, labels, fit_intercept)
        if np.array_equal(plane.labels(rows), labels):
            # The plane's angle errs by about 1/plenty, and the log-odds should be no surer.
            scale = plenty / np.std(rows @ plane.normal)
            return Learned(Halfspace(scale * plane.normal, float(scale * plane.offset)))
    singles = Bags(rows, np.ones(len(rows), dtype=np.int64), labels.astype(np.float64))
    path = partial(ridge_path, losses.naive, intercept=fit_intercept)
    return tune(path, partial(platt, shift=False), singles, rng, fit_intercept)


def _unpenalised(rows: Floats, labels: Bools, fit_intercept: bool) -> Halfspace:
    centre, spread = rows.mean(axis=0) * fit_intercept, rows.std(axis=0)
    spread[spread == 0] = 1
    model = LogisticRegression(
        alpha=1e-7, fit_intercept=fit_intercept, solver="newton-cg", tol=1e-9
    )
    with warnings.catch_warnings(action="ignore"):  # A fit that stalls does not separate the rows.
        model.fit((rows - centre) / spread, labels)
    normal = model.coef_[0] / spread
    return Halfspace(normal, float(model.intercept_[0] - normal @ centre))
