"""The standard for learners, against the paper's steps done one pair or threshold at a time."""

from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy.linalg import sqrtm

from llpverify.claims import transcription
from llpverify.claims.learners import miss
from llpverify.problems import fixed_count_bags, random_problem
from llpverify.scoring import exact_error


@pytest.fixture(params=[(2, 1), (3, 2), (7, 2)], ids=str)
def sample(request):
    rng, (q, k) = np.random.default_rng(0), request.param
    problem = random_problem("general", 3, rng, offset=True)
    return problem, fixed_count_bags(problem, 40, q, k, rng).rows, k


def test_the_moments_and_the_direction_are_those_of_all_rows_and_pairs(sample):
    _, bags, k = sample
    rows = bags.reshape(-1, 3)
    z = np.array([a - b for bag in bags for a, b in permutations(bag, 2)])
    literal = rows.mean(axis=0), np.cov(rows.T, bias=True), z.T @ z / len(z)
    for found, expected in zip(transcription.algorithm_1(bags), literal, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-12)
    root = np.linalg.inv(sqrtm(literal[1]))
    normal = root @ np.linalg.eigh(root @ literal[2] @ root)[1][:, -1]
    cosine = transcription.algorithm_2(bags, k).normal @ normal / np.linalg.norm(normal)
    assert abs(cosine) == pytest.approx(1)


def test_the_best_planes_are_the_ends_of_the_best_of_all_thresholds(sample):
    _, bags, k = sample
    normal, found = transcription.algorithm_4(bags, k).normal, {}
    for sign in (1, -1):
        ends = np.sort(sign * bags @ normal, axis=None)
        for low, high in pairwise(ends):
            counts = (sign * bags @ normal > (low + high) / 2).sum(axis=1)
            found.setdefault(np.mean(counts == k), set()).update({(sign, -low), (sign, -high)})
    best, answers = transcription.best_planes(bags, k, normal)
    assert best == pytest.approx(max(found))
    planes = sorted(set(zip(answers.signs, answers.offsets, strict=True)))
    np.testing.assert_allclose(planes, sorted(found[max(found)]))


def test_the_score_of_several_answers_is_the_exact_error_of_each(sample):
    problem, bags, k = sample
    normal, offsets, signs = answers = transcription.algorithm_4(bags, k)
    each = [exact_error(problem, (s * normal, c)) for c, s in zip(offsets, signs, strict=True)]
    np.testing.assert_allclose(miss(problem, *answers).error, each)
