from functools import partial

import numpy as np
import pytest
from scipy.special import expit, logit

from llpverify.algorithms.baselines import field
from llpverify.algorithms.baselines.field import descent, losses
from llpverify.algorithms.baselines.field.alter_svm import learn_alter_svm
from llpverify.algorithms.baselines.field.tuning import USUAL_SETTINGS, Rating, platt, tune
from llpverify.problems import Bags

pytestmark = pytest.mark.filterwarnings("error")

CALIBRATED = {
    "mean-map": field.learn_mean_map,
    "invcal": field.learn_invcal,
    "proportion-matching": field.learn_proportion_matching,
    "easyllp": field.learn_easyllp,
    "square-matching": field.learn_square_matching,
}
ALL = {**CALIBRATED, "naive": field.learn_naive, "alter-svm": learn_alter_svm}
TRUTH = np.array([2.0, -1.0, 0.0])


def logistic_bags(m=600, q=4, offset=-1.0):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((m, q, 3))
    return Bags.from_array(rows, (rng.random((m, q)) < expit(rows @ TRUTH + offset)).sum(axis=1))


def learn(name, bags, **options):
    return ALL[name](bags, np.random.default_rng(1), **options).halfspace


@pytest.mark.parametrize("name", [*CALIBRATED, "alter-svm"])
def test_the_probabilities_come_near_the_true_ones(name):
    bags = logistic_bags()
    normal, offset = learn(name, bags)
    gap = expit(bags.rows @ normal + offset) - expit(bags.rows @ TRUTH - 1)
    assert np.abs(gap).mean() < 0.08  # The overall rate is 0.27 off.


@pytest.mark.parametrize("name", ALL)
def test_without_an_intercept_the_plane_meets_the_origin(name):
    normal, offset = learn(name, logistic_bags(offset=0), fit_intercept=False)
    assert offset == 0
    assert normal @ TRUTH > 0.9 * np.linalg.norm(normal) * np.linalg.norm(TRUTH)


@pytest.mark.parametrize("name", ["naive", "proportion-matching"])
def test_units_shifts_and_constant_features_change_nothing(name):
    bags = logistic_bags(m=200)
    rows = np.column_stack([bags.rows * [1e6, 1, 1e-6] + [0, 1e4, 0], np.full(800, 0.1)])
    plain, other = learn(name, bags), learn(name, Bags(rows, bags.sizes, bags.counts))
    margins = bags.rows @ plain.normal + plain.offset
    assert rows @ other.normal + other.offset == pytest.approx(margins, abs=0.01)


@pytest.mark.parametrize("name", CALIBRATED)
def test_where_all_bags_have_one_share_that_share_is_the_answer(name):
    rows = np.random.default_rng(2).standard_normal((200, 4, 3))
    normal, offset = learn(name, Bags.from_array(rows, 1))
    assert [*normal, offset] == pytest.approx([0, 0, 0, logit(0.25)], abs=0.1)


@pytest.mark.parametrize("name", ALL)
def test_constant_rows_and_a_single_positive_give_a_finite_answer(name):
    normal, offset = learn(name, Bags.from_array(np.ones((3, 4, 2)), [0, 0, 1]))
    assert normal.tolist() == [0, 0]
    assert np.isfinite(offset)


def test_five_large_bags_with_their_own_rates_are_enough_for_mean_map():
    rng = np.random.default_rng(3)
    labels = rng.random((5, 4000)) < np.array([[0.1], [0.4], [0.2], [0.3], [0.25]])
    rows = rng.standard_normal((5, 4000, 30)) + labels[..., None] * 2 / np.sqrt(30)
    bags = Bags.from_array(rows, labels.sum(axis=1))
    accuracy = np.mean(learn("mean-map", bags).labels(bags.rows) == labels.ravel())
    assert accuracy > 0.83  # A constant gets 0.75, and the true plane 0.87.


def test_a_setting_is_rated_only_on_bags_that_its_fit_never_saw():
    def memorise(bags):  # Each bag has a feature of its own, so only a seen bag can be matched.
        yield np.linalg.lstsq(bags.rows, np.repeat(bags.counts + 1, bags.sizes))[0]

    seen = []
    bags = Bags.from_array(np.eye(10)[:, None], np.arange(10) % 2)
    rng = np.random.default_rng(0)
    tune([memorise], lambda _, z: seen.append(z) or Rating(0), bags, rng, False)
    assert seen[0] == pytest.approx(0, abs=1e-9)


def test_platt_scaling_finds_the_slope_and_shift_from_counts():
    bags = logistic_bags(m=20_000)
    _, slope, shift = platt(bags, bags.rows @ TRUTH / 10 + 3, shift=True)
    assert (slope, 3 * slope + shift) == pytest.approx((10, -1), rel=0.05)


def test_too_few_bags_are_refused():
    with pytest.raises(ValueError, match="at least 3 bags"):
        learn("naive", logistic_bags(m=2))


def separable_bags(m, q):
    rows = np.random.default_rng(4).standard_normal((m, q, 3))
    return Bags.from_array(rows, (rows @ TRUTH > 0).sum(axis=1))


@pytest.mark.parametrize("method", [losses.proportion_matching, losses.square_matching])
def test_the_descent_converges_on_separable_rows(method):
    bags = separable_bags(200, 10)
    path = descent.ridge_path(method, bags, intercept=False)
    for penalty, w in zip(descent.PENALTIES, path, strict=True):
        pull = method(bags)(bags.rows @ w)[1] @ bags.rows
        assert np.linalg.norm(pull + penalty * w) < 0.05 * np.linalg.norm(penalty * w), penalty


def test_easyllp_takes_the_square_loss_where_that_is_better():
    bags, rng = separable_bags(300, 4), np.random.default_rng(1)
    square = partial(losses.easyllp, square=True)
    only = field._learn_calibrated([square], bags, rng).halfspace
    assert learn("easyllp", bags).normal == pytest.approx(only.normal)


@pytest.mark.parametrize("best", [3, USUAL_SETTINGS + 3])
def test_the_settings_go_on_while_they_gain(best):
    def path(bags):
        return ([step] for step in range(1, USUAL_SETTINGS + 6))

    def rate(bags, margins):
        return Rating(abs(margins.std() - best))

    bags = Bags.from_array(np.tile([[1.0], [-1.0]], (10, 1, 1)), 1)
    normal, _ = tune([path], rate, bags, np.random.default_rng(0), False).halfspace
    assert abs(normal) == pytest.approx([best])
