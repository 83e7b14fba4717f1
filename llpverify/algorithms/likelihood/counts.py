"""The probability of a bag's count, in time linear in the size of the bag.

Row i is positive with odds exp(z_i), and the reported count is the number of positive rows plus
Skellam noise (the difference of two Poisson variables). Its probability is the inverse Fourier
transform of a product over the rows, and the trapezoid rule on N nodes errs only by the mass N
counts away. An exponential tilt first moves the bulk of the distribution onto the reported count,
so that N is a few standard deviations and the error is small in relative terms, in the far tail
too. The transform dies so fast that at most ``NODES`` of the nodes matter, whatever the size.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats, Ints

LEAST_NOISE = 1e-7
"""The noise variance of an exact count. It keeps every probability above zero."""

CERTAIN = 26.0
"""Past these log-odds a row only shifts the count: noise is 10⁴ times likelier than its flip."""

NODES = 24


class CountLikelihood(NamedTuple):
    """For each bag or, in ``residual`` and ``spread``, each row."""

    log: Floats
    by_noise: Floats  # The derivative of ``log`` by the noise variance.
    variance: Floats  # Of the reported count, before it is seen.
    residual: Floats  # The derivative of ``log`` by the row's log-odds: Pr[1 | count] - Pr[1].
    spread: Floats  # Of the row's label: the variance p(1 - p).


def count_likelihood(bags: Bags, log_odds: Floats, noise: Floats) -> CountLikelihood:
    """The likelihood of ``bags.counts``, which are whole, given each bag's noise variance."""
    result = CountLikelihood(*np.empty((3, len(bags))), *np.zeros((2, len(log_odds))))
    room = max(int(bags.sizes.max()), NODES)
    place, scratch = np.empty(room, np.int64), np.empty((7, room))
    _invert(log_odds, bags.sizes, bags.counts, noise + LEAST_NOISE, *result, place, scratch)
    return result


@compiled
def _invert(
    z: Floats,
    sizes: Ints,
    counts: Floats,
    noise: Floats,
    log: Floats,
    by_noise: Floats,
    variance: Floats,
    residual: Floats,
    spread: Floats,
    place: Ints,
    scratch: Floats,
) -> None:
    odds, p, share = scratch[0], scratch[1], scratch[2]
    cos, sin, real, imag = scratch[3], scratch[4], scratch[5], scratch[6]
    stop = 0
    for j in range(len(sizes)):
        start, stop = stop, stop + sizes[j]
        k, n, half = counts[j], 0, noise[j] / 2
        for i in range(start, stop):
            k -= z[i] >= CERTAIN
            place[n] = i
            n += abs(z[i]) < CERTAIN
        for i in range(n):
            odds[i] = math.exp(z[place[i]])

        # Late in a fit, most bags have an exact count and at most one row that is in doubt.
        if n <= 1 and 0 <= k <= n and noise[j] <= LEAST_NOISE:
            rest = 1 / (1 + odds[0]) if n else 1.0
            one = odds[0] * rest if n else 0.0
            right, wrong = (one, rest) if k else (rest, one)
            mass = right * (1 - 2 * half) + half * wrong
            log[j], by_noise[j] = math.log(mass), wrong / (2 * mass) - 1
            variance[j] = one * rest + 2 * half
            if n:
                spread[place[0]] = one * rest
                residual[place[0]] = (2 * k - 1) * (1 - 3 * half) * one * rest / mass
            continue

        tilt, log_scale, miss, var, variance[j] = _tilt(odds, p, n, k, half)

        # The transform of (count - k) at the angles 2πl/N. An odd N keeps each factor from zero.
        pairs = int(2.4 + 3.2 * math.sqrt(var) + abs(miss) / 2 + (var > 0.05))
        period = 2 * pairs + 1
        angle = 2 * math.pi / period
        turn, back = cmath.rect(1.0, angle), cmath.rect(1.0, -angle * (int(k) % period))
        up, down, node, shift, nodes = half * tilt, half / tilt, turn, back, 0
        while nodes < min(pairs, NODES) and var * (1 - node.real) <= 19:
            exponent = complex((up + down) * (node.real - 1), (up - down) * node.imag)
            # With next to no noise, 1 + x is exp(x) to within 2e-12, and much cheaper.
            value = shift * (1 + exponent if up + down < 1e-6 else cmath.exp(exponent))
            cos[nodes], sin[nodes] = node.real, node.imag
            real[nodes], imag[nodes] = value.real, value.imag
            node, shift, nodes = node * turn, shift * back, nodes + 1
        share[:n] = 0.5
        for i in range(0, n, 2):  # A row's factor is 1 + p(node - 1), and they go in two at a time.
            other = p[i + 1] if i + 1 < n else 0.0
            total, both = p[i] + other, 2 * p[i] * other
            for a in range(nodes):
                c = 1 + (total + both * cos[a]) * (cos[a] - 1)
                s = (total + both * (cos[a] - 1)) * sin[a]
                real[a], imag[a] = real[a] * c - imag[a] * s, real[a] * s + imag[a] * c

        # Up to one factor, these sums are Pr[k], Pr[k ∓ 1] and Pr[the other rows give k - 1].
        mass = below = above = 0.5
        for a in range(nodes):
            c, re = cos[a], real[a]
            turned = re * c - imag[a] * sin[a]
            mass, below, above = mass + re, below + turned, above + 2 * re * c - turned
            for i in range(n):
                share[i] += (turned + p[i] * (re - turned)) / (1 - 2 * p[i] * (1 - p[i]) * (1 - c))
        log[j] = log_scale + math.log(2 * mass / period)
        by_noise[j] = (below * tilt + above / tilt) / (2 * mass) - 1
        for i in range(n):
            rest = 1 / (1 + odds[i])
            residual[place[i]] = p[i] * share[i] / mass - odds[i] * rest
            spread[place[i]] = odds[i] * rest * rest


@compiled
def _tilt(
    odds: Floats, p: Floats, n: int, k: float, half: float
) -> tuple[float, float, float, float, float]:
    """The factor on all odds that brings k within two standard deviations of the mean count.

    It writes the tilted probabilities to ``p``. With the factor come log(Pr[k] / tilted Pr[k]),
    k less the tilted mean, and the variance with and without the tilt.
    """
    t, tilt, low, high = 0.0, 1.0, -60.0, 60.0
    miss = var = untilted = 0.0
    for attempt in range(100):
        miss, var = k - half * (tilt - 1 / tilt), half * (tilt + 1 / tilt)
        for i in range(n):
            rest = 1 / (1 + odds[i] * tilt)
            p[i] = odds[i] * tilt * rest
            miss -= p[i]
            var += p[i] * rest
        if attempt == 0:
            untilted = var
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
            product *= (1 + odds[i] * tilt) / (1 + odds[i])
            if not 1e-200 < product < 1e200:
                log_scale, product = log_scale + math.log(product), 1.0
        log_scale += math.log(product)
    return tilt, log_scale, miss, var, untilted


def weighted_sums(rows: Floats, sizes: Ints, weights: Floats) -> Floats:
    """Σ weight · row over each bag. It reads no row of weight zero, and most are, late in a fit."""
    sums = np.zeros((len(sizes), rows.shape[1]))
    _add_rows(rows, sizes, weights, sums)
    return sums


@compiled
def _add_rows(rows: Floats, sizes: Ints, weights: Floats, sums: Floats) -> None:
    stop = 0
    for j in range(len(sizes)):
        start, stop = stop, stop + sizes[j]
        for i in range(start, stop):
            weight = weights[i]
            if weight != 0:
                for a in range(rows.shape[1]):
                    sums[j, a] += weight * rows[i, a]
