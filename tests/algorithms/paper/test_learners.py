import numpy as np
import pytest
from scipy.linalg import eigh

from llpverify import reference
from llpverify.algorithms import chance
from llpverify.algorithms.paper import learn_mean, learn_spectral, strata
from llpverify.problems import (
    Bags,
    Halfspace,
    fixed_count_bags,
    flipped_bags,
    iid_bags,
    mixed_count_bags,
    random_problem,
    shaped_problem,
)
from llpverify.scoring import exact_error


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def joined(samples):
    parts = [Bags.from_array(sample.rows, sample.counts) for sample in samples]
    fields = ("rows", "sizes", "counts")
    return Bags(*(np.concatenate([getattr(part, name) for part in parts]) for name in fields))


def uniform(problem, m, q, counts, rng):
    return mixed_count_bags(problem, m, q, np.bincount(counts, minlength=q + 1) / len(counts), rng)


MIXES = {
    "over-dispersed": (lambda p, r: [uniform(p, 2000, 10, [1, 9], r)], "bottom"),
    "exactly binomial variance": (lambda p, r: [uniform(p, 4000, 4, [1, 3], r)], "Remark 1.1"),
    "i.i.d.": (lambda p, r: [iid_bags(p, 3000, 10, r)], "Remark 1.1"),
    "sizes": (lambda p, r: [fixed_count_bags(p, 500, q, 1, r) for q in range(2, 8)], "top"),
    "no type twice": (
        lambda p, r: [fixed_count_bags(p, 1, q, q // 3, r) for q in range(3, 500)],
        "top",
    ),
    "one-label": (lambda p, r: [uniform(p, 500, 5, [0, 5], r)], "bottom"),
    "single rows": (lambda p, r: [iid_bags(p, 3000, 1, r), iid_bags(p, 1, 2, r)], "bottom"),
}


@pytest.mark.parametrize("mix", MIXES)
@pytest.mark.parametrize("intercept", [False, True])
def test_spectral_learns_from_every_mix(rng, mix, intercept):
    draw, route = MIXES[mix]
    problem = shaped_problem(5, rng, ell=0.7 * intercept, condition=100, shift=3 * intercept)
    learned = learn_spectral(joined(draw(problem, rng)), rng, fit_intercept=intercept)
    assert exact_error(problem, learned.halfspace) < 0.05
    assert route in learned.diagnosis.method
    assert learned.diagnosis.status == "unchecked"


@pytest.mark.parametrize("mix", MIXES)
def test_mean_learns_from_every_mix(rng, mix):
    problem = random_problem("standard", 5, rng)
    learned = learn_mean(joined(MIXES[mix][0](problem, rng)), rng, fit_intercept=False)
    assert exact_error(problem, learned.halfspace) < 0.05
    assert learned.diagnosis.status == "unchecked"


@pytest.mark.parametrize("pooled", [False, True])
def test_one_type_gives_the_papers_algorithms(rng, pooled):
    rows = fixed_count_bags(random_problem("standard", 4, rng), 200, 5, 1, rng).rows
    bags = Bags.from_array(rows, 1)
    for mixed, paper, intercept in [
        (learn_spectral, reference.learn_general, True),
        (learn_spectral, reference.learn_centered, False),
        (learn_mean, reference.learn_mean, False),
    ]:
        ours = mixed(bags, np.random.default_rng(1), fit_intercept=intercept, pooled=pooled)
        theirs = paper(rows, 1, np.random.default_rng(1), pooled=pooled)
        expected = np.hstack(theirs if intercept else [theirs, 0])
        np.testing.assert_allclose(np.hstack(ours.halfspace), expected, atol=1e-12)


def test_as_printed_takes_the_commonest_type_with_both_labels(rng):
    problem = random_problem("standard", 2, rng)
    bags = joined([uniform(problem, m, 3, [k], rng) for m, k in [(900, 0), (50, 2), (800, 1)]])
    for learn in (learn_spectral, learn_mean):
        learned = learn(bags, rng, fit_intercept=False, pooled=False)
        assert "the 800 bags with q = 3 and k = 1" in learned.diagnosis.method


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


def test_the_lead_of_an_unrelated_halfspace_is_at_most_standard_normal(rng):
    sizes = rng.integers(1, 12, 200)
    counts, halfspace = rng.binomial(sizes, 0.5) * 1.0, Halfspace(np.ones(1))
    draws = rng.standard_normal((1000, sizes.sum(), 1))
    leads = [chance.lead_over_chance(Bags(rows, sizes, counts), halfspace) for rows in draws]
    assert np.mean(leads) < 4 / np.sqrt(1000)
    assert np.std(leads) == pytest.approx(1, abs=4 / np.sqrt(2 * 1000))


@pytest.mark.parametrize("learn", [learn_spectral, learn_mean])
@pytest.mark.parametrize("varied", [False, True])
def test_counts_that_ignore_the_rows_are_undetermined(rng, learn, varied):
    problem, noticed = random_problem("standard", 5, rng), 0
    for _ in range(50):
        rows = flipped_bags(problem, 300, 10, 8, 0.5, rng).rows
        bags = Bags.from_array(rows, rng.integers(11, size=300) if varied else 8)
        noticed += (
            learn(bags, rng, fit_intercept=True).diagnosis.message == chance.NO_SIGNAL.message
        )
    assert noticed >= 46  # At two tests of 1%, five misses have a chance of 0.003.


def test_bags_that_differ_for_another_reason_are_undetermined(rng):
    rows = rng.standard_normal((100, 1, 3)) + rng.standard_normal((100, 20, 3))
    bags = Bags.from_array(rows, rng.permutation(np.arange(100) % 21))
    assert (
        learn_spectral(bags, rng, fit_intercept=True).diagnosis.message == chance.NO_SIGNAL.message
    )


def test_bags_without_signal_are_refused(rng):
    rows = rng.standard_normal((100, 4, 2))
    with pytest.raises(ValueError, match="no signal for the spectral algorithm"):
        learn_spectral(
            Bags(rows.reshape(-1, 2), np.array([399, 1]), np.array([99.0, 1])),
            rng,
            fit_intercept=True,
        )
    with pytest.raises(ValueError, match=r"no signal for Algorithm 3.*balanced"):
        learn_mean(Bags.from_array(rows, 2), rng, fit_intercept=False)


def test_mean_notices_rows_that_are_not_standard(rng):
    rows = fixed_count_bags(random_problem("centred", 10, rng), 500, 10, 8, rng).rows
    assert (
        "N(0, I)"
        in learn_mean(Bags.from_array(rows, 8), rng, fit_intercept=False).diagnosis.message
    )
