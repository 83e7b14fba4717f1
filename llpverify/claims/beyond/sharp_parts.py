"""The parts of the sharp error law: angle, threshold and sign (beyond the paper).

Each part is set against a direct sum or a simulation of that part alone. Neither uses any code of
the law or of the algorithms.
"""

from itertools import permutations, product

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator
from scipy.special import fdtri, gammaln, log_ndtr, logsumexp, ndtr, ndtri

import theory
from llpverify.arrays import Floats
from llpverify.claims.quadrature import class_law
from llpverify.claims.strategies import bag_types, dimensions, ells, grid, parameters
from llpverify.engine import Checks, Trial, claim, equal, function_of_means, mean_of, rate_of
from llpverify.engine.comparisons import Options
from theory import sharp
from theory.sharp import angle as angle_laws
from theory.sharp import counts
from theory.sharp.error import wrong_sign_at_origin, wrong_sign_with_offset
from theory.sharp.threshold import ThresholdLaw

TENTH = Options(rtol=0.1, resolution=0.1)


@claim(
    "sharp-law-angle",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{m}\,\frac{\mathbb{E}\,|M g|^2}{(\rho - 2)^2}",
    over=parameters(bag_types(6), d=dimensions(50), ell=ells(4)),
    corners=[{"q": 5, "k": 1, "d": 3, "ell": 0}],
)
def angle_by_direct_sum(q: int, k: int, d: int, ell: float) -> Checks:
    """The angle's variance is the sum over every row and pair that Algorithm 1 can draw.

    Let g and y hold a bag's coordinates along the normal and across it. The bag adds yᵀMg to
    Σ_D - ρ Σ_B, for a matrix M that the row and the pair fix, and that tilts r̂. Pooling averages M.
    """
    means, variances = np.transpose([class_law(ell, int(row < k)) for row in range(q)])
    second = np.diag(variances) + np.outer(means - means.mean(), means - means.mean())
    rows = np.array([np.outer(e, e) for e in np.eye(q)])
    pairs = np.array([np.outer(a - b, a - b) for a, b in permutations(np.eye(q), 2)])
    rho = np.trace(pairs.mean(axis=0) @ second) / np.trace(rows.mean(axis=0) @ second)
    drawn = (pairs[:, None] - rho * rows).reshape(-1, q, q)
    m, close = 1e12, Options(rtol=1e-8)  # The law keeps terms of order 1/m.
    for pooled, matrices in ((False, drawn), (True, drawn.mean(axis=0, keepdims=True))):
        squares = np.mean(matrices @ matrices, axis=0) / (m * (rho - 2) ** 2)
        variance = sharp.angle_variance(m, d, q, k, ell, 4, pooled)
        yield equal("E tan² α", (d - 1) * np.trace(squares @ second), variance, **close)
        law = angle_laws.pooled_spectral if pooled else angle_laws.printed_spectral
        signal = law(*np.array([m, d, q, k, ell])).signal
        yield equal("squared gap over the noise", 1 / np.trace(squares), signal, **close)
        if ell == 0 and 2 * k != q:
            of_mean = (d - 1) / (m * q**pooled * means.mean() ** 2)
            predicted = sharp.angle_variance(m, d, q, k, 0, 3, pooled)
            yield equal("E tan² α of Algorithm 3", of_mean, predicted, **close)


@claim(
    "sharp-law-few-bags",
    "Beyond the paper",
    formula=r"\tan^2\alpha \sim \chi^2_{d-1}/\chi^2_{\text{signal} - (d - 1)}",
    corners=[{"m": 60, "d": 8, "q": 3, "k": 1}, {"m": 16, "d": 2, "q": 2, "k": 1}],
    over=parameters(m=st.integers(20, 40), d=dimensions(4), q=st.just(4), k=st.just(2)),
    examples=1,
)
def angle_with_few_bags(trial: Trial, m: int, d: int, q: int, k: int) -> Checks:
    """With 5 to 20 bags a feature, the law still gives the pooled mean angle within 10%."""
    rows = trial.rng.standard_normal((trial.size(6000 / d), m, q, d))
    rows[..., 0] = abs(rows[..., 0]) * np.where(np.arange(q) < k, 1, -1)
    rows -= rows.mean(axis=(1, 2), keepdims=True)
    between, every = rows.mean(axis=2), rows.reshape(len(rows), -1, d)
    whiten = np.linalg.inv(np.linalg.cholesky(every.mT @ every))
    least = np.linalg.eigh(whiten @ between.mT @ between @ whiten.mT).eigenvectors[..., :1]
    normals = (whiten.mT @ least)[..., 0]
    angles = np.arccos(abs(normals[:, 0]) / np.linalg.norm(normals, axis=1))
    predicted = np.pi * sharp.mean_error(m, d, q, k, known_sign=True)
    yield equal("mean angle", mean_of(angles), predicted, **TENTH)


@claim(
    "sharp-law-counts",
    "Beyond the paper",
    formula=r"\Pr[\mathrm{Bin}(k, 1 - a) + \mathrm{Bin}(q - k, b) = k]",
    over=parameters(bag_types(12), angle=grid(0.05, 1.5, 20), ell=grid(0, 4, 4)),
    corners=[
        {"q": 2000, "k": 900, "angle": 0.5, "ell": 0.25},
        {"q": 20000, "k": 15000, "angle": 1.2, "ell": 1},
        {"q": 20000, "k": 5000, "angle": 0.05, "ell": 0},
        {"q": 120, "k": 40, "angle": 0.1, "ell": 3},
        {"q": 900, "k": 50, "angle": 1.4, "ell": 0},
        {"q": 3, "k": 1, "angle": 0.9, "ell": 30},
        {"q": 7, "k": 6, "angle": 1.2, "ell": 2.25},
    ],
    examples=5,
)
def counts_by_direct_sum(q: int, k: int, angle: float, ell: float) -> Checks:
    """The chance that a tilted plane satisfies a bag is the sum over all ways, at its peak too.

    A positive row falls below the plane with the chance a, and a negative one above it with b.
    Here these are integrals over the row's distance from the true plane.
    """
    roots = (np.arange(2000) + 0.5) / 2000  # Of the distance, so dense near the plane.

    def log_chance(side: int, tau: float, beyond: int) -> float:
        g = ell + (12 if side > 0 else -12 - ell) * roots**2
        mass = np.log(roots) - g**2 / 2
        crossing = log_ndtr(beyond * (g * np.cos(angle) - tau) / np.sin(angle))
        return float(logsumexp(mass + crossing) - logsumexp(mass))

    def log_binomial(above: Floats, n: int, log_below: Floats, log_above: Floats) -> Floats:
        ways = gammaln(n + 1) - gammaln(above + 1) - gammaln(n - above + 1)
        return np.asarray(ways + np.outer(log_above, above) + np.outer(log_below, n - above))

    tilt, above = np.array([[angle]]), np.arange(k + 1.0)
    for count in (k, q - k):
        law = ThresholdLaw(tilt, 1, q, k, ell, count)
        taus = law.peak.item() + np.sin(angle) / np.sqrt(q) * np.array([-1, -0.03, 0, 0.03, 1])
        ways = product((1, -1), (-1, 1))
        sides = np.array([[log_chance(side, tau, beyond) for tau in taus] for side, beyond in ways])
        predicted = np.array(counts.sides(tilt[0], ell, taus))
        # Against 800 nodes the law's 20 are off by up to 0.1%. Its spaced terms give six digits.
        chance = np.exp(sides)
        yield equal("a and b", chance, np.exp(predicted), scale=chance.clip(1e-6), rtol=5e-3)
        terms = log_binomial(above, k, *sides[:2]) + log_binomial(count - above, q - k, *sides[2:])
        summed = logsumexp(terms, axis=1)
        predicted = counts.log_count(counts.Sides(*sides), q, k, count)
        yield equal("log of the chance", summed, predicted, scale=1, rtol=1e-6)
        yield equal("best chance nearby", np.exp(summed.max()), law.best_chance.item(), rtol=5e-3)


@claim(
    "sharp-law-threshold",
    "Beyond the paper",
    formula=r"\text{density of } \tau \propto \Pr[\tau \text{ satisfies a bag}]\, e^{-2 z(\tau)^2}",
    over=parameters(
        m=st.integers(100, 200), q=st.just(2), k=st.just(1), angle=grid(0.2, 0.4), ell=grid(0, 0.5)
    ),
    corners=[
        {"m": 20, "q": 2, "k": 1, "angle": 0.03, "ell": 0},
        {"m": 30, "q": 3, "k": 1, "angle": 0.3, "ell": 6},
        {"m": 30, "q": 4, "k": 3, "angle": 0.1, "ell": 2.5},
        {"m": 5, "q": 40, "k": 20, "angle": 0.2, "ell": 0},
    ],
    examples=1,
)
def threshold_by_simulation(
    trial: Trial, m: int, q: int, k: int, angle: float, ell: float
) -> Checks:
    """Given the angle, the law gives the scatter of the best threshold within 10%.

    It gives the mean within a tenth of the scatter, or of the plane's own blur sin α if that is
    more. The cases have classes that overlap or stay apart, and bags that are seldom satisfied.
    """
    _, taus = _best_thresholds(_projections(trial.size(4000), m, q, k, angle, ell, trial.rng), k)
    law = ThresholdLaw(np.array([[angle]]), m, q, k, ell, k)
    places, chances = law.grid[0], law.chances()[0]
    mean = places @ chances
    scatter = np.sqrt((places - mean) ** 2 @ chances)
    measured = function_of_means(lambda a, b: np.sqrt(b - a**2), taus - mean, (taus - mean) ** 2)
    yield equal("standard deviation of τ", measured, scatter, **TENTH)
    unit = max(scatter, np.sin(angle))
    yield equal("mean of τ", mean_of(taus), mean, scale=unit, rtol=0.1, resolution=0.1)
    yield equal("total chance", chances.sum(), 1, rtol=1e-5)  # Each end leaves out about e^-14.


@claim(
    "sharp-law-sign",
    "Beyond the paper",
    formula=r"\Pr[-\hat r \text{ satisfies more bags than } \hat r]",
    over=parameters(
        m=st.integers(10, 30),
        q=st.just(5),
        k=st.integers(2, 3),
        angle=grid(0.3, 0.6),
        ell=st.just(0),
    ),
    corners=[
        {"m": 4, "q": 31, "k": 15, "angle": 0.3, "ell": 0},
        {"m": 1, "q": 60, "k": 28, "angle": 0.5, "ell": 0},
        {"m": 2, "q": 60, "k": 20, "angle": 1.25, "ell": 0},
        {"m": 15, "q": 20, "k": 7, "angle": 0.3, "ell": 0.7},
    ],
    examples=1,
)
def sign_by_simulation(trial: Trial, m: int, q: int, k: int, angle: float, ell: float) -> Checks:
    """Given the angle, the law gives the chance of a wrong sign within 0.04."""
    ranked = _projections(trial.size(4000), m, q, k, angle, ell, trial.rng)
    tilt, close = np.array([[angle]]), Options(scale=1, rtol=0.04, resolution=0.04)
    if ell == 0:
        above = (ranked > 0).sum(axis=2)
        right, wrong = (
            (above == count).sum(axis=1) - abs(above - count).mean(axis=1) / (q + 1)
            for count in (k, q - k)
        )
        is_wrong = np.where(right == wrong, trial.rng.random(len(right)) < 0.5, right < wrong)
        predicted = wrong_sign_at_origin(tilt, m, q, k).item()
        yield equal("wrong sign of Algorithm 2", rate_of(is_wrong), predicted, **close)
    right, wrong = (_best_thresholds(ranked, count)[0] for count in (k, q - k))
    laws = (ThresholdLaw(tilt, m, q, k, ell, count) for count in (k, q - k))
    predicted = wrong_sign_with_offset(*laws).item()
    yield equal("wrong sign of Algorithm 4", rate_of(right < wrong), predicted, **close)


@claim(
    "sharp-law-whole",
    "Beyond the paper",
    formula=r"\mathbb{E}\,\mathrm{error} = \int \mathrm{error}(\alpha, \tau, \pm)\,"
    r"\mathrm{d}P(\pm \mid \alpha)\,\mathrm{d}P(\tau \mid \alpha)\,\mathrm{d}P(\alpha)",
    over=parameters(bag_types(9), m=st.integers(40, 400), d=dimensions(4), ell=ells(1.5)),
    corners=[
        {"q": 21, "k": 10, "m": 25, "d": 3, "ell": 0},
        {"q": 4, "k": 2, "m": 25, "d": 2, "ell": 0},
        {"q": 9, "k": 7, "m": 20, "d": 3, "ell": -0.5},
    ],
    examples=1,
)
def whole_by_direct_sum(q: int, k: int, m: int, d: int, ell: float) -> Checks:
    """The error's mean and tail are the sums over the three parts, to 2% and to 0.02.

    The sum here takes 100 equally likely angles, so it places a tail to 0.005, and misses about 1%
    of the mean. The law interpolates between 21 angles.
    """
    law = angle_laws.pooled_spectral(*np.array([m, d, q, k, ell]))
    ratios = fdtri(d - 1, law.freedom, (np.arange(100)[:, None] + 0.5) / 100)
    angle = np.arctan(np.sqrt(law.scale * ratios * (d - 1) / law.freedom))
    right, flipped = (ThresholdLaw(angle, m, q, k, ell, count) for count in (k, q - k))
    errors = theory.whitened_disagreement(angle, ell, right.grid)
    if_wrong = 1 - theory.whitened_disagreement(angle, ell, flipped.peak)
    parts = {4: (errors, right.chances(), wrong_sign_with_offset(right, flipped), if_wrong)}
    if ell == 0:
        parts[2] = (
            angle / np.pi,
            np.ones(1),
            wrong_sign_at_origin(angle, m, q, k),
            1 - angle / np.pi,
        )
    for algorithm, (errors, chances, wrong, if_wrong) in parts.items():
        wrong, at = wrong * (2 * k != q), (m, d, q, k, ell, algorithm)
        plain = (chances * errors).sum(axis=1).mean()
        mean = np.mean(wrong * if_wrong + (1 - wrong) * (chances * errors).sum(1, keepdims=True))
        yield equal("mean error", mean, sharp.mean_error(*at), rtol=0.02)
        yield equal("with the sign known", plain, sharp.mean_error(*at, known_sign=True), rtol=0.02)
        target = min(plain, 0.4)
        tail = np.mean(wrong + (1 - wrong) * (chances * (errors > target)).sum(1, keepdims=True))
        yield equal("tail", tail, sharp.failure_probability(target, *at), scale=1, rtol=0.02)


def _projections(
    runs: int, m: int, q: int, k: int, angle: float, ell: float, rng: Generator
) -> Floats:
    """Each bag's rows along a normal at this angle to the true one, sorted: (runs, m, q)."""
    side = np.where(np.arange(q) < k, 1, -1)
    g = -side * ndtri((1 - rng.random((runs, m, q))) * ndtr(-side * ell))
    return np.asarray(np.sort(g * np.cos(angle) + rng.standard_normal(g.shape) * np.sin(angle)))


def _best_thresholds(ranked: Floats, count: int) -> tuple[Floats, Floats]:
    """For each run, the score and the middle of the stretch that satisfies the most bags.

    The score is that number of bags, plus a fraction that favours the wider stretch on a tie.
    """
    ends = np.concatenate([ranked[..., -count - 1], ranked[..., -count]], axis=1)
    satisfied = np.where(ends.argsort() < ranked.shape[1], 1, -1).cumsum(axis=1)[:, :-1]
    ends.sort()
    widths = np.diff(ends)
    scores = satisfied + widths / (1 + widths)
    best = np.arange(len(ends)), scores.argmax(axis=1)
    return scores[best], ends[best] + widths[best] / 2
