import tracemalloc

import numpy as np
import pytest
from scipy.special import ndtr

from llpverify import reference
from llpverify.experiments import cells
from llpverify.experiments.cells import Cell, CellData
from llpverify.experiments.learners import find_learner
from llpverify.experiments.sweep import SERIAL
from llpverify.problems import Halfspace

CELL = Cell("general", True, 4, 3, 1, 60)


def test_a_data_set_depends_on_its_cell_repeat_and_seed_alone():
    same = CellData(CELL._replace(d=np.int64(4), flip=0, condition=1), 0, 0)
    assert np.array_equal(CellData(CELL, 0, 0).array, same.array)
    others = [CellData(CELL, 1, 0), CellData(CELL, 0, 1), CellData(CELL._replace(m=61), 0, 0)]
    assert len({data.array[0, 0, 0] for data in [same, *others]}) == 4


def test_noisy_bags_have_other_label_sums_than_the_learner_is_told():
    data = CellData(Cell("centred", False, 3, 10, 8, 2000, flip=0.25), 0, 0)
    counts = data.problem.target.labels(data.array).sum(axis=1)
    assert counts.mean() == pytest.approx(8 * 0.75 + 2 * 0.25, abs=5 * np.sqrt(1.875 / 2000))
    assert set(data.bags.counts) == {8}


@pytest.mark.parametrize(("k", "flip", "error"), [(1, 0, 1), (2, 0, 0), (1, 0.1, 0)])
def test_only_balanced_and_noisy_cells_forgive_the_complement(trials, k, flip, error):
    cell = Cell("general", True, 4, 4, k, 10, flip)
    wrong = CellData(cell, 0, 0).problem.target.complement()
    (result,) = SERIAL.run(trials(lambda *_: wrong, repeats=1, cell=cell)).values()
    assert tuple(result.scores.values()) == pytest.approx((error, 1 - error, 1), abs=1e-7)


def test_the_test_accuracy_estimates_one_minus_the_exact_error(trials):
    results = SERIAL.run(trials("algorithm4", repeats=40)).values()
    gap = np.mean([result.scores["accuracy"] + result.scores["error"] - 1 for result in results])
    assert abs(gap) < 5 * np.sqrt(0.25 / (40 * cells.TEST_ROWS))


def test_a_constant_answer_is_scored(trials):
    cell = Cell("shaped", True, 3, 3, 1, 10, ell=1.0)
    (result,) = SERIAL.run(trials(lambda *_: (np.zeros(3), -1), repeats=1, cell=cell)).values()
    assert result.scores["error"] == pytest.approx(ndtr(-1))


@pytest.mark.parametrize(
    ("algorithm", "whole", "offset"),
    [
        ("algorithm2", reference.learn_centered, False),
        ("algorithm3", reference.learn_mean, False),
        ("algorithm4", reference.learn_general, True),
    ],
)
@pytest.mark.parametrize("repeat", range(4))
def test_batches_give_the_halfspace_of_all_bags(monkeypatch, algorithm, whole, offset, repeat):
    monkeypatch.setattr(cells, "BATCH_VALUES", 70 * 3 * 4)
    data, rng = CellData(Cell("general", offset, 4, 3, 1, 500), repeat, 0), np.random.default_rng(0)
    streamed = find_learner(algorithm).load()(data, rng).halfspace
    assert data.is_large
    assert "array" not in vars(data)
    expected = whole(data.array, 1, rng)
    expected = expected if offset else Halfspace(expected)
    assert np.append(*streamed) == pytest.approx(np.append(*expected), abs=1e-9)


def test_memory_does_not_grow_with_the_bags(monkeypatch):
    monkeypatch.setattr(cells, "BATCH_VALUES", 2**14)
    monkeypatch.setattr("llpverify.algorithms.paper.stream.SEARCH_ROWS", 5000)
    peaks = []
    for m in (10_000, 80_000):
        tracemalloc.start()
        find_learner("algorithm4").load()(CellData(CELL._replace(m=m), 0, 0), None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 70_000  # Less than a byte for each further bag.
