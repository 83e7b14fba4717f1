import numpy as np
import pytest
from scipy import stats

from llpverify.experiments.paired import LEVEL, paired_change, time_change


def versions(rng, pairs, noise=0.2):
    """Data sets whose losses differ widely, and two runs on them with other random numbers."""
    return rng.lognormal(-3, 0.5, pairs) * rng.lognormal(0, noise, (2, pairs))


@pytest.mark.parametrize("change", [paired_change, time_change])
@pytest.mark.parametrize("pairs", [5, 40])
def test_a_rise_of_the_margin_passes_about_as_rarely_as_the_level(change, pairs):
    rng = np.random.default_rng(0)
    runs = (versions(rng, pairs) for _ in range(1000))
    passed = sum(change(old, 1.1 * new).verdict(0.1) in ("same", "better") for old, new in runs)
    assert stats.binomtest(passed, 1000, LEVEL, alternative="greater").pvalue > 1e-3


def test_the_pairs_that_it_asks_for_are_enough_and_a_quarter_of_them_are_not():
    rng = np.random.default_rng(1)
    needed = paired_change(*versions(rng, 2000)).pairs_needed(0.1)

    def undecided(pairs):
        return sum(paired_change(*versions(rng, pairs)).high >= 0.1 for _ in range(300))

    assert stats.binomtest(undecided(needed), 300, 0.01, alternative="greater").pvalue > 1e-3
    assert undecided(needed // 4) > 60


def test_a_rise_in_the_erratic_data_sets_counts_in_full():
    before = np.repeat([0.01, 0.3], 50)
    after = before * np.r_[np.ones(50), np.tile([0.8, 1.5], 25)]
    change = paired_change(before, after)
    assert change.estimate == pytest.approx(after.mean() / before.mean() - 1)
    assert change.verdict(0.1) == "worse"


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([0] * 3, [0] * 3, "same"),
        ([0] * 3, [0.1] * 3, "worse"),
        ([0] * 3, [0, 0, 0.1], "undecided"),
        ([0.1] * 2, [0.1] * 2, "undecided"),
        ([0.1], [0.9], "undecided"),
        ([0.1] * 99, [0.099] * 99, "same"),
    ],
)
def test_verdicts_at_the_edges(before, after, verdict):
    assert paired_change(before, after).verdict(0.1) == verdict


@pytest.mark.parametrize(
    ("before", "after"), [([], []), ([1, 2], [1, 2, 3]), ([1, -1], [1, 1]), ([1, 1], [1, np.nan])]
)
def test_what_cannot_be_tested_is_refused(before, after):
    with pytest.raises(ValueError, match=r"paired test|NaN"):
        paired_change(before, after)
