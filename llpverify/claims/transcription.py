"""The pooled Algorithms 1 to 4, written a second time, as the standard that learners are held to.

They share no code with ``llpverify.algorithms``, and take another route wherever there is one.
The paper leaves ties open, so each algorithm returns every answer that it could give.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from llpverify.arrays import Floats


class Answers(NamedTuple):
    """The halfspaces pos(signs[i] · normal·x + offsets[i]), which are all equally good."""

    normal: Floats
    offsets: Floats
    signs: Floats


def algorithm_1(bags: Floats) -> tuple[Floats, Floats, Floats]:
    """μ_B, Σ_B and Σ_D over all rows and all pairs, by an analysis of variance."""
    m, q, d = bags.shape
    means = np.full(q, 1 / q) @ bags
    mu_B = means.mean(axis=0)
    within, between = (bags - means[:, None]).reshape(m * q, d), means - mu_B
    scatter = within.T @ within
    return mu_B, scatter / (m * q) + between.T @ between / m, 2 * scatter / (m * (q - 1))


def algorithm_2(bags: Floats, k: int) -> Answers:
    """The direction of greatest ρ, with the sign that satisfies more bags."""
    return best_signs(bags, k, _greatest_ratio(bags))[1]


def algorithm_3(bags: Floats, k: int) -> Answers:
    """The direction of the mean row, or the opposite one if most rows are negative."""
    m, q, d = bags.shape
    total = np.ones(m * q) @ bags.reshape(m * q, d)
    return Answers(total / np.linalg.norm(total), np.zeros(1), np.sign([2.0 * k - q]))


def algorithm_4(bags: Floats, k: int) -> Answers:
    """The direction of greatest ρ, with the sign and the offset that satisfy the most bags."""
    return best_planes(bags, k, _greatest_ratio(bags))[1]


def best_signs(bags: Floats, k: int, normal: Floats) -> tuple[float, Answers]:
    """The greater share of bags that pos(±normal·x) satisfies, and the signs that reach it."""
    signs = np.array([1.0, -1.0])
    shares = np.array([satisfied(bags, k, sign * normal) for sign in signs])
    signs = signs[shares == shares.max()]
    return float(shares.max()), Answers(normal, 0 * signs, signs)


def best_planes(bags: Floats, k: int, normal: Floats) -> tuple[float, Answers]:
    """The greatest share of bags that a plane with this normal satisfies, and the planes that do.

    A threshold that rises satisfies a bag from its (k + 1)-th largest projection to its k-th
    largest. The answers are the ends of the stretches on which the most bags are satisfied.
    """
    m, q, d = bags.shape
    rising = np.sort((bags.reshape(m * q, d) @ normal).reshape(m, q), axis=1)
    ends, depths = [], []
    for falling in (rising[:, ::-1], -rising):
        events = np.concatenate([falling[:, k - 1], falling[:, k]])
        order = np.argsort(events)
        ends.append(events[order])
        depths.append(np.cumsum(np.where(order < m, -1, 1)))
    most = np.max(depths)
    side, start = np.nonzero(np.array(depths) == most)
    thresholds = np.array(ends)[side, [start, start + 1]].ravel()
    return float(most / m), Answers(normal, -thresholds, np.tile(1.0 - 2 * side, 2))


def closest(bags: Floats, k: int, answers: Answers) -> int:
    """The index of the answer that, over all the bags, finds closest to k positive rows a bag."""
    m, q, d = bags.shape
    projections = bags.reshape(m * q, d) @ answers.normal
    planes = zip(answers.offsets, answers.signs, strict=True)
    return int(np.argmin([abs(np.count_nonzero(s * projections > -c) - m * k) for c, s in planes]))


def satisfied(bags: Floats, k: int, normal: Floats, offset: float = 0.0) -> float:
    """The share of the bags in which the halfspace finds exactly k positive rows."""
    m, q, d = bags.shape
    positive = (bags.reshape(m * q, d) @ normal + offset > 0).reshape(m, q)
    return float(np.mean(positive @ np.ones(q) == k))


def _greatest_ratio(bags: Floats) -> Floats:
    """The top eigenvector of the generalised problem Σ_D r = ρ Σ_B r."""
    _, Sigma_B, Sigma_D = algorithm_1(bags)
    top = eigh(Sigma_D, Sigma_B, subset_by_index=[len(Sigma_B) - 1] * 2)[1][:, 0]
    return np.asarray(top / np.linalg.norm(top))
