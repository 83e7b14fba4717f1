"""The chance that the complement satisfies more bags, so that the learner takes the wrong sign.

It matters for few bags, and for large or nearly balanced ones. There is a row for each angle.
"""

import numpy as np
from scipy.special import betainc, chndtr, ive, log_ndtr, ndtr

from theory._domain import Floats, floats
from theory.sharp.counts import Sides, log_count, sides
from theory.sharp.search import Search

_NORMAL_FROM = 1e5
"""From this many bags on, a binomial count is taken as normal, which is far cheaper."""


def at_origin(angle: Floats, m: float, q: int, k: int) -> Floats:
    """Algorithm 2: two binomial counts, taken as Poisson with the same large-deviation rate.

    On a tie, the sign with the closer counts wins.
    """
    at = sides(angle, 0.0, np.zeros_like(angle))
    roots = np.exp([log_count(at, q, k, count) / 2 for count in (k, q - k)])
    lead = np.clip((roots[0] - roots[1]) ** 2, 1e-300, 1 - 1e-15)
    roots *= np.sqrt(-m * np.log1p(-lead) / lead)
    right, wrong = np.minimum(roots - np.maximum(0, roots[1] - 100), 200)  # Only the gap counts.
    ahead = chndtr(2 * wrong**2, 2, 2 * right**2)
    tied = ive(0, 2 * right * wrong) * np.exp(-((right - wrong) ** 2))
    miss = angle / np.pi
    closeness = abs(k - q / 2) * (1 - 2 * miss) * np.sqrt(m / (q * miss * (1 - miss)))
    return floats(ahead + tied * ndtr(-closeness))


def with_offset(right: Search, wrong: Search) -> Floats:
    """Algorithm 4: each sign scores the bags that its best threshold satisfies; ties are even."""
    m = round(right.m)
    low, high = m * wrong.best_chance, m * right.best_chance
    low, high = np.maximum(0, low - 5 * np.sqrt(low)), np.minimum(m, high + 6 * np.sqrt(high) + 6)
    scores, ends = np.round(low + (high - low) * np.linspace(0, 1, 40)), ((0, 0), (1, 1))
    wrong_above = np.pad(-np.expm1(_log_at_most(wrong, m, scores)), ends, constant_values=(1, 0))
    right_below = np.pad(np.exp(_log_at_most(right, m, scores)), ends, constant_values=(0, 1))
    overtaken = np.vecdot(-np.diff(wrong_above), right_below[:, 1:] + right_below[:, :-1]) / 2
    return floats(overtaken[:, None].clip(0, 1))


def _log_at_most(search: Search, m: int, scores: Floats) -> Floats:
    """log Pr[no threshold satisfies more than ``scores`` bags], by Poisson clumping.

    The count is binomial at the peak. As τ moves away, bags enter and leave, and a climb past the
    score starts a new clump unless the count was just there. A walk that drifts down was not, with
    chance ``drift``; at the mean, the chance is 1/E[depth], or √(π/2) over a standard deviation.
    """
    at = search.sides(search.grid[:, ::8])
    steps = Sides(*(side[:, :-1] for side in at)), Sides(*(side[:, 1:] for side in at))
    ends = np.sort([search.log_satisfied(end) for end in steps], axis=0)[:, :, None]
    enter, leave = ends - search.log_satisfied(*steps)[:, None]
    p, past = np.exp(ends).mean(axis=0).clip(1e-100, 1 - 1e-15), scores[..., None] + 1
    climbs = past * enter * np.expm1(_log_binomial(past, m, p) - _log_binomial(past - 1, m, p))
    drift = 1 - (m - past) * p * leave / ((1 - p) * past * np.maximum(enter, 1e-100))
    fresh = np.minimum(1, (drift + np.hypot(drift, np.sqrt(2 * np.pi / (past * (1 - p))))) / 2)
    return floats(_log_binomial(scores, m, search.best_chance) - np.vecdot(climbs, fresh))


def _log_binomial(most: Floats, m: int, p: Floats) -> Floats:
    """log Pr[Binomial(m, p) ≤ most], accurate in both tails."""
    if m >= _NORMAL_FROM:
        logs = log_ndtr((most + 0.5 - m * p) / np.sqrt(m * p * (1 - p) + 1e-15)).clip(-200)
    else:
        low, above, rest = most + 0.5 < m * p, most + 1, np.maximum(m - most, 1)
        tail = betainc(np.where(low, rest, above), np.where(low, above, rest), abs(low - p))
        logs = np.where(low, np.log(tail.clip(1e-90)), np.log1p(-tail.clip(0, 0.99)))
    return np.where(most >= m, 0, logs)
