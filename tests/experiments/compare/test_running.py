import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsRegressor

from llpverify import LLPClassifier
from llpverify.experiments.compare import compare
from llpverify.problems.labelled import LabelledRows
from llpverify.reference import learn_general

FIELD = {"naive", "mean-map", "invcal", "alter-svm", "proportion-matching", "easyllp"}
FIELD |= {"square-matching"}


@pytest.fixture(autouse=True)
def no_close_timing(monkeypatch):
    monkeypatch.setattr("llpverify.experiments.compare.running.TIMING_SECONDS", 1e-6)


class Neighbours(BaseEstimator):
    def fit(self, X, y, bags):
        self.model_ = KNeighborsRegressor(25).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X) > 0.5


def test_a_learner_that_is_not_linear_can_beat_the_linear_ceiling():
    rows = np.random.default_rng(0).standard_normal((800, 2))
    tables = {"xor": LabelledRows(rows, rows.prod(axis=1) > 0)}
    found = compare([Neighbours(), "supervised"], data="xor", bags="skewed:4", tables=tables)
    own, linear = found.scores.groupby("learner", sort=False).accuracy.mean()
    assert own > 0.8 > 0.65 > linear
    assert found.scores.log_loss.notna().all()


def test_the_registrys_llp_scores_as_the_estimator_does():
    found = compare(["llp", LLPClassifier()], data="noisy:3", bags="random:2", repeats=1)
    by_name, by_estimator = found.scores[["accuracy", "auc", "log_loss"]].to_numpy()
    assert by_name == pytest.approx(by_estimator)


def test_all_is_every_learner_that_applies():
    found = compare(data=["standard:3"], bags=["fixed:1/4", "random:4"], rows=160, repeats=1)
    assert not found.scores.failure.any()
    ran = found.scores.groupby("bags").learner.agg(set)
    assert ran["random:4"] == FIELD | {"random", "llp", "supervised", "supervised-nonlinear"}
    papers = {f"algorithm{n}{form}" for n in (2, 3, 4) for form in ("", "-printed")}
    assert ran["fixed:1/4"] == ran["random:4"] | papers


def test_a_named_learner_is_skipped_with_a_reason_or_refused_if_it_applies_nowhere():
    options = {"data": "gaussian:3", "rows": 400, "repeats": 1}
    found = compare([learn_general], bags=["fixed:1/4", "random:4"], **options)
    assert found.scores.bags.tolist() == ["fixed:1/4"]
    assert found.settings["skipped"][0].startswith("gaussian:3, random:4: learn_general needs")
    with pytest.raises(ValueError, match="same size and count"):
        compare([learn_general], bags="random:4", **options)
