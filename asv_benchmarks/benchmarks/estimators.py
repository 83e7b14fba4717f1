"""The scikit-learn estimators, and learning from a table."""

from functools import partial
from pathlib import Path

import numpy as np

from .support import SIZES, Call, Cost, feature, fit_arguments, grid, sample

SDP_SIZES = {"m": [50, 200], "q": [2, 3], "d": [5, 10]}
FAMILIES = {
    "LLPClassifier": "general",
    "SpectralClassifier": "general",
    "MeanClassifier": "standard",
    "RandomSearchClassifier": "general",
    "SDPClassifier": "general",
}


class Fit(Cost):
    param_names, params = grid(estimator=[e for e in FAMILIES if e != "SDPClassifier"], **SIZES)

    def prepare(self, estimator: str, m: int, q: int, d: int) -> Call:
        model = feature("llpverify", estimator)()
        return partial(model.fit, *fit_arguments(sample(m, q, d, FAMILIES[estimator]).bags))


class FitSDP(Fit):
    param_names, params = grid(estimator=["SDPClassifier"], **SDP_SIZES)


class Predict(Cost):
    """All five estimators share this method."""

    param_names, params = grid(**SIZES)

    def prepare(self, m: int, q: int, d: int) -> Call:
        X, y, ids = fit_arguments(sample(m, q, d).bags)
        return partial(feature("llpverify", "SpectralClassifier")().fit(X, y, ids).predict, X)


class CsvTable(Cost):
    """From a CSV file of 6000 rows to a model, and from the model and the file to labels."""

    param_names, params = grid(step=["fit", "predict"])

    def prepare(self, step: str) -> Call:
        fit, predict = (feature("llpverify.tabular", name) for name in ("fit", "predict"))
        rows = write_table(Path("rows.csv"))
        learn = partial(fit, rows, bag="bag", proportion="share")
        return learn if step == "fit" else partial(predict, learn(), rows)


def write_table(path: Path) -> Path:
    X, y, ids = fit_arguments(sample(1000, 6, 8).bags)
    names = ",".join(["bag", "share", *(f"x{column}" for column in range(X.shape[1]))])
    np.savetxt(path, np.column_stack([ids, y, X]), "%.8g", ",", header=names, comments="")
    return path
