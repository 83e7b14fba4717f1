import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import llpverify
from llpverify.estimators.base import UndeterminedWarning
from llpverify.estimators.selection import BagKFold, BagSearchCV

pytestmark = pytest.mark.filterwarnings("error::llpverify.estimators.base.UndeterminedWarning")


@pytest.fixture(params=llpverify.__all__)
def model(request):
    return getattr(llpverify, request.param)(random_state=0)


def test_check_estimator_passes_with_no_exception(model):
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # It fits random labels.
        results = check_estimator(model, on_fail=None)
    assert len(results) > 50
    assert not [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"]


def test_row_labels_are_learned_and_the_input_is_left_alone(model, data):
    for array in data:
        array.flags.writeable = False
    model.fit(data.X, data.y, bags=data.ids)
    assert np.mean(model.predict(data.X) == data.labels) > 0.8
    margins = data.X @ model.coef_[0] + model.intercept_[0]
    np.testing.assert_array_equal(model.decision_function(data.X), margins)


def test_a_data_frame_with_text_ids_gives_the_same_model_and_pickles(model, data):
    expected = model.fit(data.X, data.y, bags=data.ids).decision_function(data.X)
    table = pd.DataFrame(data.X, columns=["a", "b", "c"], index=np.arange(1200)[::-1])
    ids = pd.Series([f"bag {i}" for i in data.ids], index=table.index, dtype="category")
    model.fit(table, pd.Series(data.y, index=table.index, dtype="float32"), bags=ids)
    restored = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(restored.decision_function(table), expected)
    assert list(restored.feature_names_in_) == ["a", "b", "c"]
    with pytest.raises(ValueError, match="feature names"):
        restored.predict(table[["b", "a", "c"]])


def test_sparse_rows_give_the_same_model_up_to_a_limit(model, data):
    expected = model.fit(data.X, data.y, bags=data.ids).decision_function(data.X)
    model.fit(csr_array(data.X), data.y, bags=data.ids)
    np.testing.assert_allclose(model.decision_function(csr_array(data.X)), expected)
    with pytest.raises(ValueError, match="past the limit"):
        model.fit(csr_array((1200, 10**6)), data.y, bags=data.ids)


def test_a_search_tunes_a_pipeline(model, data):
    pipeline = make_pipeline(StandardScaler(), model)
    search = BagSearchCV(pipeline, {"standardscaler__with_std": [False, True]}, cv=2)
    search.fit(data.X + 5, data.y, bags=data.ids)
    assert search.best_score_ > 0.8
    assert search.score(data.X + 5, data.y, bags=data.ids) > 0.8
    assert np.mean(pickle.loads(pickle.dumps(search)).predict(data.X + 5) == data.labels) > 0.8


def test_a_pipeline_takes_bags_by_the_name_of_its_step(model, data):
    pipeline = make_pipeline(StandardScaler(), model)
    pipeline.fit(data.X, data.y, **{f"{pipeline.steps[-1][0]}__bags": data.ids})
    assert np.mean(pipeline.predict(data.X) == data.labels) > 0.8


def test_scikit_learns_own_tools_route_bags(model, data):
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(model, {"random_state": [0]}, cv=GroupKFold(2), error_score="raise")
        search.fit(data.X, data.y, bags=data.ids, groups=data.ids)
        scores = cross_val_score(model, data.X, data.y, cv=BagKFold(2), params={"bags": data.ids})
    assert min(search.best_score_, *scores) > 0.8


def test_balanced_bags_are_said_to_leave_the_sign_open(model, data):
    positive, negative = data.X[data.labels][:500], data.X[~data.labels][:500]
    arguments = np.vstack([positive, negative]), np.full(1000, 0.5), np.tile(np.arange(500), 2)
    if isinstance(model, llpverify.MeanClassifier):
        with pytest.raises(ValueError, match="balanced"):
            model.fit(*arguments)
    else:
        with pytest.warns(UndeterminedWarning):
            model.fit(*arguments)


def test_counts_that_ignore_the_rows_are_said_to_carry_no_signal(model):
    X = np.random.default_rng(0).standard_normal((600, 20))
    with pytest.warns(UndeterminedWarning):
        model.fit(X, np.full(600, 1 / 3), bags=np.arange(600) // 3)


def test_a_failed_fit_leaves_no_model_behind(model, data):
    model.fit(data.X, data.y, bags=data.ids)
    with pytest.raises(ValueError, match="same label"):
        model.fit(data.X, 0 * data.y, bags=data.ids)
    with pytest.raises(NotFittedError):
        model.predict(data.X)


def test_fit_intercept_must_be_a_boolean(model, data):
    with pytest.raises(ValueError, match="fit_intercept must be True or False"):
        model.set_params(fit_intercept="False").fit(data.X, data.y, bags=data.ids)
