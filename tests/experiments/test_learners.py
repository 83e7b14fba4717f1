import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from llpverify import SpectralClassifier, reference
from llpverify.algorithms.paper import learn_spectral
from llpverify.experiments.cells import MISTAKES, Cell
from llpverify.experiments.learners import BUILT_IN, find_learner
from llpverify.experiments.limits import Workload
from llpverify.experiments.sweep import SERIAL
from llpverify.problems import Bags


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.ones(3), "shape (3,), not (4,)"),
        (None, "shape ()"),
        (np.full(4, np.nan), "normal contains NaN"),
        ((np.ones(4), np.inf), "offset contains NaN or infinity"),
    ],
)
def test_a_bad_answer_is_a_failed_trial(trials, answer, message):
    (result,) = SERIAL.run(trials(lambda *_: answer, repeats=1)).values()
    assert message in result.failure


def test_functions_and_estimators_get_the_same_bags_as_built_in_learners(trials):
    given = ["algorithm4", reference.learn_general, "llpverify.reference:learn_general"]
    given += [SpectralClassifier(), "llpverify:SpectralClassifier"]
    cell = Cell("general", True, 4, 3, 1, 400)
    errors = [
        result.scores["error"]
        for result in SERIAL.run(trials(*given, repeats=1, cell=cell)).values()
    ]
    assert errors[:3] == [errors[0]] * 3
    assert errors[3] == errors[4] < 0.2


def test_a_learner_that_spoils_its_bags_spoils_no_other_column(trials, scores):
    def vandal(bags, k, rng):
        bags[:] = 0
        return np.ones(4)

    together = scores(SERIAL.run(trials(vandal, "algorithm4-printed")))
    assert together[6:] == scores(SERIAL.run(trials("algorithm4-printed")))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("algorithm5", "unknown learner"),
        ("missing.py:learn", "no such file"),
        ("llpverify.reference:nothing", "defines nothing called nothing"),
        ("math:pi", "neither a function"),
        ("llp=naive", "llp is a built-in name"),
        (LogisticRegression(), "cannot learn from bags"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "cannot learn from bags"),
    ],
)
def test_a_wrong_learner_is_named(given, message):
    with pytest.raises(ValueError, match=message):
        find_learner(given)


def errors_of(trials, *learners):
    wanted = trials(*learners, repeats=1, cell=Cell("general", True, 4, 3, 1, 400))
    return [result.failure or result.scores["error"] for result in SERIAL.run(wanted).values()]


class Contrary(SpectralClassifier):
    """Its ``coef_`` is not the classifier that it predicts with."""

    def predict(self, X):
        return 1 - super().predict(X)


def test_a_classifier_that_is_not_linear_gets_its_error_from_fresh_rows(trials):
    pipeline = make_pipeline(StandardScaler(), SpectralClassifier())
    exact, piped, contrary = errors_of(trials, SpectralClassifier(), pipeline, Contrary())
    assert piped != exact
    assert piped == pytest.approx(exact, rel=5 / np.sqrt(MISTAKES))
    assert 1 - contrary == pytest.approx(exact, rel=5 / np.sqrt(MISTAKES))


class Guesser(BaseEstimator):
    def __init__(self, columns=1, random_state=None):
        self.columns, self.random_state = columns, random_state

    def fit(self, X, y, bags):
        self.normal_ = np.random.default_rng(self.random_state).normal(size=(4, self.columns))
        return self

    def predict(self, X):
        return np.sign(X @ self.normal_)


def test_a_step_of_a_pipeline_is_seeded(trials):
    pipeline = make_pipeline(StandardScaler(), Guesser())
    (error,) = errors_of(trials, pipeline)
    assert 0 < error < 1
    assert errors_of(trials, pipeline) == [error]


def test_predictions_of_the_wrong_shape_fail_the_trial(trials):
    assert "predict gave shape (1000, 2)" in errors_of(trials, Guesser(columns=2))[0]


def test_a_function_on_bags_is_a_learner(trials):
    own, built_in = errors_of(trials, learn_spectral, "algorithm4")
    assert own == pytest.approx(built_in, abs=1e-9)


def test_only_learners_of_log_odds_give_probabilities():
    data, rng = Cell("general", True, 4, 3, 1, 60).draw(0, 0), np.random.default_rng(0)
    supervised, spectral = (BUILT_IN[n].load()(data, rng) for n in ("supervised", "algorithm4"))
    assert np.array_equal(supervised.probabilities(data.bags.rows) > 0.5, data.labels)
    assert spectral.probabilities(data.bags.rows) is None


def test_a_function_on_an_array_needs_bags_of_one_type():
    def refusal(given, counts):
        return find_learner(given).refusal(Workload.of(Bags.from_array(np.ones((2, 3, 4)), counts)))

    assert "same size and count" in refusal(reference.learn_general, [1, 2])
    assert refusal(reference.learn_general, [1, 1]) == refusal(learn_spectral, [1, 2]) == ""
