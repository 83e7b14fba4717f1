"""What the algorithms read of the oracle's bags, sampled at a cost that does not grow with m.

Whiten, and turn the normal into the first axis. Call that coordinate g. The other d - 1 are
independent N(0, 1) whatever the labels are, so given the sums of products of g, all other sums of
products follow exactly from Bartlett's decomposition (``_with_noise``). Only the few sums of g
need bags, and past some hundred bags they come from a central limit (``_total``).
"""

from math import sqrt

import numpy as np
from numpy.random import Generator
from scipy.special import erfcx

from llpverify.arrays import Floats, positives, whole
from llpverify.errors import InputError
from llpverify.problems.oracles import truncated_normal
from llpverify.problems.problem import Problem

DRAWN = 128
"""The fewest bags that stand for a larger number of them."""

MOST_BAG_SIZE = 10**5

_RARE_ROWS = 32
"""As printed, so many rows of the rarer label are expected among the bags that are drawn."""

_ROUNDING_SHARE = 0.1
"""The most that rounding may be of the sampling noise. It then adds 1% to the variance."""


class Oracle:
    """Ex(f, N(μ, Σ), q, k) of Definition 1.2, for bags that are never drawn."""

    def __init__(self, problem: Problem, q: int, k: int) -> None:
        self.problem, self.q = problem, whole("q (the bag size)", q, 2, MOST_BAG_SIZE)
        self.k, self._labels = positives(k, q), np.arange(q) < k
        side = np.where(self._labels, 1, -1)
        self._means = side * sqrt(2 / np.pi) / erfcx(side * problem.ell / sqrt(2))
        self._centre = float(self._means.mean())
        self._within = float(np.mean(1 + self._means * (problem.ell - self._means)))
        self._between = float(self._means.var())
        deviations = np.sqrt(problem.cov.diagonal())
        least = np.linalg.eigvalsh(problem.cov / deviations / deviations[:, None])[0]
        # Rounding is relative to a moment's size, and the noise to the least standard deviation.
        size = max(1, problem.ell**2) + np.abs(problem.mean / deviations).max()
        self._most_rows = int((_ROUNDING_SHARE * least / size / np.finfo(float).eps) ** 2)

    def most_bags(self, *, pooled: bool) -> int:
        """Past this m, float64 cannot tell the moments' sampling noise from their rounding."""
        return self._most_rows // self.q if pooled else self._most_rows

    def moments(self, m: int, rng: Generator, *, pooled: bool) -> tuple[Floats, Floats, Floats]:
        """Algorithm 1's estimates of μ_B, Σ_B and Σ_D from m fresh bags."""
        if m > (most := self.most_bags(pooled=pooled)):
            raise InputError(
                f"m is past what float64 resolves: on this problem the moments of more than "
                f"{most:.1e} bags have less sampling noise than ten times their rounding"
            )
        mean, rows, pairs = self._pooled(m, rng) if pooled else self._printed(m, rng)
        factor = self.problem.factor
        mu_B = self.problem.mean + factor @ mean + self._centre * factor[:, 0]
        rows, pairs = rows @ factor.T, pairs @ factor.T
        return mu_B, rows.T @ rows, pairs.T @ pairs

    def projections(self, normal: Floats, s: int, rng: Generator) -> Floats:
        """``normal @ x`` for each row of s fresh bags, in shape (s, q), positive rows first."""
        whitened, g = normal @ self.problem.factor, self._along(s, rng)
        across = np.linalg.norm(whitened[1:]) * rng.standard_normal(g.shape)
        return np.asarray(whitened[0] * g + across + normal @ self.problem.mean)

    def _along(self, bags: int, rng: Generator) -> Floats:
        return truncated_normal(np.tile(self._labels, (bags, 1)), self.problem.ell, rng)

    def _pooled(self, m: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
        """The whitened mean about ``_centre``, and matrices R whose RᵀR are the two covariances.

        Across the normal, the scatter within bags is independent of the bags' means.
        """
        q, others = self.q, self.problem.dim - 1
        g = self._along(min(m, max(DRAWN, 1024 // q)), rng) - self._centre
        sums = g @ np.full(q, q**-0.5)
        each = np.column_stack([sums, sums**2, np.vecdot(g, g) - sums**2])
        expected = np.array([0, self._within, (q - 1) * self._within + q * self._between])
        total, squares, scatter = _total(each, expected, m)
        means = _with_noise(np.array([[float(m), total], [total, squares]]), m, others, rng)
        within = _with_noise(np.array([[scatter]]), m * (q - 1), others, rng)
        mean, between = _about_the_mean(means[:, 0], means[:, 1:])
        rows = np.concatenate([within, between]) / sqrt(m * q)
        return mean / sqrt(q), rows, within * sqrt(2 / (m * (q - 1)))

    def _printed(self, m: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
        """The same from a row x and a difference z of each bag.

        With the chance 2/q, x is one of the pair. Then z = x - x', and otherwise the two are
        independent across the normal.
        """
        others, chance = self.problem.dim - 1, 2 / self.q
        if m < 2**53:
            shared = int(rng.binomial(m, chance))
        else:
            shared = 2 * m // self.q + round(rng.normal(0, sqrt(m * chance * (1 - chance))))
        parts = []
        for n, is_shared in ((shared, True), (m - shared, False)):
            if n:
                root = _with_noise(self._products(n, is_shared, rng), n, 2 * others, rng)
                x, other = root[:, 3 : 3 + others], root[:, 3 + others :]
                z = x - other if is_shared else sqrt(2) * other
                parts.append(np.concatenate([root[:, :2], x, root[:, 2:3], z], axis=1))
        root = np.concatenate(parts)
        mean, rows = _about_the_mean(root[:, 0], root[:, 1 : 2 + others])
        return mean, rows / sqrt(m), root[:, 2 + others :] / sqrt(m)

    def _products(self, n: int, is_shared: bool, rng: Generator) -> Floats:
        """The sum over n bags of v vᵀ, for v = (1, x, z) along the normal."""
        q, k = self.q, self.k
        drawn = min(n, max(DRAWN, _RARE_ROWS * q // min(k, q - k)))
        chances = rng.random((2 if is_shared else 3, drawn))
        labels, left = np.empty(chances.shape, dtype=bool), np.full(drawn, k)
        for taken, chance in enumerate(chances):  # Rows are taken without replacement.
            labels[taken] = chance * (q - taken) < left
            left -= labels[taken]
        g = truncated_normal(labels, self.problem.ell, rng) - self._centre
        v = np.array([np.ones(drawn), g[0 if is_shared else 2], g[0] - g[1]])
        of_row = self._within + self._between
        of_pair = 2 * (of_row + self._between / (q - 1))
        both = of_pair / 2 * is_shared
        expected = np.array([1, 0, 0, 0, of_row, both, 0, both, of_pair])
        return _total((v[:, None] * v).reshape(9, -1).T, expected, n).reshape(3, 3)


def _total(drawn: Floats, expected: Floats, n: int) -> Floats:
    """The sum of n independent terms with this expectation, from as many or fewer ``drawn`` ones.

    Each deviation is weighted by ±√(n/N), for N terms drawn, which gives the sum its variance.
    The signs are chosen to give it its third cumulant too, so only the fourth is off, by O(1/N).
    """
    return np.asarray(float(n) * expected + weights(len(drawn), n) @ (drawn - expected))


def weights(drawn: int, n: int) -> Floats:
    """Their squares add up to n, and their cubes as nearly as can be. All are 1 if drawn = n."""
    plus = round(drawn * (1 + sqrt(drawn / n)) / 2)
    return np.where(np.arange(drawn) < plus, 1, -1) * sqrt(n / drawn)


def _with_noise(products: Floats, n: int, columns: int, rng: Generator) -> Floats:
    """A short matrix R with RᵀR distributed as XᵀX, where X has n rows.

    The first columns of X are fixed, with these ``products``, and the others are standard normal.
    Rotating the rows leaves the latter so, and makes a triangle of them (Bartlett).
    """
    values, vectors = np.linalg.eigh(products)
    fixed, rank = len(products), min(n, len(products))
    free = min(n - rank, columns)
    root = np.zeros((rank + free, fixed + columns))
    root[:rank, :fixed] = (vectors * np.sqrt(np.maximum(values, 0))).T[-rank:]
    is_noise = ~np.tri(rank + free, columns, -rank, dtype=bool)
    root[:, fixed:][is_noise] = rng.standard_normal(np.count_nonzero(is_noise))
    steps = np.arange(free)
    root[rank + steps, fixed + steps] = np.sqrt(rng.chisquare(float(n - rank) - steps))
    return root


def _about_the_mean(ones: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """The mean and the centred rows, where a rotation has turned the column of ones into this."""
    mean = ones @ rows / (ones @ ones)
    return mean, rows - np.outer(ones, mean)
