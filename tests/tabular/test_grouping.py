"""Keys, head counts and sizes."""

import numpy as np
import pytest


def test_a_key_may_have_several_columns(rows, fit, assert_clean):
    rows = rows.assign(county=rows.town.str[:3], town=rows.town.str[3:])
    totals = rows[["yes", "town", "county"]].drop_duplicates()
    assert_clean(fit(rows.drop(columns="yes"), bag=["county", "town"], totals=totals))
    with pytest.raises(ValueError, match="bag 'T00 / 0' has rows but no total"):
        fit(rows, bag=["county", "town"], totals=totals[1:])


def test_the_parts_of_a_key_never_run_together(rows, fit):
    rows = rows[:4].assign(a=["x / y", "x / y", "x", "x"], b=["z", "z", "y / z", "y / z"], yes=1)
    assert fit(rows, bag=["a", "b"]).training["bags"] == 2


@pytest.mark.parametrize("start", [0, 10**10, 10**15])
def test_a_float_id_matches_its_integer(start, rows, save, fit):
    rows["town"] = rows.town.str[1:].astype(int) + start
    totals = save(rows[["town", "yes"]].drop_duplicates())
    assert fit(rows.astype({"town": float}), totals=totals).training["bags"] == 120


def test_head_counts_weigh_rows_and_are_no_feature(rows, given, sizes):
    rows["people"] = np.where(rows.town == "T000", 0, 2.5)
    rows.loc[rows.town == "T000", "yes"] = None
    got, kept = given(rows, weight="people"), rows.people > 0
    assert (got["X"].shape[1], set(got["sample_weight"])) == (5, {2.5})
    np.testing.assert_allclose(got["y"], (rows.yes / sizes / 2.5)[kept])


@pytest.mark.parametrize("cell", [-1, None, "5%"])
def test_a_bad_head_count_is_named(cell, rows, fit):
    with pytest.raises(ValueError, match=r"row 1: column 'people' .* must be 0 or more"):
        fit(rows.assign(people=cell), weight="people")


def test_the_totals_are_no_head_counts(rows, fit):
    with pytest.raises(ValueError, match="not head counts"):
        fit(rows, weight="yes")


def test_a_size_may_stand_in_either_table(rows, given, fit):
    totals = rows[["town", "yes"]].drop_duplicates()
    for got in (
        given(rows.assign(all=50), size="all"),
        given(rows.assign(all=50), totals=totals, size="all"),
        given(rows, totals=totals.assign(all=50), size="all"),
    ):
        assert (got["X"].shape[1], set(got["bag_size"])) == (5, {50})
        np.testing.assert_allclose(got["y"], rows.yes / 50)
    with pytest.raises(ValueError, match="more rows than its size"):
        fit(rows.assign(all=4), size="all")
