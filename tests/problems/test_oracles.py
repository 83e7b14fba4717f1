"""What the claims leave out: the other oracles' labels, and bad arguments."""

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import binom

from llpverify import reference
from llpverify.problems import (
    Halfspace,
    Problem,
    bags_from,
    flipped_bags,
    iid_bags,
    mixed_count_bags,
    random_problem,
    shaped_problem,
)
from llpverify.verification import assert_holds, equal, mean_of, rate_of

GOOD = {"mean": [0, 0], "cov": np.eye(2), "normal": [1, 0], "offset": 0, "m": 5, "q": 3, "k": 1}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda p, m, rng: mixed_count_bags(p, m, 2, [0.2, 0.1, 0.7], rng), [0.2, 0.1, 0.7]),
        (lambda p, m, rng: flipped_bags(p, m, 2, 1, 0.1, rng), [0.09, 0.82, 0.09]),
        (lambda p, m, rng: iid_bags(p, m, 2, rng), binom.pmf(range(3), 2, ndtr(-0.7))),
    ],
    ids=["mixed", "flipped", "iid"],
)
def test_label_sums_have_their_law_and_the_rows_their_labels(draw, law, rng):
    problem = shaped_problem(3, rng, ell=0.7, condition=10, shift=2)
    sample = draw(problem, 40_000, rng)
    assert np.array_equal(problem.target.labels(sample.rows), sample.labels)
    assert_holds(equal("Pr[K = k]", rate_of(sample.counts[:, None] == range(3)), law, scale=1))


def uniform(n, rng):
    return rng.random((n, 2))


def test_bags_of_any_rows_have_each_class_in_random_places(rng):
    target = Halfspace(np.array([1.0, 0.0]), -0.9)
    rows, labels = bags_from(uniform, target, 20_000, 3, 2, rng)
    assert np.array_equal(target.labels(rows), labels)
    assert (labels.sum(axis=1) == 2).all()
    assert_holds(equal("place", rate_of(labels), 2 / 3))
    assert_holds(equal("positive rows", mean_of(rows[labels]), [0.95, 0.5]))
    assert_holds(equal("negative rows", mean_of(rows[~labels]), [0.45, 0.5]))


@pytest.mark.parametrize(
    ("rows", "offset", "cause"),
    [
        (uniform, -2, "label 1 is too rare"),
        (lambda n, rng: rng.random(n), 0, "must have shape"),
        (lambda n, rng: np.full((n, 2), np.nan), 0, "NaN"),
    ],
)
def test_rows_that_cannot_fill_a_bag_are_refused(rows, offset, cause, rng):
    with pytest.raises(ValueError, match=cause):
        bags_from(rows, ([1, 0], offset), 5, 3, 1, rng)


def test_the_length_of_the_normal_does_not_matter():
    def bags(length):
        scaled = GOOD | {"normal": [3 * length, 4 * length], "offset": length}
        return reference.sample_bags(**scaled, rng=np.random.default_rng(0))

    for length in (1e-200, 1e200):
        np.testing.assert_allclose(bags(length), bags(1), rtol=0, atol=1e-14)


def test_a_shaped_problem_has_its_shape(rng):
    problem = shaped_problem(4, rng, ell=-2, condition=100, shift=3, smallest=0.5)
    assert np.linalg.eigvalsh(problem.cov)[[0, -1]] == pytest.approx([0.5, 50])
    assert (problem.ell, np.linalg.norm(problem.mean)) == pytest.approx((-2, 3))


def test_the_families_differ_as_named(rng):
    standard, centred = (random_problem(name, 3, rng) for name in ("standard", "centred"))
    assert np.array_equal(standard.cov, np.eye(3))
    assert (centred.mean.any(), centred.ell) == (False, 0)
    assert random_problem("general", 3, rng, offset=True).mean.all()


def test_one_dimension(rng):
    sample = iid_bags(Problem([1], [[4]], [-1], 0.5), 100, 2, rng)
    assert np.array_equal(sample.rows[..., 0] < 0.5, sample.labels)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"k": 0}, r"k .* 1\.\.2"),
        ({"k": 3}, r"k .* 1\.\.2"),
        ({"k": 1.5}, "whole number"),
        ({"m": 0}, "number of bags"),
        ({"m": 10**12}, "past the limit"),
        ({"cov": np.ones((2, 2))}, "singular"),
        ({"cov": [[1, 0.5], [0, 1]]}, "symmetric"),
        ({"mean": [0, np.nan]}, "mean contains NaN"),
        ({"mean": [0, 0, 0]}, "shapes"),
        ({"normal": [0, 0]}, "zero vector"),
    ],
)
def test_a_bad_argument_is_named(change, cause, rng):
    with pytest.raises(ValueError, match=cause):
        reference.sample_bags(**GOOD | change, rng=rng)


def test_a_seed_is_not_a_generator():
    with pytest.raises(TypeError, match="Generator"):
        reference.sample_bags(**GOOD, rng=0)


def test_a_plane_passes_through_the_origin_by_default():
    assert Problem([0.0], [[1.0]], [0.5]).ell == 0
