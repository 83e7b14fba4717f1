"""A learner's answer in one form, whether it is a halfspace or any fitted estimator."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from llpverify.arrays import Bools, Floats, finite
from llpverify.errors import InputError
from llpverify.problems import Halfspace


class Fitted(NamedTuple):
    """What a trial scores. Each function takes rows of shape (n, d), and gives one value a row.

    ``margins`` rise with the chance of label 1. ``probabilities`` gives None if the learner has
    none, and ``halfspace`` is None unless the classifier is linear.
    """

    labels: Callable[[Floats], Bools]
    margins: Callable[[Floats], Floats]
    probabilities: Callable[[Floats], Floats | None]
    halfspace: Halfspace | None

    @classmethod
    def from_halfspace(cls, answer: Halfspace, d: int, *, log_odds: bool = False) -> Fitted:
        """Check a halfspace in d dimensions. ``log_odds`` says that its margin is one."""
        if np.shape(answer.normal) != (d,):
            raise InputError(f"the normal has shape {np.shape(answer.normal)}, not ({d},)")
        normal, offset = finite("the normal", answer.normal), finite("the offset", answer.offset)
        halfspace = Halfspace(normal, offset.item())

        def margins(rows: Floats) -> Floats:
            return rows @ halfspace.normal + halfspace.offset

        def probabilities(rows: Floats) -> Floats | None:
            return expit(margins(rows)) if log_odds else None

        return cls(halfspace.labels, margins, probabilities, halfspace)

    @classmethod
    def from_estimator(cls, model: Any, rows: Floats) -> Fitted:
        """The model is taken for linear if its ``coef_`` gives its predictions on ``rows``."""
        d, plane = rows.shape[1], None
        if np.size(getattr(model, "coef_", ())) == d:
            plane = Halfspace(np.ravel(model.coef_), getattr(model, "intercept_", 0.0))
        if not hasattr(model, "predict"):
            if plane is None:
                raise InputError(f"the estimator has neither predict nor a coef_ of {d} values")
            return cls.from_halfspace(plane, d)

        def labels(rows: Floats) -> Bools:
            return _one_a_row("predict", model.predict(rows), rows) > 0.5

        def probabilities(rows: Floats) -> Floats | None:
            if not hasattr(model, "predict_proba"):
                return None
            columns = np.reshape(model.predict_proba(rows), (len(rows), -1))
            return _one_a_row("predict_proba", columns[:, -1], rows)

        def margins(rows: Floats) -> Floats:
            if hasattr(model, "decision_function"):
                return _one_a_row("decision_function", model.decision_function(rows), rows)
            chances = probabilities(rows)
            return _one_a_row("predict", model.predict(rows), rows) if chances is None else chances

        halfspace = plane and cls.from_halfspace(plane, d).halfspace
        is_linear = halfspace and np.array_equal(halfspace.labels(rows), labels(rows))
        return cls(labels, margins, probabilities, halfspace if is_linear else None)


def _one_a_row(method: str, values: ArrayLike, rows: Floats) -> Floats:
    if np.size(values) != len(rows):
        raise InputError(f"{method} gave shape {np.shape(values)} for {len(rows)} rows")
    return finite(f"the result of {method}", np.ravel(values))
