"""The oracle for ``theory``: slow, literal mpmath, which shares no formula with it.

Every expectation is an integral of the Gaussian density, and every bag is taken row by row and
pair by pair, as Section 2 defines it.
"""

import sys
from functools import cache
from itertools import product
from pathlib import Path

import mpmath
import pytest

sys.path.append(str(Path(__file__).parent))  # For theory_cases.

mp = mpmath.mp.clone()
mp.dps = 30


@cache
def _beyond(power, cut):
    """The integral of x^power φ(x) over x > cut, which is an incomplete gamma function."""
    if cut < 0:  # Odd powers cancel over [cut, -cut], and no working precision survives that.
        mirrored = _beyond(power, -cut)
        return mirrored if power % 2 else 2 * _beyond(power, 0) - mirrored
    half = mp.mpf(power + 1) / 2
    return 2 ** (half - 1) * mp.gammainc(half, mp.mpf(cut) ** 2 / 2) / mp.sqrt(2 * mp.pi)


class Literal:
    """g is the whitened coordinate along the normal, and ``weights`` maps k to Pr[K = k]."""

    mp = mp

    def moment(self, power, ell, label):
        """E[g^power | label]."""
        sign = 1 if label else -1
        return sign**power * _beyond(power, sign * ell) / _beyond(0, sign * ell)

    def mass(self, lower, upper, share, ell):
        """Pr[lower < g ≤ upper] when the label is 1 with probability ``share``."""

        def above(a, b, cut):
            a, b = max(a, cut), max(b, cut)
            inside = _beyond(0, a) - _beyond(0, b) if b > 0 else _beyond(0, -b) - _beyond(0, -a)
            return inside / _beyond(0, cut)

        return share * above(lower, upper, ell) + (1 - mp.mpf(share)) * above(-upper, -lower, -ell)

    def bag(self, q, weights, ell):
        """E g_B, Var g_B and Var g_D."""
        first, second = ([self.moment(power, ell, a) for a in (0, 1)] for power in (1, 2))
        mean = square = difference = mp.zero
        for k, weight in weights.items():
            rows = (q - k, k)
            weight = mp.mpf(weight) / mp.fsum(weights.values())
            for a in (0, 1):
                mean += weight * rows[a] / q * first[a]
                square += weight * rows[a] / q * second[a]
            for a, b in product((0, 1), repeat=2):
                pairs = weight * rows[a] * (rows[b] - (a == b)) / (q * (q - 1))
                difference += pairs * (second[a] + second[b] - 2 * first[a] * first[b])
        return mean, square - mean**2, difference

    def rho(self, gamma, q, weights, ell):
        """Var(uᵀZ_D)/Var(uᵀZ_B) for a unit vector u with the component γ along the normal."""
        _, of_row, of_difference = self.bag(q, weights, ell)
        along = mp.mpf(gamma) ** 2
        return (along * of_difference + 2 * (1 - along)) / (along * of_row + 1 - along)

    def bag_moments(self, mean, cov, normal, offset, q, weights):
        """μ_B, Σ_B and Σ_D through the symmetric root of Lemma E.13."""
        mean, normal, eye = mp.matrix(mean), mp.matrix(normal), mp.eye(len(mean))
        values, vectors = mp.eigsy(mp.matrix(cov))
        root = vectors * mp.diag([mp.sqrt(value) for value in values]) * vectors.T
        spread = mp.norm(root * normal)
        u = root * normal / spread
        shift, of_row, of_difference = self.bag(
            q, weights, -(offset + (normal.T * mean)[0]) / spread
        )
        along = u * u.T
        return (
            mean + shift * root * u,
            root * (of_row * along + eye - along) * root,
            root * (of_difference * along + 2 * (eye - along)) * root,
        )

    def missed(self, angle, ell, other_ell):
        """Pr[x > ℓ and x cos α + y sin α ≤ ℓ'] for independent standard normal x and y."""
        with mp.workdps(17):
            cos, sin = mp.cos(angle), mp.sin(angle)

            def density(x):
                return mp.npdf(x) * mp.ncdf((other_ell - x * cos) / sin)

            # The integrand is log-concave. Its peak and its kink are among these points.
            marks = [ell, 0, other_ell * cos, max(-40, min(40, other_ell / cos))]
            peak = max((max(ell, mark) for mark in marks), key=density)
            height = density(peak)
            near = [(mark, n * width) for mark in marks for width in (sin, 1) for n in (0, -9, 9)]
            stops = sorted({max(ell, mark + step) for mark, step in near})
            return height * mp.quad(lambda x: density(x) / height, stops, method="gauss-legendre")

    def disagreement(self, angle, ell, other_ell):
        return self.missed(angle, ell, other_ell) + self.missed(angle, -ell, -other_ell)


@pytest.fixture(scope="session")
def literal():
    return Literal()
