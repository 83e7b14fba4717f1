"""The sweep runner beside a bare loop, and a pass over batches beside drawing them."""

import pytest

from llpverify import reference
from llpverify.experiments.cells import Cell, CellData
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.experiments.trials import SweepTrial
from llpverify.scoring import exact_error

CELL = Cell("general", True, 10, 10, 8, 2000)
TRIALS = [SweepTrial(CELL, BUILT_IN["algorithm4"], repeat) for repeat in range(25)]
LARGE = CELL._replace(m=200_000)


@pytest.mark.benchmark(group="25 trials of Algorithm 4")
def test_bare_loop(benchmark):
    def loop():
        for trial in TRIALS:
            data = CellData(CELL, trial.repeat, 0)
            learned = reference.learn_general(data.array, CELL.k, data.generator("learner"))
            exact_error(data.problem, learned)

    benchmark(loop)


@pytest.mark.benchmark(group="25 trials of Algorithm 4")
def test_sweep(benchmark, tmp_path_factory):
    benchmark(lambda: Runner(tmp_path_factory.mktemp("sweep")).run(TRIALS))


@pytest.mark.benchmark(group="25 trials of Algorithm 4")
def test_resumed_sweep(benchmark, tmp_path):
    Runner(tmp_path).run(TRIALS)
    benchmark(Runner(tmp_path).run, TRIALS)


@pytest.mark.benchmark(group="200,000 bags in batches")
def test_drawing_twice(benchmark):
    data = CellData(LARGE, 0, 0)
    benchmark.pedantic(lambda: [sum(map(len, data.batches())) for _ in range(2)], rounds=2)


@pytest.mark.benchmark(group="200,000 bags in batches")
def test_streamed_algorithm_4(benchmark):
    benchmark.pedantic(SERIAL.run, [[SweepTrial(LARGE, BUILT_IN["algorithm4"])]], rounds=2)
