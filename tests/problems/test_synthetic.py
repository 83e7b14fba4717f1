import numpy as np
import pytest
from scipy import stats

from llpverify.problems import Problem, fixed_count_bags
from llpverify.problems.synthetic import VARIANTS, draw_rows

PROBLEM = Problem([1.0, -2.0], [[4.0, 1.0], [1.0, 2.0]], [1.0, 1.0], 0.5)
N = 20_000


@pytest.mark.parametrize(
    ("variant", "law"),
    [
        ("gaussian", stats.norm()),
        ("heavy-tailed", stats.t(3)),
        ("skewed", stats.lognorm(1)),
        ("noisy", stats.norm()),
    ],
)
def test_the_first_feature_has_the_variants_law_with_the_problems_moments(variant, law):
    rows = draw_rows(PROBLEM, variant, N, np.random.default_rng(0)).rows
    assert stats.kstest((rows[:, 0] - 1) / 2 * law.std() + law.mean(), law.cdf).pvalue > 1e-4


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_noisy_variant_disobeys_the_halfspace(variant):
    data = draw_rows(PROBLEM, variant, N, np.random.default_rng(0))
    wrong = int(np.sum(data.labels != PROBLEM.target.labels(data.rows)))
    assert stats.binomtest(wrong, N, 0.1 * (variant == "noisy")).pvalue > 1e-4


def test_rows_given_their_labels_are_those_of_the_papers_oracle():
    rng = np.random.default_rng(0)
    ours = draw_rows(PROBLEM, "gaussian", N, rng, positives=N * 4 // 5)
    oracle = fixed_count_bags(PROBLEM, N // 5, 5, 4, rng)
    assert stats.ks_2samp(ours.rows[:, 0], oracle.rows[:, :, 0].ravel()).pvalue > 1e-4
