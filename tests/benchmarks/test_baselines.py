"""The SDP against its literal form, and the other baselines and estimators against their floors."""

from pathlib import Path

import numpy as np
import pytest

from llpverify import MeanClassifier, SpectralClassifier, reference
from llpverify.algorithms.baselines.random_search import learn_random
from llpverify.algorithms.baselines.sdp import learn_sdp
from llpverify.problems import Bags, fixed_count_bags, iid_bags, random_problem
from llpverify.workers.loading import load_module

literal = load_module(str(Path(__file__).parents[1] / "algorithms/baselines/literal.py"))


def rows(m, q, k, d, family="centred"):
    rng = np.random.default_rng(0)
    return fixed_count_bags(random_problem(family, d, rng), m, q, k, rng).rows


def time_sdp(benchmark, array, rounds):
    arguments = Bags.from_array(array, 1), np.random.default_rng(1)
    benchmark.pedantic(learn_sdp, arguments, {"fit_intercept": False}, rounds=rounds)


@pytest.mark.benchmark(group="SDP, 200 triples, d = 10")
def test_reduced_sdp(benchmark):
    time_sdp(benchmark, rows(200, 3, 1, 10), 10)


@pytest.mark.peer
@pytest.mark.benchmark(group="SDP, 200 triples, d = 10")
def test_literal_sdp(benchmark):
    benchmark.pedantic(literal.solve_as_published, [rows(200, 3, 1, 10)], rounds=1)


@pytest.mark.benchmark(group="SDP, larger")
@pytest.mark.parametrize("q", [2, 3])
@pytest.mark.parametrize(("d", "m"), [(50, 200), (10, 2000)])
def test_larger_sdp(benchmark, d, m, q):
    time_sdp(benchmark, rows(m, q, 1, d), 3)


@pytest.fixture(scope="module")
def large():
    return rows(2000, 50, 35, 50, "standard")


@pytest.mark.benchmark(group="100 random halfspaces")
def test_random_search(benchmark, large):
    benchmark(
        learn_random, Bags.from_array(large, 35), np.random.default_rng(1), fit_intercept=True
    )


@pytest.mark.benchmark(group="100 random halfspaces")
def test_their_projections_alone(benchmark, large):
    benchmark(np.matmul, large.reshape(-1, 50), np.ones((50, 100)))


@pytest.mark.benchmark(group="the paper's estimators")
@pytest.mark.parametrize("estimator", [SpectralClassifier, MeanClassifier])
def test_estimator(benchmark, large, estimator):
    benchmark(estimator().fit, large.reshape(-1, 50), np.full(10**5, 0.7), np.arange(10**5) // 50)


@pytest.mark.benchmark(group="the paper's estimators")
def test_spectral_on_mixed_counts(benchmark):
    rng = np.random.default_rng(0)
    sample = iid_bags(random_problem("standard", 50, rng), 2000, 50, rng)
    y = np.repeat(sample.counts / 50, 50)
    benchmark(SpectralClassifier().fit, sample.rows.reshape(-1, 50), y, np.arange(10**5) // 50)


@pytest.mark.benchmark(group="the paper's estimators")
def test_algorithm_4_alone(benchmark, large):
    benchmark(reference.learn_general, large, 35, np.random.default_rng(1))
