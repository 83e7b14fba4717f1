from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVR

from llpverify.algorithms.baselines.field import losses
from llpverify.algorithms.baselines.field.descent import ridge_path
from llpverify.problems import Bags

METHODS = ["naive", "mean_map", "invcal", "easyllp", "proportion_matching", "square_matching"]
LOSSES = {name: getattr(losses, name) for name in METHODS}
LOSSES["easyllp, square"] = partial(losses.easyllp, square=True)


def uneven_bags():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 9, 30)
    rows = np.column_stack([rng.standard_normal((sizes.sum(), 2)), np.ones(sizes.sum())])
    labels = rows @ [1, -2, 0.5] + rng.logistic(size=len(rows)) > 0
    return Bags(rows, sizes, Bags(rows, sizes, sizes).sums(labels))


@pytest.mark.parametrize("method", LOSSES)
def test_the_gradient_is_that_of_the_value(method):
    bags = uneven_bags()
    loss, margins = LOSSES[method](bags), bags.rows @ [0.3, 1, -1]
    numeric = approx_fprime(margins, lambda z: loss(z)[0])
    assert loss(margins)[1] == pytest.approx(numeric, abs=1e-6)


@pytest.mark.parametrize("method", LOSSES)
def test_huge_margins_stay_finite(method):
    bags = uneven_bags()
    value, gradient = LOSSES[method](bags)(bags.rows @ [1e5, 0, 0])
    assert np.isfinite([value, *gradient]).all()


def test_mean_map_uses_the_class_means_from_least_squares():
    bags, w = uneven_bags(), np.array([0.3, 1, -1])
    alpha, root = bags.counts / bags.sizes, np.sqrt(bags.sizes)[:, None]
    mixing, means = np.column_stack([alpha, 1 - alpha]), bags.sums(bags.rows) / root**2
    positive, _ = np.linalg.lstsq(root * mixing, root * means)[0]
    p = bags.counts.sum() / bags.sizes.sum()
    literal = np.logaddexp(0, bags.rows @ w).mean() - p * positive @ w
    assert losses.mean_map(bags)(bags.rows @ w)[0] == pytest.approx(literal)


def test_naive_is_scikit_learns_logistic_regression_on_soft_labels():
    bags = uneven_bags()
    (ours,) = ridge_path(losses.naive, bags, intercept=True, penalties=[0.1])
    alpha, X = np.repeat(bags.counts / bags.sizes, bags.sizes), bags.rows[:, :2]
    theirs = LogisticRegression(alpha=0.1 * len(bags), tol=1e-8).fit(
        np.vstack([X, X]), np.repeat([1, 0], len(X)), np.append(alpha, 1 - alpha)
    )
    assert ours == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-3)


def test_invcal_is_scikit_learns_support_vector_regression(monkeypatch):
    monkeypatch.setattr(losses, "_TUBE", 0.0)  # Theirs has one tube for all bags.
    bags = uneven_bags()
    (ours,) = ridge_path(losses.invcal, bags, intercept=False, penalties=[0.1])
    theirs = LinearSVR(
        C=1 / (0.8 * len(bags)), loss="squared_epsilon_insensitive", fit_intercept=False, tol=1e-9
    )
    target = logit((bags.counts + 0.5) / (bags.sizes + 1))
    theirs.fit(bags.sums(bags.rows) / bags.sizes[:, None], target, bags.sizes)
    assert ours == pytest.approx(theirs.coef_, abs=2e-3)
