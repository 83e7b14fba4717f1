"""``fit`` decides once what a column holds, and ``predict`` obeys."""

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import Model, predict


@pytest.fixture
def stored(fit, tmp_path):
    """A model that has been through its file."""

    def stored(source, **options):
        fit(source, **options).save(tmp_path / "model.json")
        return Model.load(tmp_path / "model.json")

    return stored


def assert_same(model, one, other, **options):
    np.testing.assert_allclose(
        predict(model, one, **options).probabilities, predict(model, other).probabilities, 1e-9
    )


@pytest.fixture
def thousands(rows):
    """Whole incomes, and the same as 5.432."""
    rows["income"] = 1000 + rows.income.abs().astype(int)
    return rows, rows.assign(income=rows.income.map("{:,}".format).str.replace(",", "."))


def test_the_decimal_mark_of_training_holds(thousands, stored, save):
    plain, spelled = thousands
    model = stored(save(spelled), decimal=",")
    assert_same(model, save(spelled), plain)
    assert_same(model, save(spelled[:1]), plain[:1])


def test_a_file_that_plainly_has_the_other_mark_is_read_so(thousands, stored, save):
    plain, spelled = thousands
    plain["age"] += 0.5
    model = stored(save(plain))
    assert_same(model, save(spelled.assign(age=plain.age).to_csv(sep=";", decimal=",")), plain)


def test_a_mark_that_gives_absurd_values_is_questioned(rows, stored, save):
    rows["income"] = np.linspace(1, 9, len(rows)).round(3)
    model = stored(save(rows.to_csv(sep=";", decimal=",")))
    points = save(rows.to_csv(float_format="%.3f"))
    with pytest.raises(ValueError, match=r"'1.000', .* --decimal"):
        predict(model, points)
    assert_same(model, points, rows, decimal=".")


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_the_order_of_day_and_month_holds(spelling, rows, stored, save):
    model = stored(save(rows.to_csv(date_format=spelling)))
    rows["joined"] = pd.Timestamp("2021-03-04")
    assert_same(model, save(rows.to_csv(date_format=spelling + " %H:%M")), rows)


def test_a_duration_has_one_meaning_in_every_unit(rows, stored, save):
    rows["age"] = pd.to_timedelta(rows.age, "h").astype("timedelta64[us]")
    model = stored(rows)
    assert (model.terms[0].kind, stored(save(rows)).terms[0].kind) == ("duration", "duration")
    assert_same(model, rows.astype({"age": "timedelta64[ms]"}), rows)
    assert_same(model, save(rows), rows)
    with pytest.raises(ValueError, match="'5', which is not a duration"):
        predict(model, rows.assign(age=5))
    with pytest.raises(ValueError, match=r"column 'age' .* not a number"):
        predict(stored(rows.assign(age=rows.index % 7)), rows)


@pytest.mark.parametrize("row", [0, 1, 2])
def test_one_leading_zero_makes_no_codes(row, rows, fit, save):
    rows["age"] = rows.age.astype(str).mask(rows.index == row, "05")
    model = fit(save(rows))
    assert model.terms[0].kind == "number"
    assert "1 cell began with 0" in model.notes[0]


def test_postcodes_are_codes_though_few_have_a_zero(rows, fit, save):
    rows["age"] = [f"{2100 + 2000 * (j % 45):05}" for j in rows.index // 2 * 9 % 46]
    assert fit(save(rows)).terms[0].kind == "category"


@pytest.mark.parametrize("spelling", ["{} kg", "{}kg", "{}g", "{} years", "{}.5 m"])
def test_a_few_amounts_with_a_unit_are_no_categories(spelling, rows, fit):
    rows["age"] = (rows.age // 10).map(spelling.format)
    with pytest.raises(ValueError, match="Write plain numbers"):
        fit(rows)
    assert fit(rows, categorical=["age"]).terms[0].kind == "category"


@pytest.mark.parametrize(
    "levels",
    [
        ["1 agree", "2 neutral", "3 disagree"],
        ["18-29", "30-64", "65+"],
        ["4a", "5a", "6a"],
        ["9th", "10th", "11th"],
        ["36 months", "60 months"],
    ],
)
def test_names_with_digits_are_categories(levels, rows, fit):
    assert set(fit(rows.assign(age=np.resize(levels, len(rows)))).terms[0].weights) == set(levels)


def test_currencies_never_mix(rows, stored):
    dollars, yen = (rows.assign(age=sign + rows.age.astype(str)) for sign in "$¥")
    with pytest.raises(ValueError, match=r"row 10: .*'¥\d+', but other cells are in \$"):
        stored(pd.concat([dollars[:9], yen[9:]]))
    with pytest.raises(ValueError, match=r"in training its cells were in \$"):
        predict(stored(dollars), yen)


@pytest.mark.parametrize("other", ["AA", None])
def test_case_counts_where_nothing_else_differs(other, rows, stored):
    rows["party"] = rows.party.map({"Red": "AA", "Green": "Aa", "Blue": "aa"})
    rows.loc[0, "party"] = other
    model = stored(rows)
    assert {"AA", "Aa", "aa"} <= model.terms[2].weights.keys()
    genes = rows.loc[[1, 1, 1]].assign(party=["AA", "Aa", "aa"])
    assert len(set(predict(model, genes).probabilities)) == 3
