import numpy as np
import pandas as pd
import pytest

from llpverify import MeanClassifier
from llpverify.estimators.grouping import group_rows

ROWS = np.arange(4.0)[:, None]


@pytest.mark.parametrize(
    "ids",
    [
        [9, -1, 9, -1],
        ["007", "7", "007", "7"],
        [7, "7", 7, "7"],
        [("a", 1), ("a", 2), ("a", 1), ("a", 2)],
        (0.5, 1.5, 0.5, 1.5),
        np.array([[3], [2], [3], [2]]),
        pd.DataFrame({"id": list("baba")}),
        pd.Categorical(list("baba"), categories=list("abc")),
        pd.to_datetime(["2020-01-02", "2020-01-01"] * 2),
        pd.MultiIndex.from_arrays([list("aaaa"), [1, 2, 1, 2]]),
    ],
)
def test_any_ids_group_the_rows_in_order_of_appearance(ids):
    bags, names, _ = group_rows(ROWS, [0.5, 1, 0.5, 1], ids)
    assert bags.rows.ravel().tolist() == [0, 2, 1, 3]
    assert (bags.sizes.tolist(), bags.counts.tolist(), len(names)) == ([2, 2], [1, 2], 2)


def test_float32_thirds_give_whole_counts_and_rounded_ones_stay_fractional():
    y = np.float32([1 / 3] * 3 + [0.33] * 3)
    counts = group_rows(np.zeros((6, 1)), y, [0, 0, 0, 1, 1, 1])[0].counts
    assert counts[0] == 1
    assert counts[1] == pytest.approx(0.99)


@pytest.mark.parametrize(
    ("y", "ids", "message"),
    [
        ([0.5, 0.5, 50, 50], list("aabb"), "bag 'b' has the proportion 50.*percentage"),
        ([-0.5, -0.5, 1, 1], list("aabb"), "bag 'a' has the proportion -0.5"),
        ([0.5, 0.5, 0, 1], list("aabb"), "bag 'b' has rows that disagree"),
        ([0.5, np.nan, 1, 1], list("aabb"), "bag 'a' has a row with no proportion"),
        (pd.Series([0.5, None, 1, 1], dtype="Float64"), list("aabb"), "no proportion"),
        (["50%"] * 4, list("aabb"), "one proportion a row"),
        ([0.5, 1], list("aabb"), "got 2 for 4 rows"),
        ([0.5] * 4, ["a", "a", None, "b"], "row 2 has no bag id"),
        ([0.5] * 4, list("ab"), "got 2 ids for 4 rows"),
        ([0.5] * 4, "region", "one id a row"),
    ],
)
def test_bad_input_names_its_cause(y, ids, message):
    with pytest.raises(ValueError, match=message):
        group_rows(ROWS, y, ids)


def test_proportions_without_bags_are_refused(data):
    with pytest.raises(ValueError, match="pass each row's bag id as bags="):
        MeanClassifier().fit(data.X, data.y)
