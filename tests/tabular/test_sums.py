"""Lines of totals are found by their arithmetic, and innocent lines are left alone."""

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import predict

COUNTS = ["a", "b", "yes"]


def areas(scale):
    """Eight counties of 1 to 12 areas."""
    rng = np.random.default_rng(0)
    county = np.repeat(np.arange(8), [5, 2, 12, 1, 7, 3, 9, 6])
    a, b = rng.integers(1, scale, (2, len(county)))
    return pd.DataFrame({"county": county, "a": a, "b": b, "yes": rng.binomial(a + b, 0.4)})


def subtotals(table):
    return table.groupby("county", as_index=False).sum()


def total(table):
    return table[COUNTS].sum().to_frame().T


def by_county(*parts):
    return pd.concat(parts).sort_values("county", kind="stable")


LAYOUTS = {
    "total last": lambda t: pd.concat([t, total(t)]),
    "total first": lambda t: pd.concat([total(t), t]),
    "total inside": lambda t: pd.concat([t[:20], total(t), t[20:]]),
    "total that has a few more people": lambda t: pd.concat([t, total(t) * 104 // 100]),
    "subtotals below": lambda t: by_county(t, subtotals(t)),
    "subtotals above": lambda t: by_county(subtotals(t), t),
    "subtotals at the end": lambda t: pd.concat([t, subtotals(t)]),
    "both levels": lambda t: pd.concat([by_county(t, subtotals(t)), total(t)]),
    "both levels with no county": lambda t: LAYOUTS["both levels"](t).drop(columns="county"),
    "shuffled": lambda t: LAYOUTS["both levels"](t).sample(frac=1, random_state=0),
}


@pytest.fixture
def people(heads):
    def people(source, **options):
        shape = {} if "by" in options else {"groups": ["a", "b"], "groups_as": "count"}
        return sum(heads(source, **shape, **options))

    return people


@pytest.mark.parametrize("scale", [30, 3000])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_totals_among_areas_are_refused_dropped_or_kept(layout, scale, people):
    clean = areas(scale)
    table = LAYOUTS[layout](clean)
    with pytest.raises(ValueError, match=r"row \d+: .* row of totals.*--sum-lines drop"):
        people(table)
    assert people(table, sum_lines="drop") == clean[["a", "b"]].sum().sum()
    assert people(table, sum_lines="keep") == table[["a", "b"]].sum().sum()


def test_a_block_of_subtotals_needs_no_key(people):
    clean = areas(3000)
    table = LAYOUTS["subtotals at the end"](clean).drop(columns="county")
    assert people(table, sum_lines="drop") == clean.a.sum() + clean.b.sum()


def test_a_lone_subtotal_is_found_and_named_by_its_line(people, save):
    clean = areas(3000)
    with pytest.raises(ValueError, match="csv, line 22: "):
        people(save(pd.concat([clean[:20], total(clean[:20]), clean[20:]])))


@pytest.mark.parametrize(
    ("scale", "run", "columns"),
    [(3000, 2, COUNTS), (3000, 9, ["a"]), (3000, 9, ["a", "b"]), (6, 4, COUNTS)],
)
def test_an_area_may_happen_to_equal_a_sum(scale, run, columns, people):
    table = areas(scale)
    table.loc[20, columns] = table[columns][20 - run : 20].sum()
    assert people(table) == table.a.sum() + table.b.sum()


def test_a_coincidence_among_subtotals_stays(people):
    clean = areas(30)
    clean.loc[9, COUNTS] = clean[COUNTS][7:9].sum()
    table = LAYOUTS["subtotals below"](clean)
    assert people(table, sum_lines="drop") == clean.a.sum() + clean.b.sum()


def test_an_area_may_be_called_total(people):
    table = areas(3000).assign(name=lambda t: np.where(t.index == 44, "Total", "Ward"))
    assert people(table) == table.a.sum() + table.b.sum()


def test_a_long_table_is_searched_to_its_end(people):
    clean = pd.concat([areas(3000)] * 250).assign(county=lambda t: np.arange(len(t)) // 50)
    table = pd.concat([clean, subtotals(clean)])
    assert people(table, sum_lines="drop") == clean.a.sum() + clean.b.sum()


def test_a_group_of_everyone_is_found_among_cells(people):
    clean = areas(300).assign(county=range(45)).eval("everyone = a + b")
    cells = clean.melt(["county", "yes"], value_name="n")
    options = {"bag": "county", "by": "variable", "weight": "n"}
    with pytest.raises(ValueError, match="--sum-lines drop"):
        people(cells, **options)
    assert people(cells, **options, sum_lines="drop") == clean.everyone.sum()


@pytest.mark.parametrize("summary", ["sum", "mean"])
def test_a_last_row_of_sums_or_means_is_found(summary, rows, model, save, fit, assert_clean):
    last = rows[["age", "income"]].agg([summary]).round(2).assign(town="Yhteensä", yes=1)
    table = pd.concat([rows, last])
    for call in (fit, lambda source, **options: predict(model, source, **options)):
        with pytest.raises(ValueError, match=f"line {len(rows) + 2}: .* row of totals"):
            call(save(table))
    assert_clean(fit(save(table), sum_lines="drop"), save(table), sum_lines="drop")
    assert predict(model, table, sum_lines="drop").to_pandas().index.equals(rows.index)


def test_subtotals_among_rows_are_found(rows, fit, assert_clean):
    below = rows.groupby("town", as_index=False).age.sum()
    table = pd.concat([rows, below]).sort_values("town", kind="stable")
    assert_clean(fit(table, sum_lines="drop"))


def test_a_total_in_the_second_table_is_found(rows, fit, assert_clean):
    totals = rows[["town", "yes"]].drop_duplicates()
    totals.loc[-1] = ["All", totals.yes.sum()]
    with pytest.raises(ValueError, match="row 121: "):
        fit(rows, totals=totals)
    assert_clean(fit(rows, totals=totals, sum_lines="drop"))


def test_a_feature_may_count_one_two_three(rows, fit):
    assert fit(rows.assign(wave=rows.index % 3 + 1)).terms[-1].column == "wave"
