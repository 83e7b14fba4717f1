"""What the learner reaches and says, on data of every kind that it promises to take."""

import warnings

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from llpverify import reference
from llpverify.algorithms.likelihood import learn_likelihood
from llpverify.problems import (
    Bags,
    Halfspace,
    Problem,
    fixed_count_bags,
    flipped_bags,
    iid_bags,
    random_problem,
)
from llpverify.scoring import exact_error

pytestmark = pytest.mark.filterwarnings("error")

WEIGHTS = np.array([1.0, -2.0, 0.5, 0.0, 1.5])


def learn(bags, **options):
    return learn_likelihood(bags, np.random.default_rng(0), **options)


def counted(rows, labels, sizes):
    return Bags(rows, sizes, np.add.reduceat(labels * 1.0, np.cumsum(sizes) - sizes))


def natural(sizes, seed=0, sharpness=1e9, between=0.5):
    """Groups whose rows are alike, with logistic labels; also the right prediction for each row."""
    rng, sizes = np.random.default_rng(seed), np.asarray(sizes)
    rows = rng.standard_normal((sizes.sum(), 5))
    rows += np.repeat(between * rng.standard_normal((len(sizes), 5)), sizes, axis=0)
    margin = rows @ WEIGHTS - 1
    return counted(rows, rng.random(len(rows)) < expit(sharpness * margin), sizes), margin > 0


def error(bags, truth, status="determined"):
    halfspace, diagnosis = learn(bags)
    assert diagnosis.status == status
    return np.mean(halfspace.labels(bags.rows) != truth)


@pytest.mark.parametrize(("q", "k"), [(2, 1), (3, 1), (10, 5), (10, 8), (50, 35), (2000, 1400)])
@pytest.mark.parametrize("offset", [False, True])
def test_fixed_counts(q, k, offset):
    rng, m = np.random.default_rng(q), 100 if q > 50 else 500
    problem = random_problem("general", 10, rng, offset=offset)
    bags = Bags.from_array(fixed_count_bags(problem, m, q, k, rng).rows, k)
    halfspace, diagnosis = learn(bags, fit_intercept=offset)
    assert diagnosis.status == ("up_to_flip" if 2 * k == q else "determined")
    assert exact_error(problem, halfspace, up_to_flip=2 * k == q) < 3 * 10 / (m * q)
    assert offset or halfspace.offset == 0


def test_a_far_mean_does_not_hide_a_plane_through_the_origin():
    rng = np.random.default_rng(0)
    problem = Problem([30, -30, 30, 0], np.eye(4), [1, 1, 0, 1])
    bags = Bags.from_array(fixed_count_bags(problem, 300, 20, 14, rng).rows, 14)
    assert exact_error(problem, learn(bags, fit_intercept=False).halfspace) < 0.01


def test_a_weak_signal_is_kept():
    rng = np.random.default_rng(0)
    problem = random_problem("centred", 20, rng)
    bags = Bags.from_array(flipped_bags(problem, 2000, 2, 1, 0.25, rng).rows, 1)
    assert exact_error(problem, learn(bags).halfspace, up_to_flip=True) < 0.25


def test_bags_of_1_to_100000_rows():
    assert error(*natural([*np.geomspace(1, 1000, 80).astype(int), 100_000])) < 0.001


@pytest.mark.parametrize("fault", ["added", "rounded", "wild"])
def test_faulty_counts(fault):
    bags, truth = natural(np.geomspace(5, 500, 200).astype(int))
    rng, sizes, counts = np.random.default_rng(1), bags.sizes, bags.counts
    counts = {
        "added": (counts + rng.laplace(0, 2, 200)).clip(0, sizes),
        "rounded": (counts / sizes).round(1) * sizes,
        "wild": np.where(np.arange(200) % 20, counts, sizes - counts),
    }[fault]
    most, status = (0.002, "determined") if fault == "wild" else (0.03, "assumed")
    assert error(Bags(bags.rows, sizes, counts), truth, status) < most


def test_the_weights_are_log_odds():
    halfspace = learn(natural([5] * 4000, sharpness=1)[0]).halfspace
    # The standard errors are about 0.06.
    assert np.append(*halfspace) == pytest.approx(np.append(WEIGHTS, -1), abs=0.25)


@pytest.mark.parametrize("q", [1, 10])
def test_one_label_bags_give_logistic_regression(q):
    bags, _ = natural([1] * 4000, sharpness=1)
    rows = np.concatenate([bags.rows[bags.counts == label][:1000] for label in (0, 1)])
    labels = np.arange(2000) >= 1000
    halfspace, diagnosis = learn(counted(rows, labels, np.full(2000 // q, q)))
    assert diagnosis.status == "determined"
    assert halfspace.normal == pytest.approx(
        LogisticRegression().fit(rows, labels).coef_[0], abs=0.1
    )


def test_units_shifts_and_redundant_features_change_nothing():
    bags, truth = natural([8] * 300)
    x, ones = bags.rows, np.ones(len(bags.rows))
    odd = [x * [1e-9, 1, 1e9, 1, 1] + [0, 1e8, 0, -1e8, 0], x[:, 4], 0.1 * ones, 0 * ones]
    assert error(Bags(np.column_stack(odd), bags.sizes, bags.counts), truth) < 0.003


def test_a_code_for_missing_does_not_mute_its_feature():
    bags, truth = natural([8] * 300)
    bags.rows[[5, 900], 1] = 999_999
    assert error(bags, truth) < 0.01


def test_outliers_may_be_the_signal():
    rng = np.random.default_rng(0)
    rows, labels = rng.standard_normal((4000, 3)), rng.random(4000) < 0.02
    rows[labels, 0] += 1e7
    assert error(counted(rows, labels, np.full(500, 8)), labels) == 0


@pytest.mark.parametrize("rule", ["and", "category"])
def test_discrete_features_with_a_gap_between_the_classes(rule):
    rng = np.random.default_rng(0)
    rows = np.column_stack(
        [rng.integers(2, size=(4000, 10)), np.eye(30)[rng.integers(30, size=4000)]]
    )
    labels = rows[:, 0] * rows[:, 1] > 0 if rule == "and" else rows[:, -12:].any(axis=1)
    assert error(counted(rows, labels, np.full(500, 8)), labels) == 0


def test_digits_come_close_to_full_labels():
    """One draw of the bags moves the accuracy by about 0.006, so this takes the mean of five."""
    rows, digits = load_digits(return_X_y=True)
    rows, labels = rows / 16, digits > 4
    orders = [np.random.default_rng(seed).permutation(len(rows))[:1792] for seed in range(5)]
    planes = [learn(counted(rows[o], labels[o], np.full(224, 8))).halfspace for o in orders]
    full = LogisticRegression(max_iter=1000).fit(rows, labels).score(rows, labels)
    assert np.mean([plane.labels(rows) == labels for plane in planes]) > full - 0.015


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(("q", "k"), [(3, 1), (10, 8)])
def test_flipped_labels_in_unbalanced_bags_do_not_move_the_plane(q, k, fit_intercept):
    """A plain logistic curve errs on 12% of the rows or more here."""
    rng = np.random.default_rng(q)
    problem = random_problem("general", 10, rng)
    bags = Bags.from_array(flipped_bags(problem, 2000, q, k, 0.1, rng).rows, k)
    assert exact_error(problem, learn(bags, fit_intercept=fit_intercept).halfspace) < 0.04


def test_counts_that_miss_a_fifth_of_the_positives_do_not_move_the_plane():
    rng = np.random.default_rng(0)
    problem = random_problem("centred", 10, rng)
    sample = iid_bags(problem, 1000, 10, rng)
    halfspace, diagnosis = learn(Bags.from_array(sample.rows, rng.binomial(sample.counts, 0.8)))
    assert diagnosis.status == "determined"
    assert exact_error(problem, halfspace) < 0.02


@pytest.mark.parametrize(("m", "q"), [(150, 50), (150, 400)])
def test_missed_positives_are_allowed_for_in_natural_groups_of_any_size(m, q):
    """A plain logistic curve errs on about 12% of the rows here."""
    bags, truth = natural([q] * m)
    seen = truth & (np.random.default_rng(1).random(m * q) > 0.2)
    assert error(counted(bags.rows, seen, bags.sizes), truth) < 0.04


def test_a_quarter_of_the_labels_flipped_leave_it_ahead_of_algorithm_2():
    errors = []
    for seed, (q, k) in enumerate([(2, 1), (3, 1), (10, 8)] * 3):
        rng = np.random.default_rng(seed)
        problem = random_problem("centred", 5, rng)
        rows = flipped_bags(problem, 2000, q, k, 0.25, rng).rows
        ours = learn(Bags.from_array(rows, k), fit_intercept=False).halfspace
        planes = ours, Halfspace(reference.learn_centered(rows, k, rng))
        errors.append([exact_error(problem, each, up_to_flip=2 * k == q) for each in planes])
    ours, theirs = np.mean(errors, axis=0)
    assert ours < theirs


def test_separable_rows_get_the_plane_of_an_unpenalised_fit_to_all_labels():
    """The promise is 1.1 times the supervised error. Without the weak prior the ratio is 2.

    The log of one ratio has a standard deviation of 0.235, so the mean of 12 has an error of 0.068.
    """
    ratios = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        problem = random_problem("general", 10, rng, offset=True)
        sample = fixed_count_bags(problem, 1000, 10, 8, rng)
        bags = Bags.from_array(sample.rows, 8)
        full = LogisticRegression(alpha=1e-7, solver="newton-cholesky", tol=1e-8)
        with warnings.catch_warnings(action="ignore"):  # On separable rows it never converges.
            full.fit(bags.rows, sample.labels.ravel())
        planes = learn(bags).halfspace, Halfspace(full.coef_[0], full.intercept_[0])
        ratios.append(np.divide(*(exact_error(problem, each) for each in planes)))
    assert np.log(ratios).mean() < np.log(1.1) + 3 * 0.068


@pytest.mark.parametrize("missed", [0, 0.2])
def test_a_search_on_a_part_of_the_bags_ends_where_a_search_on_all_does(missed, monkeypatch):
    bags, _ = natural([10] * 800, sharpness=3, between=0)
    bags.counts[:] = np.random.default_rng(1).binomial(bags.counts.astype(int), 1 - missed)
    whole = learn(bags).halfspace.normal
    monkeypatch.setattr("llpverify.algorithms.likelihood.thresholds.RACE_COST", 20_000)
    assert learn(bags).halfspace.normal == pytest.approx(whole, abs=0.03 * np.linalg.norm(whole))
