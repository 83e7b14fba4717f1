import numpy as np
import pytest

import theory
from llpverify.claims.runs import learn_often
from llpverify.problems import shaped_problem
from theory import sharp


def test_pooled_angle_variance_at_the_origin_has_its_closed_form():
    m, d, q, k = 20, 10, 10, 8
    v = 1 - 2 / np.pi
    w = v + 8 / np.pi * 0.8 * 0.2 * q / (q - 1)
    expected = (d - 1) * (v / (m - 1) + v**2 / w / (m * (q - 1))) / (1 - v / w) ** 2
    assert sharp.angle_variance(m, d, q, k) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    ("q", "k", "ell", "pooled"), [(2, 1, 0, False), (3, 2, 4, False), (6, 1, -2, True)]
)
def test_angle_variance_is_the_mean_squared_tangent(q, k, ell, pooled):
    d, rng = 4, np.random.default_rng(0)
    m = int(1e6 * sharp.angle_variance(1e6, d, q, k, ell, 4, pooled) / 0.01) + 500
    squares = (
        np.tan(
            learn_often(shaped_problem(d, rng, ell=ell), m, q, k, 400, rng, 4, pooled, s=1).angle
        )
        ** 2
    )
    predicted = sharp.angle_variance(m, d, q, k, ell, 4, pooled)
    assert abs(squares.mean() - predicted) < 4 * squares.std() / np.sqrt(squares.size)


@pytest.mark.parametrize(("d", "mean_chi"), [(2, np.sqrt(2 / np.pi)), (3, np.sqrt(np.pi / 2))])
def test_the_mean_error_takes_the_mean_of_a_chi_variable(d, mean_chi):
    spread = np.sqrt(sharp.angle_variance(1e9, d, 3, 1) / (d - 1))
    assert sharp.mean_error(1e9, d, 3, 1) == pytest.approx(mean_chi * spread / np.pi, rel=1e-4)


@pytest.mark.parametrize("algorithm", [2, 4])
def test_wrong_signs_dominate_the_error_of_few_nearly_balanced_bags(algorithm):
    m, d, q, k, rng = 40, 2, 51, 25, np.random.default_rng(0)
    problems = [shaped_problem(d, rng) for _ in range(40)]
    errors = np.ravel([learn_often(p, m, q, k, 25, rng, algorithm, True).error for p in problems])
    predicted = sharp.mean_error(m, d, q, k, 0, algorithm)
    assert predicted > 4 * sharp.mean_error(m, d, q, k, 0, algorithm, known_sign=True)
    assert abs(errors.mean() - predicted) < 0.1 * predicted + 4 * errors.std() / np.sqrt(1000)


@pytest.mark.parametrize(("d", "uniform"), [(2, np.pi / 4), (3, 1)])
def test_with_no_signal_the_direction_is_uniform(d, uniform):
    error = sharp.mean_error(d + 1, d, 10**6, 10**6 // 2, pooled=False)
    assert np.pi * error == pytest.approx(uniform, rel=1e-3)


def test_too_few_bags_promise_nothing():
    assert sharp.error_reached(4, 3, 31, 15) == 1
    assert sharp.plan(None, 3, 31, 15, bags=4).bound is None


def test_the_confidence_may_be_from_one_in_a_hundred_to_all_but_one_in_a_million():
    low, high = sharp.bags_needed(0.05, 3, 3, 1, confidence=[0.01, 0.999999])
    assert low < sharp.bags_needed(0.05, 3, 3, 1) < high


def test_one_bag_may_be_enough():
    assert sharp.bags_needed(0.4, 2, 1000, 1, algorithm=3) == 1
    assert sharp.plan(None, 2, 1000, 1, bags=1, algorithm=3).error < 0.4


def test_swapping_the_labels_changes_nothing():
    assert sharp.mean_error(500, 5, 7, 2, 1.3, 4) == sharp.mean_error(500, 5, 7, 5, -1.3, 4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "setting",
    [
        (2, 3, 1, 30, 4, True),
        (10, 3, 1, -30, 4, False),
        (3, 1000, 999, 8, 4, True),
        (3, 1001, 500, 0, 4, True),
        (3, 1001, 500, 0, 2, True),
        (10**6, 3, 1, 0, 3, True),
    ],
)
def test_the_error_is_positive_and_falls_over_the_whole_range(setting):
    errors = sharp.mean_error(np.geomspace(setting[0] + 1, 1e12, 7), *setting)
    assert 0 < errors[-1] < errors[0] < 1
    assert (np.diff(errors) < 0).all()


def test_arguments_broadcast():
    table = sharp.mean_error([[100], [400]], 3, [2, 3, 4], 1)
    assert table.shape == (2, 3)
    assert table[1, 2] == sharp.mean_error(400, 3, 4, 1)


@pytest.mark.parametrize("algorithm", [2, 3, 4])
def test_bags_needed_is_the_fewest_that_reach_the_confidence(algorithm):
    setting = (3, 4, 1, 0, algorithm, True)
    m = sharp.bags_needed(0.06, *setting, 0.9)
    at, before = sharp.failure_probability(0.06, [m, m - 1], *setting)
    assert at <= 0.1 < before


def test_bags_needed_has_the_chi_square_quantile_in_the_limit():
    variance = 1e9 * sharp.angle_variance(1e9, 3, 2, 1) / 2
    expected = variance * -2 * np.log(0.05) / (np.pi * 1e-3) ** 2
    assert sharp.bags_needed(1e-3, 3, 2, 1) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sharp.mean_error(10, 10, 3, 1), r"m must be at least d \+ 1"),
        (lambda: sharp.mean_error(100, 1, 3, 1), "d must be at least 2"),
        (lambda: sharp.mean_error(100, 2, 3, 3), "k must be in 1..q-1"),
        (lambda: sharp.mean_error(100, 2, 3, 1, 0.5), "ell must be 0 for Algorithm 2"),
        (lambda: sharp.mean_error(100, 2, 3, 1, 31, 4), "ell must be in"),
        (lambda: sharp.mean_error(100, 2, 4, 2, 0, 3), "other than q/2"),
        (lambda: sharp.mean_error(100, 2, 3, 1, 0, 1), "algorithm must be 2, 3, 4 or 'LLP"),
        (lambda: sharp.angle_variance(100, 2, 3, 1, 0, "LLPClassifier"), "must be 2, 3 or 4"),
        (lambda: sharp.mean_error(100, 2, 3, None), "Algorithm 2 needs k"),
        (lambda: sharp.mean_error(100, 2, 1, None, 0, "LLPClassifier"), "q must be at least 2"),
        (lambda: sharp.mean_error(0.5, 2, 3, 1, 0, 3), "m must be in"),
        (lambda: sharp.mean_error(1.01e12, 2, 3, 1), "m must be in"),
        (lambda: sharp.mean_error(100, 2, 10**6 + 1, 1), "q must be in"),
        (lambda: sharp.mean_error(100, 2, 3, 1, -30.1, 4), "ell must be in"),
        (lambda: sharp.mean_error(100, 2, 3, 1, 0.5, 3), "ell must be 0 for Algorithm 3"),
        (lambda: sharp.bags_needed(0.1, 2, 3, 1, search=0), "search must be at least 1"),
        (lambda: sharp.bags_needed(0, 2, 3, 1), "error must be above 0"),
        (lambda: sharp.bags_needed(0.1, 2, 3, 1, confidence=0.0099), "confidence must be in"),
        (lambda: sharp.plan(0.1, 2, 3, 1, bags=100), "either error or bags"),
        (lambda: sharp.plan(None, 2, 3, 1), "either error or bags"),
        (lambda: sharp.plan(None, 2, 3, 1, bags=9.5), "bags must be a whole number"),
        (lambda: sharp.plan(0.1, 2, 3, 1, positive_rate=0), "above 0 and below 1"),
        (lambda: sharp.plan(0.1, 2, 3, 1, positive_rate=1), "above 0 and below 1"),
        (lambda: sharp.plan(0.1, 2, 3, 1, positive_rate=0.2, algorithm=3), "0.5 for Algorithm 3"),
        (lambda: sharp.bags_needed(0.5, 2, 3, 1), "error must be above 0 and below 0.5"),
        (lambda: sharp.bags_needed(0.1, 2, 3, 1, confidence=1), "confidence must be in"),
        (lambda: sharp.bags_needed(1e-9, 2, 3, 1), "takes more than 1e"),
        (lambda: sharp.plan(0.1, 2, 3, 1, ell=1, positive_rate=0.2), "not both"),
        (lambda: theory.sample_sizes.lemma_3_1(2, 0.1, 3), "epsilon must be in"),
        (lambda: theory.sample_sizes.lemma_4_2(0.1, 1, 3, 3), "delta must be in"),
        (lambda: theory.sample_sizes.theorem_1_3(0.1, 0.1, 3, 4, 2), "other than q/2"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
