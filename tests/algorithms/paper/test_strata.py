import numpy as np
import pytest
from scipy import stats
from scipy.linalg import eigh

from llpverify.algorithms.paper import strata
from llpverify.problems import Bags


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_contrast_has_the_expectation_that_its_labels_predict(rng):
    """Unequal class variances must cancel, even when size and proportion go together."""
    sizes, counts = np.array([2, 2, 3, 9, 30, 30]), np.array([2, 1, 2, 1, 3, 3])
    labels = np.concatenate([np.arange(q) < k for q, k in zip(sizes, counts, strict=True)])
    noise = rng.standard_normal((len(labels), 2000))
    rows = np.where(labels[:, None], 2 + 3 * noise, noise / 2)
    bags = Bags(rows, sizes, counts * 1.0)
    for groups in (strata.types(bags), np.zeros(6, dtype=int)):
        layers = strata.Strata(bags, groups, np.ones(6, dtype=bool))
        draws = np.diag(layers.contrast(rows, bags.sums(rows)))
        assert abs(draws.mean() - 2**2 * layers.signal()) < 4 * draws.std() / np.sqrt(len(draws))


@pytest.mark.parametrize(("d", "above", "below"), [(10, 900, 99), (5, 40, 160), (2, 30, 30)])
def test_the_largest_root_is_passed_about_once_in_a_hundred(rng, d, above, below):
    def wishart(n):
        x = rng.standard_normal((n, d))
        return x.T @ x

    roots = np.array([eigh(wishart(above), wishart(below))[0][-1] for _ in range(2000)])
    assert 0.001 < np.mean(roots > strata._largest_root(d, above, below)) < 0.02


def test_each_size_and_count_is_a_type_of_its_own():
    sizes, counts = np.transpose([(q, k) for q in range(1, 30) for k in range(q + 1)])
    bags = Bags(np.zeros((sizes.sum(), 1)), sizes, counts + 0.1)
    assert len(set(strata.types(bags))) == len(sizes)
    assert (strata.has_both_labels(bags) == (counts % sizes != 0)).all()


@pytest.mark.parametrize("counts", [[1, 1, 1, 2, 2], [0, 4, 4, 1, 0]])
def test_the_signal_is_the_contrast_of_the_labels(counts):
    labels = (np.arange(4) < np.array(counts)[:, None]).astype(float)
    bags = Bags.from_array(labels[..., None], counts)
    layers = strata.Strata(bags, np.zeros(5, dtype=int), np.ones(5, dtype=bool))
    within, between = labels.var(axis=1, ddof=1).mean(), 4 * labels.mean(axis=1).var(ddof=1)
    assert layers.signal() == pytest.approx((5 - 1) * (within - between))
    assert layers.contrast(bags.rows, bags.sums(bags.rows)).item() == pytest.approx(layers.signal())


@pytest.mark.parametrize("counts", [[1] * 40, [0, 4] * 20])
@pytest.mark.parametrize("factor", [0.99, 1.01])
def test_bags_stand_out_just_past_the_largest_root(rng, counts, factor):
    """Their sums vary too little if the counts do, and else too much."""
    noise, means = rng.standard_normal((40, 4)), rng.standard_normal((40, 1))
    noise, means = noise - noise.mean(axis=1, keepdims=True), means - means.mean()
    ratio = factor * strata._largest_root(2, *((120, 39) if counts[0] else (39, 120)))
    within = ratio if counts[0] else 1 / ratio
    values = 3 + noise / np.linalg.norm(noise) * within**0.5 + means / np.linalg.norm(means) / 2
    bags = Bags.from_array(np.stack([values, 0 * values], axis=2), counts)
    layers = strata.Strata(bags, np.zeros(40, dtype=int), np.ones(40, dtype=bool))
    assert layers.stands_out(np.array([1.0, 0.0])) == (factor > 1)


@pytest.mark.parametrize(("above", "below"), [(900, 99), (40, 160)])
def test_in_one_dimension_the_largest_root_is_near_the_f_test(above, below):
    level = stats.f.sf(strata._largest_root(1, above, below) * below / above, above, below)
    assert 0.002 < level < 0.012
