import numpy as np
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    cross_val_predict,
    cross_val_score,
)

from llpverify import LLPClassifier, MeanClassifier, SpectralClassifier
from llpverify.estimators.selection import BagKFold, BagSearchCV


def test_folds_keep_bags_whole_and_test_each_row_once(data):
    splits = list(BagKFold(3).split(data.X, bags=data.ids))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(1200))
    assert sorted(len(test) // 3 for _, test in splits) == [133, 133, 134]
    for train, test in splits:
        assert not set(data.ids[train]) & set(data.ids[test])


@pytest.mark.parametrize(("bags", "message"), [(None, "needs the bag ids"), ([1, 1, 2], "too few")])
def test_folds_need_enough_bags(bags, message):
    with pytest.raises(ValueError, match=message):
        list(BagKFold(3).split(np.zeros((3, 1)), bags=bags))


def test_the_score_is_one_less_the_error_of_the_proportions(data):
    model = MeanClassifier().fit(data.X, data.y, bags=data.ids)
    X = np.outer([1, 1, 1, -1, 1, -1], model.coef_[0])
    score = model.score(X, [0.25] * 4 + [0.5] * 2, bags=list("aaaabb"))
    assert score == pytest.approx(1 - (4 * 0.5 + 2 * 0) / 6)


def test_a_splitter_that_cuts_bags_is_caught(data):
    options = {"cv": KFold(3), "params": {"bags": data.ids}, "error_score": "raise"}
    routing = config_context(enable_metadata_routing=True)
    with routing, pytest.raises(ValueError, match="split between the training and the test rows"):
        cross_val_score(MeanClassifier(), data.X, data.y, **options)


def test_fresh_bags_may_reuse_the_training_ids(data):
    model = MeanClassifier().fit(data.X, data.y, bags=data.ids)
    assert model.score(data.X, data.y, bags=399 - data.ids) == pytest.approx(
        model.score(data.X, data.y, bags=data.ids)
    )


@pytest.mark.filterwarnings("ignore::llpverify.estimators.base.UndeterminedWarning")
@pytest.mark.parametrize("n_jobs", [None, 2])
def test_a_search_finds_that_shifted_rows_need_an_intercept(data, n_jobs):
    grid = {"fit_intercept": [False, True]}
    search = clone(BagSearchCV(SpectralClassifier(), grid, cv=3, n_jobs=n_jobs))
    search.fit(data.X + 5, data.y, bags=data.ids)
    assert (search.best_params_, search.cv) == ({"fit_intercept": True}, 3)


def test_a_search_that_gives_score_no_bags_is_refused(data):
    """Pooling the bags of one proportion would let more mistakes cancel, and inflate the score."""
    search = GridSearchCV(MeanClassifier(), {}, cv=GroupKFold(3), error_score="raise")
    with pytest.raises(ValueError, match="enable_metadata_routing"):
        search.fit(data.X, data.y, bags=data.ids, groups=data.ids)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
def test_proportions_that_were_recoded_as_classes_are_refused(data, method):
    kept = (data.y > 0) & (data.y < 1)
    X, y, ids = data.X[kept], data.y[kept], data.ids[kept]
    options = {"groups": ids, "cv": GroupKFold(2), "params": {"bags": ids}, "method": method}
    with pytest.raises(ValueError, match="cross_val_predict"):
        cross_val_predict(LLPClassifier(), X, y, **options)


def test_the_score_counts_heads_and_accepts_any_proportion_in_a_range(data):
    model = MeanClassifier().fit(data.X, data.y, bags=data.ids)
    X, ids, heads = np.outer([1, -1], model.coef_[0]), [0, 0], [30, 10]
    assert model.score(X, [0.5, 0.5], ids, heads) == pytest.approx(0.75)
    assert model.score(X, [0.5, 0.5], ids, heads, y_upper=[0.8, 0.8]) == 1


def test_one_proportion_cannot_be_scored_without_bags(data):
    model = MeanClassifier().fit(data.X, data.y, bags=data.ids)
    with pytest.raises(ValueError, match="pass each row's bag id"):
        model.score(data.X, np.full(1200, 1 / 3))


@pytest.mark.filterwarnings("ignore::llpverify.estimators.base.UndeterminedWarning")
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix, np.ndarray.tolist])
def test_a_search_gives_the_same_scores_however_the_rows_are_held(data, kind):
    search = BagSearchCV(SpectralClassifier(), {"fit_intercept": [False, True]}, cv=3)
    dense, other = (
        clone(search).fit(X, data.y, bags=data.ids).cv_results_["mean_test_score"]
        for X in (data.X, kind(data.X))
    )
    np.testing.assert_allclose(other, dense)
