"""What becomes a feature, and what never does."""

import numpy as np
import pandas as pd
import pytest

from llpverify import tabular


def columns(model):
    return [term.column for term in model.terms]


LEAKS = {
    "share": lambda r, n, y: r.yes / n,
    "rounded percentage": lambda r, n, y: (r.yes / n).map("{:.0%}".format),
    "negatives": lambda r, n, y: n - r.yes,
    "share on one row": lambda r, n, y: (r.yes / n).mask(r.town.duplicated()),
    "logarithm": lambda r, n, y: np.log(r.yes + 0.01),
    "majority": lambda r, n, y: (r.yes > n / 2).astype(int),
    "band": lambda r, n, y: np.where(r.yes > n / 2, "high", "low"),
    "fraction as text": lambda r, n, y: "got " + r.yes.astype(str) + "/" + n.astype(str),
    "name of the bag": lambda r, n, y: "Town of " + r.town,
    "label": lambda r, n, y: y.astype(int),
    "label as text": lambda r, n, y: np.where(y, "for", "against"),
    "row number": lambda r, n, y: r.index + 1000,
    "padded id": lambda r, n, y: [f"{7 * j:05}" for j in r.index],
    "free text": lambda r, n, y: [f"said this {j} times over" for j in r.index],
    "constant": lambda r, n, y: 0.1,
    "empty": lambda r, n, y: None,
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_column_that_is_no_feature_is_left_out(name, rows, sizes, labels, save, fit, model):
    rows["extra"] = LEAKS[name](rows, sizes, labels)
    for source in (rows, save(rows)):
        fitted = fit(source)
        assert fitted.coefficients().equals(model.coefficients())
        assert "column 'extra': left out" in fitted.notes[-1]


def test_a_true_property_of_the_bags_is_kept(rows, fit):
    number = rows.town.str[1:].astype(int)
    rows = rows.assign(altitude=np.sin(number), coast=np.where(number % 2, "east", "west"))
    assert columns(fit(rows))[-2:] == ["altitude", "coast"]


@pytest.mark.parametrize("rate", [0.002, 0.5])
def test_a_bags_population_is_no_copy_of_its_total(rate, fit):
    rng = np.random.default_rng(0)
    pop = rng.integers(2000, 200_000, 40)
    towns = pd.DataFrame({"town": range(40), "n": pop, "yes": rng.binomial(pop, rate)})
    towns = towns.assign(pop=pop, homes=pop // 3 + rng.integers(0, 99, 40), no=pop - towns.yes)
    assert columns(fit(towns, weight="n")) == ["pop", "homes"]


def test_naming_a_column_overrides_a_suspicion_but_not_a_copy(rows, sizes, fit):
    rows = rows.assign(band=np.where(rows.yes > 2, "high", "low"), share=rows.yes / sizes)
    assert columns(fit(rows, columns=["age", "band", "share"])) == ["age", "band"]
    with pytest.raises(ValueError, match="'yes' holds the bags' ids or totals"):
        fit(rows, columns=["age", "yes"])


def test_columns_can_be_chosen_excluded_and_made_categories(rows, fit):
    assert columns(fit(rows, columns=["PARTY,age"])) == ["age", "party"]
    assert columns(fit(rows, exclude="joined")) == ["age", "income", "party"]
    assert "45" in fit(rows, categorical=["age"]).terms[0].weights
    with pytest.raises(ValueError, match="no column 'agee'"):
        fit(rows, exclude=["agee"])


def test_codes_with_leading_zeros_are_categories(rows, save, fit):
    rows["party"] = rows.party.map({"Green": "007", "Blue": "7", "Red": "07"})
    assert list(fit(save(rows)).terms[2].weights) == ["007", "07", "7"]


def test_amounts_with_units_are_not_taken_for_ids(rows, fit):
    with pytest.raises(ValueError, match=r"column 'income' has '.* kg', and many like it"):
        fit(rows.assign(income=rows.income.map("{} kg".format)))


def test_a_timestamp_far_from_zero_loses_nothing(rows, fit):
    rows["age"] += 10**12
    rows["joined"] = rows.joined.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    model = fit(rows)
    clean = rows.assign(age=rows.age - 10**12)
    np.testing.assert_array_equal(
        *(tabular.predict(m, r).labels for m, r in [(model, rows), (fit(clean), clean)])
    )


def test_a_column_of_lists_is_named(rows, save, fit):
    path = save(rows.assign(tags=pd.Series([["a"]] * len(rows))).to_parquet(), ".parquet")
    with pytest.raises(ValueError, match="column 'tags' holds 'list"):
        fit(path)
    assert len(fit(path, exclude=["tags"]).terms) == 4
