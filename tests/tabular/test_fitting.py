"""From published totals to the true log-odds, with the real learner."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from llpverify.tabular import Model, fit, predict


def people(bags, size, base=0.0):
    """Group b has 2 more in log-odds than a, and a year of age 0.05 less."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"town": np.repeat(np.arange(bags), size)})
    is_b = rng.random(len(rows)) < rng.random(bags)[rows.town]
    rows["age"] = (rng.normal(45, 12, bags)[rows.town] + rng.normal(0, 10, len(rows))).round()
    rows["group"] = np.where(is_b, "b", "a")
    labels = rng.random(len(rows)) < expit(base + 2 * is_b - 0.05 * (rows.age - 45))
    return rows, labels, labels.groupby(rows.town).sum().rename("yes").reset_index(), rng


def assert_true(model, rate):
    """Each truth lies within twice the half-width of its 95% interval, which excludes 0."""
    terms = model.coefficients().set_index("term")
    gap = terms.weight["= b"] - terms.weight["= a"]
    widths = terms.high - terms.low
    assert abs(gap - 2) < widths["= a"] + widths["= b"]
    assert abs(terms.weight["per unit"] + 0.05) < widths["per unit"]
    assert terms.high["per unit"] < 0 < terms.low["= b"]
    # The overall rate is at worst that of 300 bags, each seen as 0 or 1: three standard errors.
    share = model.training["positives"] / model.training["people"]
    assert share == pytest.approx(rate, abs=3 * np.sqrt(rate * (1 - rate) / 300))


PUBLISHED = {
    "exact": lambda yes, rng: yes,
    "suppressed": lambda yes, rng: yes.astype(str).mask(yes < 5, "<5"),
    "masked": lambda yes, rng: yes.astype(str).mask(yes.index % 10 == 0, "****"),
    "noisy": lambda yes, rng: yes + rng.laplace(0, 2, len(yes)).round(),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_totals_give_the_true_weights(name):
    rows, labels, totals, rng = people(300, 20, -2)
    totals["yes"] = PUBLISHED[name](totals.yes, rng)
    published = "noisy" if name == "noisy" else None
    assert_true(
        fit(rows, bag="town", count="yes", totals=totals, published=published), labels.mean()
    )


def test_pooled_tests_give_the_true_weights():
    rows, labels, totals, _ = people(1000, 6, -3)
    totals["yes"] = totals.yes.clip(upper=1)
    assert_true(
        fit(rows, bag="town", count="yes", totals=totals, published="pooled"), labels.mean()
    )


def test_head_counts_and_samples_give_the_true_weights():
    rows, labels, totals, _ = people(300, 50, -2)
    cells = rows.value_counts().rename("people").reset_index()
    assert_true(fit(cells, bag="town", count="yes", totals=totals, weight="people"), labels.mean())
    sample, totals = rows[::5], totals.assign(all=50)
    assert_true(fit(sample, bag="town", count="yes", totals=totals, size="all"), labels.mean())


def test_the_posterior_adds_up_to_each_total_and_beats_the_prediction(rows, labels):
    shuffled = rows.sample(frac=1, random_state=0)
    noisy = shuffled.drop(columns="income")
    model = fit(noisy, bag="town", count="yes", posterior=True)
    found = model.posterior.to_pandas()
    sums = found.groupby("town").posterior_probability.transform("sum")
    np.testing.assert_allclose(sums, found.yes, atol=1e-4)
    truth = labels[shuffled.index]
    assert (found.posterior == truth).mean() > (predict(model, noisy).labels == truth).mean()


def test_missed_positives_cap_the_stored_probabilities(tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"town": np.arange(6000) // 3, "x": rng.standard_normal(6000)})
    rows["yes"] = ((rows.x > 0) & (rng.random(6000) < 0.7)).groupby(rows.town).transform("sum")
    fit(rows, bag="town", count="yes").save(tmp_path / "model.json")
    chances = predict(Model.load(tmp_path / "model.json"), rows).probabilities
    assert chances.max() == pytest.approx(0.7, abs=4 * np.sqrt(0.7 * 0.3 / 3000))


def test_the_rule_behind_the_labels_is_found(rows, labels):
    model = fit(rows, bag="town", count="yes")
    assert model.warning is None
    assert [term.kind for term in model.terms] == ["number", "number", "category", "date"]
    assert np.mean(predict(model, rows).labels == labels) > 0.95


@pytest.mark.parametrize("total", [{"proportion": "share"}, {"count": "yes"}])
def test_one_line_an_area_is_sent_to_rates(total, rows, sizes):
    areas = rows.assign(share=rows.yes / sizes).drop_duplicates("town")
    with pytest.raises(ValueError, match="llpverify rates --groups"):
        fit(areas, bag="town", columns=["age"], **total)


def test_head_counts_are_not_taken_for_a_feature():
    rows, _, totals, _ = people(30, 40)
    cells = rows[["town", "group"]].value_counts().rename("people").reset_index()
    with pytest.raises(ValueError, match=r"no whole number.* use --weight"):
        fit(cells, bag="town", proportion="yes", totals=totals.assign(yes=totals.yes / 40))
