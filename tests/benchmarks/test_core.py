"""The sampler, the algorithms and the command, each beside its floor."""

import subprocess
import sys

import numpy as np
import pytest

from llpverify import reference
from llpverify.problems import fixed_count_bags, shaped_problem

SHAPES = [
    (2000, 50, 50),
    (200, 3, 10),
    (100_000, 2, 2),
    pytest.param((20_000, 50, 50), marks=pytest.mark.peer),
]


@pytest.fixture(params=SHAPES, ids="m={0[0]}, q={0[1]}, d={0[2]}".format)
def shape(request):
    return request.param


@pytest.mark.parametrize(
    "what", ["standard_normal @ matrix", "sample_bags", "sample_bags at ℓ = 30"]
)
def test_sampling(benchmark, shape, what):
    (m, q, d), rng = shape, np.random.default_rng(0)
    p = shaped_problem(d, rng, ell=30 if "30" in what else 0, condition=10, shift=1)
    benchmark.group = f"sampling {shape}"
    if what.startswith("standard"):
        rows = benchmark(lambda: rng.standard_normal((m * q, d)) @ p.cov)
    else:
        rows = benchmark(reference.sample_bags, p.mean, p.cov, *p.target, m, q, q // 2, rng)
    assert rows.size == m * q * d


@pytest.mark.parametrize("pooled", [True, False], ids=["pooled", "printed"])
@pytest.mark.parametrize("what", ["rows", "sample_moments", "sample_moments of 10²⁴ bags"])
def test_moments(benchmark, what, pooled):
    rng = np.random.default_rng(0)
    p = shaped_problem(50, rng, ell=0.5, condition=10, shift=1)
    at = (p.mean, p.cov, *p.target, 10**24 if "10" in what else 2000, 50, 35, rng)
    benchmark.group = f"moments (2000, 50, 50), {pooled=}"

    def by_rows(*at, pooled):
        return reference.estimate_moments(reference.sample_bags(*at), rng, pooled=pooled)

    found = benchmark(by_rows if what == "rows" else reference.sample_moments, *at, pooled=pooled)
    assert found.Sigma_D.shape == (50, 50)


@pytest.mark.parametrize("what", ["X.T @ X", "learn_general", "learn_centered"])
def test_learning(benchmark, shape, what):
    (m, q, d), rng = shape, np.random.default_rng(0)
    k = max(1, 7 * q // 10)
    bags = fixed_count_bags(shaped_problem(d, rng, condition=10), m, q, k, rng).rows
    X = bags.reshape(-1, d)
    benchmark.group = f"learning {shape}"
    learn = getattr(reference, what, lambda *_: X.T @ X)
    assert np.isfinite(benchmark(learn, bags, k, rng)[0]).all()


@pytest.mark.parametrize(
    "arguments",
    ["-c pass", "-m llpverify --help", pytest.param("-m llpverify verify", marks=pytest.mark.peer)],
)
def test_command(benchmark, arguments):
    benchmark.group = "command"
    command = ([sys.executable, *arguments.split()],)
    done = benchmark.pedantic(subprocess.run, command, {"capture_output": True}, rounds=3)
    assert done.returncode == 0
