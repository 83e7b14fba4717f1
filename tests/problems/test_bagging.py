import numpy as np
import pytest
from scipy import stats

from llpverify.problems.bagging import BagRule
from llpverify.problems.labelled import LabelledRows


def bagged(rule, n=8000, rate=0.5):
    rng = np.random.default_rng(0)
    rows = np.column_stack([np.arange(n), np.arange(n) % 7]).astype(float)
    data = LabelledRows(rows, np.arange(n) < rate * n, names=("index", "weekday"))
    used, ids = BagRule.parse(rule).apply(data, rng)
    return used, ids, used.bags(ids)


@pytest.mark.parametrize("text", ["random:8", "skewed:2", "fixed:1/3", "clusters:5", "column:a:b"])
def test_a_rule_prints_as_it_was_given(text):
    assert str(BagRule.parse(text)) == text


@pytest.mark.parametrize("text", ["random", "random:0", "random:-2", "fixed:3/3", "column:", "x:3"])
def test_a_bad_rule_is_named(text):
    with pytest.raises(ValueError, match=text):
        BagRule.parse(text)


@pytest.mark.parametrize(
    ("rule", "law"), [("random:4", stats.binom(4, 0.5)), ("skewed:4", stats.randint(0, 5))]
)
def test_the_counts_have_the_rules_law(rule, law):
    _, _, bags = bagged(rule)
    seen = np.bincount(bags.counts.astype(int))
    assert stats.chisquare(seen, len(bags) * law.pmf(range(5))).pvalue > 1e-4


@pytest.mark.parametrize("rule", ["random:7", "skewed:7", "clusters:9", "column:weekday"])
def test_every_row_is_used_once_and_keeps_its_label(rule):
    used, ids, bags = bagged(rule, n=1000, rate=0.2)
    assert sorted(bags.rows[:, 0]) == list(range(1000))
    assert np.array_equal(bags.sums(bags.rows[:, 0] < 200), bags.counts)
    assert used.bags(ids).counts.sum() == pytest.approx(200)


def test_fixed_bags_use_the_scarcer_label_up():
    _, _, bags = bagged("fixed:2/5", n=1000, rate=0.2)
    assert (len(bags), set(bags.sizes), set(bags.counts)) == (100, {5}, {2})


@pytest.mark.parametrize("rule", ["skewed:4", "fixed:1/4"])
def test_a_rows_place_in_the_table_says_nothing_of_its_bag(rule):
    used, ids, _ = bagged(rule)
    assert stats.pearsonr(used.rows[used.labels, 0], ids[used.labels]).pvalue > 1e-4


@pytest.mark.parametrize(
    ("rule", "cause"), [("random:11", "10 rows"), ("column:x", "weekday"), ("fixed:6/8", "too few")]
)
def test_a_rule_that_the_data_cannot_meet_says_why(rule, cause):
    with pytest.raises(ValueError, match=cause):
        bagged(rule, n=10)
