"""The probability of a bag's reported total, in time linear in the bag's rows.

Row i stands for ``heads[i]`` people, each positive with odds exp(z_i). The total is the number of
positive people plus Skellam noise (the difference of two Poisson variables), and the report says
that it lies from ``low`` to ``high``. A fractional end takes in that part of the next whole number.

The total's law is the inverse Fourier transform of a product over the rows, and the trapezoid rule
on N nodes errs only by the mass N counts away. An exponential tilt first moves the bulk of the law
onto the report, so that N is a few standard deviations and the error is small in relative terms,
in the far tail too. The transform dies so fast that at most ``NODES`` of the nodes matter.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.arrays import Floats, Ints

LEAST_NOISE = 1e-7
"""The noise variance of an exact count. It keeps every probability above zero."""

CERTAIN = 26.0
"""Past these log-odds a row only shifts the count: noise is 10⁴ times likelier than its flip."""

NODES = 40


class Totals(NamedTuple):
    """The bags as the likelihood sees them: ``heads`` is by row, and the rest by bag."""

    sizes: Ints
    heads: Ints
    low: Floats
    high: Floats


class Terms(NamedTuple):
    """A log-likelihood and its derivatives: by bag or, in ``residual`` and ``spread``, by row."""

    log: Floats
    precision: Floats  # What the report tells of the expected count: 1 / variance, if it is exact.
    by_noise: Floats  # The derivative of ``log`` by the noise variance.
    residual: Floats  # The derivative by the row's log-odds: E[positives | report] - E[positives].
    spread: Floats  # The variance of the row's positives, heads · p(1 - p).
    stretch: Floats | float = 1.0  # How far an effect on the share goes for a shift of the rows.


def count_likelihood(totals: Totals, log_odds: Floats, noise: float = 0.0) -> Terms:
    """The likelihood of the reports, given each row's log-odds and the variance of the noise."""
    arrays = *np.empty((3, len(totals.sizes))), *np.zeros((2, len(log_odds)))
    _invert(log_odds, *totals, (noise + LEAST_NOISE) / 2, *arrays)
    return Terms(*arrays)


@compiled
def _invert(
    z: Floats,
    sizes: Ints,
    heads: Ints,
    lows: Floats,
    highs: Floats,
    half: float,
    log: Floats,
    precision: Floats,
    by_noise: Floats,
    residual: Floats,
    spread: Floats,
) -> None:
    # One block: the compiled loops round differently if two arrays happen to lie close together.
    room = max(int(sizes.max()), NODES)
    scratch, whole = np.empty((7, room)), np.empty((2, room), np.int64)
    odds, p, share, place, many = scratch[0], scratch[1], scratch[2], whole[0], whole[1]
    cos, sin, real, imag = scratch[3], scratch[4], scratch[5], scratch[6]
    stop = 0
    for j in range(len(sizes)):
        start, stop = stop, stop + sizes[j]
        n = certain = 0
        for i in range(start, stop):
            certain += heads[i] * (z[i] >= CERTAIN)
            place[n] = i
            n += abs(z[i]) < CERTAIN
        low, high, mean, variance = lows[j] - certain, highs[j] - certain, 0.0, 2 * half
        for i in range(n):
            odds[i], many[i] = math.exp(z[place[i]]), heads[place[i]]
            rest = 1 / (1 + odds[i])
            expected = many[i] * odds[i] * rest
            residual[place[i]], spread[place[i]] = -expected, expected * rest
            mean, variance = mean + expected, variance + expected * rest
        k = min(max(math.floor(mean + 0.5), math.floor(low)), math.ceil(high))
        is_exact = low == high == k

        # Late in a fit, most bags have an exact count and at most one person who is in doubt.
        if is_exact and half < LEAST_NOISE and 0 <= k <= n <= 1 and (n == 0 or many[0] == 1):
            right = (mean if k else 1 / (1 + odds[0])) if n else 1.0
            mass = right * (1 - 2 * half) + half * (1 - right)
            log[j], by_noise[j] = math.log(mass), (1 - right) / (2 * mass) - 1
            precision[j] = 1 / variance
            if n:
                residual[place[0]] = (2 * k - 1) * (1 - 3 * half) * spread[place[0]] / mass
            continue

        # The transform of the total at the angles 2πl/N. An odd N keeps each factor from zero.
        tilt, log_scale, miss, var = _tilt(odds, many, p, n, k, half)
        reach = int(2.4 + 3.2 * math.sqrt(var) + abs(miss) / 2 + (var > 0.05))
        pairs = reach if is_exact else 2 * reach
        period = 2 * pairs + 1
        angle = 2 * math.pi / period
        turn, back = cmath.rect(1.0, angle), cmath.rect(1.0, -angle * (k % period))
        up, down, node, shift, nodes = half * tilt, half / tilt, turn, back, 0
        while nodes < min(pairs, NODES):
            fall = abs(node - 1) ** 2 / 2 if var > 1e6 else 1 - node.real  # Both are 1 - cos.
            if var * fall > 19:
                break
            exponent = complex(-(up + down) * fall, (up - down) * node.imag)
            # With next to no noise, 1 + x is exp(x) to within 2e-12, and much cheaper.
            value = shift * (1 + exponent if up + down < 1e-6 else cmath.exp(exponent))
            cos[nodes], sin[nodes] = node.real, node.imag
            real[nodes], imag[nodes] = value.real, value.imag
            node, shift, nodes = node * turn, shift * back, nodes + 1
        for i in range(n):
            if many[i] == 1:
                for a in range(nodes):
                    c, s = 1 + p[i] * (cos[a] - 1), p[i] * sin[a]
                    real[a], imag[a] = real[a] * c - imag[a] * s, real[a] * s + imag[a] * c
            else:
                _multiply_by_power(real, imag, cos, sin, nodes, p[i], many[i])
        centre, kept = 0.5, 1.0
        if not is_exact:
            first, last = max(low - k, -pairs), min(high - k, pairs)
            centre, left = _sum_over_range(real, imag, nodes, angle, tilt, first, last)
            kept = min(max(1 - left / var, 0.0), 1.0)

        # Up to one factor, these sums are Pr[k], Pr[k ∓ 1] and Pr[the other people give k - 1].
        mass = below = above = centre
        share[:n] = centre
        for a in range(nodes):
            c, re = cos[a], real[a]
            turned = re * c - imag[a] * sin[a]
            mass, below, above = mass + re, below + turned, above + 2 * re * c - turned
            for i in range(n):
                share[i] += (turned + p[i] * (re - turned)) / (1 - 2 * p[i] * (1 - p[i]) * (1 - c))
        log[j], precision[j] = log_scale + math.log(2 * mass / period), kept / variance
        by_noise[j] = (below * tilt + above / tilt) / (2 * mass) - 1
        for i in range(n):
            residual[place[i]] += many[i] * p[i] * share[i] / mass


@compiled
def _multiply_by_power(
    real: Floats, imag: Floats, cos: Floats, sin: Floats, nodes: int, p: float, power: int
) -> None:
    """One person's factor, raised to the row's head count by repeated squaring."""
    for a in range(nodes):
        value, factor = complex(real[a], imag[a]), complex(1 + p * (cos[a] - 1), p * sin[a])
        left = power
        while left:
            value *= factor if left & 1 else 1.0
            factor, left = factor * factor, left >> 1
        real[a], imag[a] = value.real, value.imag


@compiled
def _sum_over_range(
    real: Floats, imag: Floats, nodes: int, angle: float, tilt: float, low: float, high: float
) -> tuple[float, float]:
    """Turn the transform for a total of 0 into that for a range about 0, in place.

    It returns the term of the angle 0, and the variance of the total given the range.
    """
    first, last = math.floor(low), math.ceil(high)
    weights, masses = np.empty(last - first + 1), np.empty(last - first + 1)
    for t in range(len(weights)):
        inside = min(first + t - low + 1, 1.0) * min(high - first - t + 1, 1.0)
        weights[t] = inside * math.exp(-(first + t) * math.log(tilt))
        masses[t] = weights[t] / 2
    for a in range(nodes):
        term = complex(real[a], imag[a]) * cmath.rect(1.0, -angle * (a + 1) * first)
        turn, total = cmath.rect(1.0, -angle * (a + 1)), 0j
        for t in range(len(weights)):
            total, masses[t] = total + weights[t] * term, masses[t] + weights[t] * term.real
            term *= turn
        real[a], imag[a] = total.real, total.imag
    centre = mass = mean = square = 0.0
    for t in range(len(weights)):
        centre, mass = centre + weights[t] / 2, mass + masses[t]
        mean, square = mean + t * masses[t], square + t * t * masses[t]
    return centre, square / mass - (mean / mass) ** 2


@compiled
def _tilt(
    odds: Floats, many: Ints, p: Floats, n: int, k: int, half: float
) -> tuple[float, float, float, float]:
    """The factor on all odds that brings k within two standard deviations of the mean total.

    It writes the tilted probabilities to ``p``. With the factor come log(Pr[k] / tilted Pr[k]),
    k less the tilted mean, and the tilted variance.
    """
    t, tilt, low, high = 0.0, 1.0, -60.0, 60.0
    miss = var = 0.0
    for _ in range(100):
        miss, var = k - half * (tilt - 1 / tilt), half * (tilt + 1 / tilt)
        for i in range(n):
            rest = 1 / (1 + odds[i] * tilt)
            p[i] = odds[i] * tilt * rest
            miss -= many[i] * p[i]
            var += many[i] * p[i] * rest
        if miss * miss <= 4 * var:
            break
        low, high = (t, high) if miss > 0 else (low, t)
        t += math.asinh(miss / var)
        if not low < t < high:
            t = (low + high) / 2
        tilt = math.exp(t)
    log_scale = 0.0
    if t != 0:
        log_scale, product = half * (tilt + 1 / tilt - 2) - t * k, 1.0
        for i in range(n):
            ratio = (1 + odds[i] * tilt) / (1 + odds[i])
            if many[i] == 1 and 1e-200 < product < 1e200:  # A product saves a logarithm a row.
                product *= ratio
            else:
                log_scale += many[i] * math.log(ratio)
        log_scale += math.log(product)
    return tilt, log_scale, miss, var
