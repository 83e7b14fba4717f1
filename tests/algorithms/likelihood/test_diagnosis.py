"""Data that determine no classifier, input that is refused, and the interface."""

import dataclasses
import json
import pickle
import runpy

import numpy as np
import pytest
from numba import config
from statsmodels.datasets import modechoice

from llpverify import LLPClassifier
from llpverify.algorithms.likelihood import compiled, learn_likelihood
from llpverify.estimators.base import UndeterminedWarning
from llpverify.problems import Bags

pytestmark = pytest.mark.filterwarnings("error")


def learn(rows, counts, **options):
    return learn_likelihood(Bags.from_array(rows, counts), np.random.default_rng(0), **options)


def normal(*shape):
    return np.random.default_rng(1).standard_normal(shape)


HOPELESS = {
    "one row": (normal(1, 1, 3), 1),
    "one bag": (normal(1, 9, 3), 4),
    "two bags": (normal(2, 9, 3), [0, 9]),
    "more features than rows": (normal(10, 4, 300), np.arange(10) % 5),
    "no positives": (normal(50, 4, 3), 0),
    "only positives": (normal(50, 4, 3), 4),
    "constant features": (np.full((50, 4, 3), 0.1), np.arange(50) % 5),
    "zero features": (np.zeros((50, 4, 3)), 1),
    "binomial noise": (normal(300, 9, 3), np.random.default_rng(2).binomial(9, 0.3, 300)),
    "one-label noise": (normal(90, 9, 3) + normal(90, 1, 3), 9 * (np.arange(90) % 3 == 0)),
    "one row of each kind": (np.tile(np.eye(4), (200, 1, 1)), 1),
    "the same, blurred": (np.eye(4) + 0.05 * normal(200, 4, 4), 1),
}


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("name", HOPELESS)
def test_hopeless_data_are_undetermined(name, fit_intercept):
    halfspace, diagnosis = learn(*HOPELESS[name], fit_intercept=fit_intercept)
    assert diagnosis.status == "undetermined"
    assert np.isfinite(np.append(*halfspace)).all()
    json.dumps(dataclasses.asdict(diagnosis), allow_nan=False)


@pytest.mark.parametrize("columns", [["ttme", "gc"], ["invc", "invt", "gc"], ["mode", "ttme"]])
def test_a_travel_mode_is_not_taken_for_the_choice(columns):
    """Each traveller has a row for each of four modes, so "the car" meets every count too."""
    rows = modechoice.load_pandas().data[columns].to_numpy().reshape(210, 4, -1)
    assert learn(rows, 1).diagnosis.status == "undetermined"


@pytest.mark.parametrize(
    ("unbalanced", "status"), [(0, "up_to_flip"), (3, "up_to_flip"), (30, "determined")]
)
def test_the_sign_needs_enough_unbalanced_bags(unbalanced, status):
    rows = normal(300, 4, 2)
    rows[..., 0] = abs(rows[..., 0]) * [1, 1, -1, -1]
    rows[:unbalanced, 2, 0] *= -1
    assert learn(rows, (rows[..., 0] > 0).sum(axis=1)).diagnosis.status == status


@pytest.mark.parametrize(
    ("rows", "sizes", "counts", "message"),
    [
        (np.zeros((4, 2001)), [4], [1], "2,001 features are past the limit of 2,000"),
        (np.zeros((4, 0)), [4], [1], "rows must have shape"),
        (np.zeros((4, 2)), [2, 3], [1, 1], "add up to 4 rows"),
        (np.zeros((4, 2)), [4, 0], [1, 0], "positive whole numbers"),
        (np.zeros((4, 2)), [2, 2], [1], "one number a bag"),
        (np.zeros((4, 2)), [2, 2], [1, 3], "bag 1 has the count 3, outside 0..2"),
        (np.zeros((4, 2)), [2, 2], [np.nan, 1], "bag 0 has the count nan"),
        (np.array([[0], [np.inf]]), [2], [1], r"NaN or infinity, first at index \[1, 0\]"),
        (np.array([[0], [1e200]]), [2], [1], "too large to square"),
    ],
)
def test_bad_input_is_named(rows, sizes, counts, message):
    with pytest.raises(ValueError, match=message):
        learn_likelihood(Bags(rows, np.array(sizes), np.array(counts)), np.random.default_rng(0))


def test_the_estimator_reports_progress_repeats_itself_and_leaves_its_input_alone():
    X, ids, heard = normal(1200, 3), np.arange(1200) // 6, []
    y = np.bincount(ids, X[:, 0] > 0.3)[ids] / 6
    X.flags.writeable = False
    model = LLPClassifier().fit(X, y, ids, progress=lambda done, total: heard.append(done / total))
    assert (heard[0], heard[-1], heard) == (0, 1, sorted(heard))
    again = pickle.loads(pickle.dumps(model)).fit(X, y, ids)
    assert (again.coef_.tolist(), again.diagnosis_) == (model.coef_.tolist(), model.diagnosis_)
    assert np.array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))
    with pytest.warns(UndeterminedWarning, match="not clearly better than chance"):
        model.fit(X[:, 1:], y, ids)


def test_a_loop_compiles_where_no_cache_can_be_kept():
    double = eval("lambda x: 2 * x")  # With no source file, Numba finds no folder for it either.
    assert compiled.compiled(double)(21) == 42


@pytest.mark.parametrize("damage", ["empty", "garbled", "folder"])
def test_a_loop_runs_with_a_damaged_cache(damage, tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    (source := tmp_path / "loops.py").write_text("def double(x):\n    return 2 * x\n")
    double = runpy.run_path(str(source), run_name=__name__)["double"]
    assert compiled.compiled(double)(21) == 42
    files = list(tmp_path.rglob("*.nb[ci]"))
    assert files
    for path in files:
        path.unlink()
        path.mkdir() if damage == "folder" else path.write_bytes(b"x" * (damage == "garbled"))
    assert compiled.compiled(double)(21) == 42
