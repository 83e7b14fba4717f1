"""The features that the learner gets, and the terms that its weights become."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from llpverify.tabular import learning, predict


@pytest.mark.parametrize("limit", [2000, 11])
def test_the_terms_are_the_learners_halfspace(limit, rows, fit, given, monkeypatch):
    monkeypatch.setattr(learning, "MOST_FEATURES", limit)
    rows["age"] = rows.age.mask(rows.index % 9 == 0)
    rows["income"] = rows.income.mask(rows.index == 3)
    rows["party"] = rows.party.mask(rows.index % 11 == 0)
    rows["job"] = [f"job {j % 7}" for j in rows.index]
    got, model = given(rows), fit(rows)
    assert (got["X"].shape[1], model.terms[-1].pooled) == (min(limit, 13), limit < 13)
    np.testing.assert_allclose(predict(model, rows).probabilities, expit(got["scores"]), 0, 1e-9)


def test_the_intervals_follow_the_weights_into_the_users_units(rows, fit):
    terms = fit(rows.assign(age=rows.age.mask(rows.index % 9 == 0))).coefficients()
    np.testing.assert_allclose(terms.high - terms.weight, 1.96 * terms.weight.abs())


def test_every_category_has_a_sparse_column_of_its_own(rows, given):
    X = given(rows.assign(site=[f"site {j % 300}" for j in rows.index]))["X"]
    assert sparse.issparse(X)
    assert X.shape[1] == 5 + 299


def test_past_the_limit_the_rarest_categories_share_a_weight(rows, fit, monkeypatch):
    monkeypatch.setattr(learning, "MOST_FEATURES", 8)
    rows["street"] = [f"street {j % 3}" if j % 2 else f"lane {j // 4}" for j in rows.index]
    street = fit(rows).terms[-1]
    assert (list(street.weights), street.pooled) == (["street 0", "street 1", "street 2"], True)


def test_too_many_columns_are_refused(rows, fit, monkeypatch):
    monkeypatch.setattr(learning, "MOST_FEATURES", 3)
    with pytest.raises(ValueError, match="past the limit of 3 features"):
        fit(rows)
