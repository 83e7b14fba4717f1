import numpy as np
import pytest
from scipy import stats

from llpverify.experiments.paired import paired_change

CELLS = np.repeat(np.arange(8), 10)


def errors(rng):
    """Cells whose errors span a factor of 100, of which two are erratic."""
    spread = np.where(CELLS < 2, 1.0, 0.07)
    return np.geomspace(0.003, 0.3, 8)[CELLS] * rng.lognormal(0, spread)


def test_other_random_numbers_raise_no_more_alarms_than_the_level():
    rng = np.random.default_rng(0)
    changes = [paired_change(errors(rng), errors(rng), CELLS) for _ in range(2000)]
    alarms = sum(change.mean > stats.t.isf(0.05, 79) * change.error for change in changes)
    assert stats.binomtest(alarms, 2000, 0.05, alternative="greater").pvalue > 1e-3
    assert sum(change.is_worse(1e-5) for change in changes) == 0


def test_ten_percent_more_error_is_caught_despite_erratic_cells():
    rng = np.random.default_rng(1)
    changes = [paired_change(errors(rng), 1.1 * errors(rng), CELLS) for _ in range(50)]
    assert all(change.is_worse(1e-3) for change in changes)
    assert np.mean([change.mean for change in changes]) == pytest.approx(0.095, abs=0.015)
    assert np.mean([change.detectable(1e-3) for change in changes]) < 0.1


@pytest.mark.parametrize("noise", [0.05, 0.15, 0.3])
def test_the_rise_that_it_says_it_would_catch_is_caught_nine_times_in_ten(noise):
    rng, cells = np.random.default_rng(3), np.arange(100) // 5
    pairs = rng.lognormal(0, noise * np.geomspace(0.3, 3, 100), (200, 2, 100))
    rise = np.median([paired_change(*pair, cells).detectable(1e-3) for pair in pairs[:20]])
    caught = sum(paired_change(old, (1 + rise) * new, cells).is_worse(1e-3) for old, new in pairs)
    assert stats.binomtest(caught, 200, 0.9, alternative="less").pvalue > 1e-3


@pytest.mark.parametrize("factor", [0.5, 1.0, 1.01])
def test_a_gain_or_a_trifle_is_not_worse(factor):
    before = np.random.default_rng(2).uniform(0.1, 0.2, 1000)
    assert not paired_change(before, factor * before).is_worse(1e-3)


def test_losses_of_zero_are_no_change():
    assert paired_change([0, 0, 0], [0, 0, 0]).mean == 0


@pytest.mark.parametrize(
    ("before", "after"), [([1], [2]), ([1, 2], [1, 2, 3]), ([1, -1], [1, 1]), ([1, 1], [1, np.nan])]
)
def test_what_cannot_be_tested_is_refused(before, after):
    with pytest.raises(ValueError, match=r"paired test|NaN"):
        paired_change(before, after)
