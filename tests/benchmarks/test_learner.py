"""The likelihood learner against logistic regression on every row's label, and alter-SVM."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from llpverify import LLPClassifier
from llpverify.algorithms.likelihood import learn_likelihood
from llpverify.problems import Bags, fixed_count_bags, random_problem

LARGE, SMALL = "learner, m = 2000, q = 50, d = 50", "learner, m = 2000, q = 10, d = 10"

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def sample(q, k, d):
    rng = np.random.default_rng(0)
    drawn = fixed_count_bags(random_problem("centred", d, rng, offset=True), 2000, q, k, rng)
    return Bags.from_array(drawn.rows, k), drawn.labels.ravel(), np.arange(2000 * q) // q


@pytest.fixture(scope="module")
def large():
    return sample(50, 35, 50)


def time_learner(benchmark, bags):
    benchmark.pedantic(
        lambda: learn_likelihood(bags, np.random.default_rng(1)), rounds=5, warmup_rounds=1
    )


@pytest.mark.benchmark(group=LARGE)
def test_learner(benchmark, large):
    time_learner(benchmark, large[0])


@pytest.mark.benchmark(group=LARGE)
def test_llp_classifier(benchmark, large):
    bags, _, ids = large
    benchmark.pedantic(LLPClassifier().fit, (bags.rows, np.full(len(ids), 0.7), ids), rounds=5)


@pytest.mark.benchmark(group=LARGE)
def test_supervised(benchmark, large):
    model = LogisticRegression(alpha=1e-7, solver="newton-cholesky", tol=1e-8)
    benchmark.pedantic(model.fit, (large[0].rows, large[1]), rounds=3)


@pytest.mark.benchmark(group=SMALL)
def test_learner_on_small_bags(benchmark):
    time_learner(benchmark, sample(10, 8, 10)[0])


@pytest.mark.peer
@pytest.mark.benchmark(group=SMALL)
def test_alter_svm(benchmark):
    alter = pytest.importorskip("llp_learn.alter", reason="pip install --no-deps llp-learn==1.6.0")
    bags, _, ids = sample(10, 8, 10)
    peer = alter.alterSVM(num_exec=1, C_p=100, random_state=0)
    benchmark.pedantic(peer.fit, (bags.rows, ids, np.full(2000, 0.8)), rounds=1)
