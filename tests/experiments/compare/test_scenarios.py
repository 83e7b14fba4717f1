import pickle

import numpy as np
import pytest

from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.problems.labelled import LabelledRows


def scenarios(data, bags=(), rows=None, **tables):
    return make_scenarios(data, bags, rows, tables)


def numbered(n=200, positives=60):
    return LabelledRows(np.arange(n, dtype=float)[:, None], np.arange(n) < positives)


@pytest.mark.parametrize("rule", ["random:7", "skewed:7", "fixed:1/3", "clusters:5"])
def test_test_rows_are_held_out_and_the_labels_belong_to_the_training_rows(rule):
    (scenario,) = scenarios(["mine"], [rule], mine=numbered())
    split = scenario.draw(0, 0)
    assert not set(split.bags.rows[:, 0]) & set(split.test.rows[:, 0])
    assert (len(split.test), split.test.labels.sum()) == (50, 15)
    assert np.array_equal(split.labels, split.bags.rows[:, 0] < 60)
    assert np.array_equal(split.bags.sums(split.labels), split.bags.counts)


@pytest.mark.parametrize("data", ["mine", "gaussian"])
def test_a_rows_place_in_its_bag_does_not_give_its_label_away(data):
    (scenario,) = scenarios([data], ["fixed:1/2"], 2000, mine=numbered(4000, 2000))
    firsts = scenario.draw(0, 0).labels[::2]
    assert abs(firsts.mean() - 0.5) < 4 * 0.5 / np.sqrt(len(firsts))


@pytest.mark.parametrize("data", ["wine", "noisy"])
def test_rules_share_their_test_rows_and_repeats_and_seeds_do_not(data):
    one, other = scenarios([data], ["random:4", "fixed:1/3"])
    rows = one.draw(0, 0).test.rows
    assert np.array_equal(rows, other.draw(0, 0).test.rows)
    assert np.array_equal(rows, pickle.loads(pickle.dumps(one)).draw(0, 0).test.rows)
    assert not any(np.array_equal(rows, one.draw(*n).test.rows) for n in [(1, 0), (0, 1)])


def test_the_key_follows_a_tables_content():
    keys = {scenarios(["t"], ["random:4"], t=numbered(positives=k))[0].key for k in (60, 60, 61)}
    assert len(keys) == 2


def test_the_papers_grid():
    grid = scenarios(["paper"])
    assert len(grid) == 2 * (3 + 6 + 6)
    split = grid[-1].draw(0, 0)
    assert (split.bags.rows.shape, set(split.bags.counts)) == ((5000, 50), {35})
    assert not split.fit_intercept


def test_each_data_set_has_usual_rules_that_suit_it():
    found = [(s.data, str(s.rule)) for s in scenarios(["Exam/School", "iris", "iris"])]
    assert found == [
        ("exam/school", "column:school"),
        *(("iris", rule) for rule in ("random:4", "random:16", "skewed:16", "clusters:20")),
    ]


def test_rows_caps_real_data_and_sizes_synthetic_data():
    sizes = [len(s.draw(0, 0).labels) for s in scenarios(["digits", "skewed:3"], ["random:4"], 80)]
    assert sizes == [80, 80]


@pytest.mark.parametrize(
    ("data", "cause"),
    [("nosy", "unknown data"), ("noisy:0", "unknown data"), ("noisy:99999", "past"), ("t", "each")],
)
def test_bad_data_is_named(data, cause):
    with pytest.raises(ValueError, match=cause):
        scenarios([data], t=numbered(positives=3))[0].draw(0, 0)
