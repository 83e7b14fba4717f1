import tracemalloc
from functools import partial
from itertools import repeat

import numpy as np
import pytest

from llpverify import reference
from llpverify.algorithms import chance
from llpverify.algorithms.paper import BagStream, learn_mean, learn_spectral
from llpverify.problems import (
    Bags,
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


@pytest.mark.parametrize("learn", [learn_spectral, learn_mean])
@pytest.mark.parametrize("failing", ["the rows", "the counts"])
def test_signal_must_show_in_both_the_rows_and_the_counts(rng, monkeypatch, learn, failing):
    flip, lead = (0.5, 9.0) if failing == "the rows" else (0.0, -0.1)
    rows = flipped_bags(random_problem("standard", 3, rng), 500, 5, 1, flip, rng).rows
    monkeypatch.setattr("llpverify.algorithms.paper.learners.lead_over_chance", lambda *_: lead)
    assert learn(Bags.from_array(rows, 1), rng).diagnosis.status == "undetermined"


@pytest.mark.parametrize(
    ("learn", "intercept"), [(learn_spectral, True), (learn_spectral, False), (learn_mean, False)]
)
def test_batches_give_the_halfspace_of_all_the_bags(rng, learn, intercept):
    rows = fixed_count_bags(random_problem("general", 4, rng), 300, 3, 1, rng).rows
    stream = BagStream(lambda: np.split(rows, [1, 70]), rows.shape, 1)
    streamed, held = (
        np.hstack(learn(bags, rng, fit_intercept=intercept).halfspace)
        for bags in (stream, Bags.from_array(rows, 1))
    )
    np.testing.assert_allclose(streamed, held, atol=1e-10)


def test_memory_does_not_grow_with_a_stream(monkeypatch):
    monkeypatch.setattr("llpverify.algorithms.paper.stream.SEARCH_ROWS", 5000)
    batch, peaks = np.random.default_rng(0).standard_normal((1000, 3, 2)), []
    for count in (10, 80):
        stream = BagStream(partial(repeat, batch, count), (1000 * count, 3, 2), 1)
        tracemalloc.start()
        learn_spectral(stream, None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 70_000  # Less than a byte for each further bag.


def test_a_stream_gets_no_intercept_from_the_mean(rng):
    with pytest.raises(ValueError, match="no intercept to a stream"):
        learn_mean(BagStream.of(np.ones((5, 3, 2)), 1), rng, fit_intercept=True)
