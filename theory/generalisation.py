"""From bags to rows: Remark 1.1, Theorems 2.2, B.1, D.1 and D.2, and Lemma D.3.

A hypothesis h enters only through its two class errors, ``missed`` = Pr[h = 0 | f = 1] and
``added`` = Pr[h = 1 | f = 0].
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, ndtr, xlog1py, xlogy

from theory._domain import (
    Floats,
    bag_size,
    bag_type,
    floats,
    nonnegative,
    positive,
    probability,
    real,
    require,
    whole,
)
from theory.geometry import whitened_disagreement


def class_errors(angle: ArrayLike, ell: ArrayLike, other_ell: ArrayLike) -> tuple[Floats, Floats]:
    """(missed, added) for a Gaussian, with f at ``ell``, h at ``other_ell`` and this angle between.

    They follow from the disagreement and the two masses, so each is good to about 1e-16 divided
    by the mass of its class; hence |ℓ| ≤ 5. Our own.
    """
    ell = real("ell", ell, -5, 5)
    wrong = whitened_disagreement(angle, ell, other_ell)
    lost = ndtr(floats(other_ell)) - ndtr(ell)
    missed, added = (wrong + lost) / (2 * ndtr(-ell)), (wrong - lost) / (2 * ndtr(ell))
    return floats(np.clip(missed, 0, 1)), floats(np.clip(added, 0, 1))


def bag_error(q: ArrayLike, k: ArrayLike, missed: ArrayLike, added: ArrayLike) -> Floats:
    """BagErr_oracle = Pr[Bin(k, missed) ≠ Bin(q - k, added)], for k in 0..q.

    Proof of Theorem D.2, which prints k for q - k.
    """
    q, k = whole("q", q, 1), whole("k", k, 0)
    require("k", k, k <= q, "in 0..q")
    return binomials_differ(k, probability("missed", missed), q - k, probability("added", added))


def binomials_differ(u: ArrayLike, p1: ArrayLike, v: ArrayLike, p2: ArrayLike) -> Floats:
    """Pr[Bin(u, p1) ≠ Bin(v, p2)], exactly, as a sum that cannot cancel: what Lemma D.3 bounds."""
    u, v = whole("u", u, 0), whole("v", v, 0)
    values = np.arange(np.max(u, initial=0) + 1)
    first = _log_binomial(values, u, probability("p1", p1))
    second = _log_binomial(values, v, probability("p2", p2))
    return floats(np.minimum(1, np.vecdot(np.exp(first), 0.0 - np.expm1(second))))


def differ_bound(p1: ArrayLike, p2: ArrayLike) -> Floats:
    """1 - √p*, with p* = min(max(p1, 1 - p1), max(p2, 1 - p2)). Lemma D.3, as printed."""
    rest = sharp_differ_bound(p1, p2)
    return floats(rest / (1 + np.sqrt(1 - rest)))


def sharp_differ_bound(p1: ArrayLike, p2: ArrayLike) -> Floats:
    """1 - p*, since no atom of Bin(n, p) exceeds max(p, 1 - p). Our own, and tight."""
    p1, p2 = probability("p1", p1), probability("p2", p2)
    return floats(np.maximum(np.minimum(p1, 1 - p1), np.minimum(p2, 1 - p2)))


def instance_error_bound(error: ArrayLike, q: ArrayLike, k: ArrayLike) -> Floats:
    """4 ε' for a bag error ε' < 1/(4q), and otherwise 1. For h or for 1 - h if k = q/2.

    Theorem D.2, reconstructed from its proof, and with k ≤ q - 1 (erratum F7).
    """
    error, (q, _) = probability("error", error), np.broadcast_arrays(*bag_type(q, k))
    return floats(np.where(error < 1 / (4 * q), 4 * error, 1))


def sharp_instance_error_bound(error: ArrayLike) -> Floats:
    """ε' itself for a bag error ε' < 1/2, and otherwise 1. For h or for 1 - h if k = q/2.

    It bounds both class errors, for any q and 1 ≤ k ≤ q - 1. Our own; it closes gap P4.
    """
    error = probability("error", error)
    return floats(np.where(error < 0.5, error, 1))


def deviation_bound(
    m: ArrayLike, d: ArrayLike, q: ArrayLike, delta: ArrayLike, constant: float = 1000.0
) -> Floats:
    """ε = √(C0 d (log q + log 1/δ)/m), by which no oracle bag error exceeds that on m bags.

    Theorem D.1 solved for ε. Its sample size is as printed, its conclusion reconstructed. The
    paper bounds the ``constant`` C0 by 1000.
    """
    delta = positive("delta", probability("delta", delta))
    logarithms = np.log(bag_size(q)) - np.log(delta)
    return floats(np.sqrt(constant * whole("d", d, 1) * logarithms / whole("m", m, 1)))


def chernoff_bound(mean: ArrayLike, excess: ArrayLike) -> Floats:
    """Pr[S ≥ (1 + δ) μ] ≤ exp(-δ² μ/(2 + δ)), with δ = ``excess``.

    S is a sum of independent coins, with mean μ. Theorem B.1 is missing from our copy; this is the
    usual form for every δ > 0.
    """
    excess = nonnegative("excess", excess)
    return floats(np.exp(-(excess**2) * nonnegative("mean", mean) / (2 + excess)))


def common_type_share(largest: ArrayLike) -> Floats:
    """2/(Q (Q - 1)): among the bags with 1 ≤ k < q ≤ Q, some (q, k) has at least this share.

    Our own, and a little more than the 1/Q² of Remark 1.1 (erratum F9).
    """
    largest = whole("largest", largest, 2)
    return floats(2 / (largest * (largest - 1)))


def _log_binomial(j: Floats, n: Floats, p: Floats) -> Floats:
    """log Pr[Bin(n, p) = j], with j along a new last axis."""
    n, p = n[..., None], p[..., None]
    rest = np.maximum(n - j, 0)
    ways = np.where(j <= n, gammaln(n + 1) - gammaln(j + 1) - gammaln(rest + 1), -np.inf)
    return floats(ways + xlogy(j, p) + xlog1py(rest, -p))
