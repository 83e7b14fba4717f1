"""Every way to give the bags' totals, and every way to get them wrong."""

import numpy as np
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
    with pytest.raises(ValueError, match=r"no whole number.*--size.*--published exact"):
        fit(rows, proportion="yes")
    model = fit(rows, proportion="yes", published="exact")
    assert model.training["positives"] == pytest.approx(rows.yes.sum())
    assert fit(rows, proportion="yes", size=500).training["people"] == len(rows)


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
        (lambda t: t[1:], "bag 'T000' has rows but no total"),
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
        ("percent", 120, "bag 'T005' has the proportion 120 "),
        ("percent", 0.5, "Use --proportion"),
    ],
)
def test_an_impossible_total_is_named(option, value, message, rows, save, fit):
    rows["yes"] = [value if town == "T005" else 0 for town in rows.town]
    with pytest.raises(ValueError, match=message):
        fit(save(rows), **{option: "yes"})


def test_rows_that_disagree_name_their_bag(rows, fit):
    rows.loc[0, "yes"] += 1
    with pytest.raises(ValueError, match="bag 'T000' has rows that disagree"):
        fit(rows)


def test_the_totals_are_named_once(rows, fit):
    with pytest.raises(ValueError, match="exactly one of"):
        fit(rows, count="yes", proportion="yes")
    with pytest.raises(ValueError, match="both the bags' ids and their totals"):
        fit(rows, count="town")


def campaigns(totals, size=200):
    rows = pd.DataFrame({"town": np.repeat([f"T{j:02}" for j in range(len(totals))], size)})
    return rows.assign(x=np.sin(rows.index), yes=np.repeat(totals, size))


@pytest.mark.parametrize(
    ("cell", "low", "high"),
    [
        ("<5", 0, 4), ("< 5", 0, 4), ("Under 5", 0, 4), ("≤5", 0, 5), ("<=5", 0, 5),
        ("5-9", 5, 9), ("5 – 9", 5, 9), ("5 to 9", 5, 9), ("150-299", 150, 200),
        (">100", 101, 200), ("100+", 100, 200), (">=100", 100, 200), ("Positive", 1, 200),
        ("****", 0, 200), ("(D)", 0, 200), ("x", 0, 200), ("..", 0, 200), ("Suppressed", 0, 200),
    ],
)  # fmt: skip
def test_an_inexact_count_becomes_a_range(cell, low, high, given):
    got = given(campaigns([cell, "2", "1e1"]))
    assert 200 * got["y"][::200] == pytest.approx([low, 2, 10])
    assert 200 * got["y_upper"][::200] == pytest.approx([high, 2, 10])


def test_inexact_shares_become_ranges(given, fit):
    got = given(campaigns(["<5%", "10-19,5%", "30%", "*"]), proportion="yes")
    assert got["y"][::200] == pytest.approx([0, 0.1, 0.3, 0])
    assert got["y_upper"][::200] == pytest.approx([0.05, 0.195, 0.3, 1])
    assert "1 masked total, taken as unknown: 'T01'" in fit(campaigns(["2", "*", "9"])).notes


def test_an_error_lists_every_bag_at_fault(fit):
    with pytest.raises(ValueError, match="T00") as error:
        fit(campaigns([*[300] * 9, 5, -1, None, 7, None]))
    assert [j for j in range(14) if f"T{j:02}" not in str(error.value)] == [9, 12]
    with pytest.raises(ValueError, match=r"'twelve', which is no total .* 'T01', 'T03'$"):
        fit(campaigns(["1", "twelve", "<5", "#DIV/0!"]))


@pytest.mark.parametrize("cells", [[-1, -3], [-1, -1], [-99, -98], [-1.0, -2.0]])
def test_negative_totals_are_noise_or_codes_only_if_the_user_says_so(cells, given):
    rows = campaigns([*cells, 0, 4, 9, 20])
    with pytest.raises(ValueError, match=rf"--published noisy.*--code '{cells[0]:g}' unknown"):
        given(rows)
    got = given(rows, published="noisy")
    assert (got["noisy"], got["y"].min()) == (True, min(cells) / 200)
    got = given(rows, code=dict.fromkeys(cells, "unknown"))
    assert (got["noisy"], list(got["y"][:400:200])) == (False, [0, 0])
    assert 200 * got["y_upper"][::200] == pytest.approx([200, 200, 0, 4, 9, 20])


@pytest.mark.parametrize(
    ("cell", "meaning", "low", "high"),
    [
        ("*", "<5", 0, 4), ("(D)", "unknown", 0, 200), ("NA", "unknown", 0, 200),
        ("", "0", 0, 0), ("-", "0", 0, 0), ("—", "0", 0, 0), ("LNE", "1-4", 1, 4),
        ("9999", "unknown", 0, 200),
    ],
)  # fmt: skip
def test_a_code_is_refused_until_the_user_says_what_it_means(cell, meaning, low, high, given, save):
    path = save(campaigns([cell, "5", "0", "12"], 200))
    with pytest.raises(ValueError, match="--code"):
        given(path)
    got = given(path, code={cell: meaning})
    assert 200 * got["y"][::200] == pytest.approx([low, 5, 0, 12])
    assert 200 * got.get("y_upper", got["y"])[::200] == pytest.approx([high, 5, 0, 12])


def test_a_mask_is_unknown_only_beside_small_counts(fit):
    with pytest.raises(ValueError, match=r"--code 'x' '<11' if it does, or --code 'x' unknown"):
        fit(campaigns(["x", "0", "11", "40"]))
    with pytest.raises(ValueError, match="may hide the small ones"):
        fit(campaigns(["x", "0.055", "0.2"]), proportion="yes")
    assert "1 masked total" in fit(campaigns(["x", "<11", "11", "40"])).notes[0]


def test_a_code_leaves_the_cells_of_the_posterior_as_they_were(fit):
    model = fit(campaigns(["*", "5", "9"]), code={"*": "<5"}, posterior=True)
    assert model.posterior.to_pandas().yes[0] == "*"


def test_counts_of_0_and_1_are_group_tests_only_if_the_user_says_so(given):
    common, rare = campaigns([0, 1, 1] * 20, 8), campaigns([0] * 57 + [1] * 3, 8)
    with pytest.raises(ValueError, match=r"only 0 and 1.*--published pooled.*--published exact"):
        given(common)
    got = given(common, published="pooled")
    assert set(zip(got["y"], got["y_upper"], strict=True)) == {(0, 0), (1 / 8, 1)}
    assert "y_upper" not in given(rare) | given(common, published="exact")


def test_shares_under_percent_are_told_from_small_percentages(given, fit):
    with pytest.raises(ValueError, match="Use --proportion"):
        fit(campaigns([0.355, 0.5, 0.72]), percent="yes")
    got = given(campaigns([0.3, 0.1, 0.7], 1000), percent="yes")
    assert got["y"][::1000] == pytest.approx([0.003, 0.001, 0.007])
