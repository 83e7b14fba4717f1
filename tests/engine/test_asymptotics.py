import numpy as np
import pytest
from scipy.stats import expon

from llpverify.engine import Estimate, Trial, equal, mean_of
from llpverify.engine.asymptotics import exponent_of, pac_guarantee, quantile_of
from llpverify.errors import InputError


@pytest.fixture
def trial():
    return Trial(np.random.default_rng(0), np.random.default_rng(1))


@pytest.mark.parametrize("delta", [0.3, 0.01, 0.001])
def test_runs_that_never_miss_show_the_guarantee_at_the_first_try(delta, trial):
    found = pac_guarantee(trial, lambda m, n: np.full(n, 1 / m), epsilon=0.1, delta=delta, m=9.5)
    assert found.rules_out(0.03)
    assert trial.tried["m"] == (10, 10)


@pytest.mark.parametrize("miss", [0.2, np.nan, np.inf])
def test_too_many_misses_refute_the_guarantee(miss, trial):
    def errors(m, runs):
        return np.where(np.arange(runs) % 20, 0, miss)

    assert pac_guarantee(trial, errors, epsilon=0.1, delta=0.01, m=1).p_values < 1e-9


def test_the_test_of_a_quantile_is_exact_and_its_error_is_calibrated(trial):
    found = [quantile_of(row, 0.9) for row in trial.rng.exponential(size=(1000, 200))]
    truth = expon.ppf(0.9)
    for side in (1, -1):  # Whole counts make a test at 5% one at 3% to 5%; 1000 runs add ± 2%.
        assert 0.01 < np.mean([each.p_value(truth, side) < 0.05 for each in found]) < 0.07
    values, errors = np.transpose([(each.value, each.standard_error) for each in found])
    assert errors.mean() == pytest.approx(values.std(), rel=4 / np.sqrt(2000))


def test_ties_refute_no_quantile():
    assert equal("median", quantile_of(np.ones(100), 0.5), 1, rtol=0).p_values == 1


def test_the_error_of_an_exponent_is_calibrated(trial):
    x = np.geomspace(1, 100, 5)
    samples = trial.rng.chisquare(5, (5, 40, 2000)) * x[:, None, None] ** -1.5
    found = exponent_of(x, [mean_of(each) for each in samples])
    scores = (found.value + 1.5) / found.standard_error
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=4 / np.sqrt(2000))


ONE = Estimate(1, 0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: pac_guarantee(t, lambda m, n: [0], epsilon=1, delta=0.1, m=5), "60 numbers"),
        (lambda t: pac_guarantee(t, lambda m, n: [0], epsilon=1, delta=0, m=5), "delta must"),
        (lambda t: quantile_of([1, 2, 3], 95), "between 0 and 1"),
        (lambda t: quantile_of([1, 2, np.nan], 0.5), "NaN"),
        (lambda t: exponent_of([1, 1], [ONE, ONE]), "different values"),
        (lambda t: exponent_of([0, 1], [ONE, ONE]), "positive"),
        (lambda t: exponent_of([1, 2, 3], [ONE, ONE]), "an estimate each"),
    ],
)
def test_a_bad_argument_is_named(call, cause, trial):
    with pytest.raises(InputError, match=cause):
        call(trial)
