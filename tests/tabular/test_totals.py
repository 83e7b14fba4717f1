"""Every way to give the bags' totals, and every way to get them wrong."""

import pandas as pd
import pytest


@pytest.fixture
def totals(rows):
    return rows[["town", "yes"]].drop_duplicates().reset_index(drop=True)


@pytest.mark.parametrize(
    ("option", "spell"),
    [
        ("proportion", "{!r}".format),
        ("proportion", "{:.2f}".format),
        ("proportion", "{:.0%}".format),
        ("percent", "{:.1%}".format),
        ("percent", lambda share: f"{100 * share:.0f}"),
    ],
)
def test_shares_give_the_model_of_the_counts(option, spell, rows, sizes, save, fit, assert_clean):
    rows["yes"] = (rows.yes / sizes).map(spell)
    assert_clean(fit(save(rows), **{option: "yes"}))


def test_shares_that_rounding_cannot_explain_stay_fractional(rows, sizes, fit):
    rows["yes"] = 0.9 * rows.yes / sizes + 0.0123
    assert fit(rows, proportion="yes").training["positives"] == pytest.approx(rows.yes.sum())


def test_a_total_may_stand_on_one_row_of_its_bag(rows, save, fit, assert_clean):
    rows["yes"] = rows.yes.mask(rows.town.duplicated())
    assert_clean(fit(save(rows)))


def test_a_second_table_gives_the_same_model(rows, totals, save, fit, assert_clean):
    second = save("Results\n" + totals[::-1].to_csv(index=False, sep=";"))
    assert_clean(fit(save(rows.drop(columns="yes")), totals=second))
    assert_clean(fit(rows.assign(yes=rows.age), totals=second))


def test_a_bag_with_no_rows_and_no_positives_is_named(rows, totals, fit, assert_clean):
    totals.loc[len(totals)] = ["Ghost", 0]
    model = fit(rows, totals=totals)
    assert_clean(model)
    assert "'Ghost' has no rows" in model.notes[0]


def test_the_line_that_a_join_gives_an_empty_bag_is_refused(rows, save, fit):
    with pytest.raises(ValueError, match="bag 'Ghost' has no rows"):
        fit(save(rows.to_csv(index=False) + "Ghost,,,,,0\n"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t[1:], "bag 'T000' has rows in .* but no total"),
        (lambda t: t.replace("T007", "t007"), "bag 'T007' .* has 't007', but ids must match"),
        (
            lambda t: pd.concat([t, t[:1].assign(town="X", yes=2)]),
            "bag 'X' has positives .* no rows",
        ),
        (lambda t: pd.concat([t, t[3:4]]), "bag 'T003' has 2 totals"),
        (lambda t: t.assign(yes=t.yes.mask(t.index == 4)), "bag 'T004' has no value"),
    ],
)
def test_tables_that_do_not_match_name_the_bag(change, message, rows, totals, fit):
    with pytest.raises(ValueError, match=message):
        fit(rows, totals=change(totals))


@pytest.mark.parametrize("separate", [False, True])
def test_007_and_7_are_two_bags(separate, rows, totals, save, fit):
    ids = {town: "0" * (j % 3) + str(j // 3 + 1) for j, town in enumerate(totals.town)}
    second = save(totals.replace(ids)) if separate else None
    assert fit(save(rows.replace(ids)), totals=second).training["bags"] == len(totals)


def test_ids_that_differ_in_case_need_different_totals(rows, save, fit):
    rows.loc[0, "town"] = "t000"
    with pytest.raises(ValueError, match="'T000', 't000' differ only in letter case"):
        fit(save(rows))
    rows.loc[rows.town.str.upper() == "T000", ["town", "yes"]] = ["t001", 0]
    rows.loc[rows.town == "T001", "yes"] = 1
    assert fit(save(rows)).training["bags"] == 120


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("count", 9, r"bag 'T005' has a count of 9 in column 'yes' .* but only \d rows"),
        ("count", -1, "bag 'T005' has a count of -1"),
        ("count", 0.5, "fractions between 0 and 1, not counts"),
        ("count", "50%", "percentages, not counts"),
        ("count", "", "bag 'T005' has no value in column 'yes'"),
        ("count", 0, "all rows have one label"),
        ("proportion", 35, "bag 'T005' has the proportion 35 .* Use --percent"),
        ("proportion", "120%", "bag 'T005' has the proportion 120%"),
        ("percent", 120, "bag 'T005' has the proportion 120%"),
        ("percent", 0.5, "Use --proportion"),
    ],
)
def test_an_impossible_total_is_named(option, value, message, rows, save, fit):
    rows["yes"] = [value if town == "T005" else 0 for town in rows.town]
    with pytest.raises(ValueError, match=message):
        fit(save(rows), **{option: "yes"})


def test_rows_that_disagree_name_their_bag(rows, fit):
    rows.loc[0, "yes"] += 1
    with pytest.raises(ValueError, match="the rows of bag 'T000' disagree"):
        fit(rows)


def test_the_totals_are_named_once(rows, fit):
    with pytest.raises(ValueError, match="exactly one of"):
        fit(rows, count="yes", proportion="yes")
    with pytest.raises(ValueError, match="both the bags' ids and their totals"):
        fit(rows, count="town")
