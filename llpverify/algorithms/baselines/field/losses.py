"""Six of the field's methods, each as a loss on the rows' margins z = w·x + b.

A bag has k rows and the share α of positives, and p is the share over all rows. A row's
probability is h = 1/(1 + exp(-z)), whose mean is h̄ in a bag and μ over all rows. Each function
takes the bags, and returns the loss: a function of z that gives the value and its gradient.
The losses are scaled so that in random bags they all start with about the same gradient.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import logit

from llpverify.arrays import Floats
from llpverify.problems import Bags

type MarginLoss = Callable[[Floats], tuple[float, Floats]]

_TUBE = 0.01
"""InvCal's ε: an error in a bag's share that costs nothing."""

_TINY = 1e-12


def naive(bags: Bags) -> MarginLoss:
    """Logistic regression on every row, with α as its soft label."""
    return _on_labels(bags, bags.counts / bags.sizes, bags.sizes / len(bags))


def mean_map(bags: Bags) -> MarginLoss:
    """The logistic loss, with the class means estimated by least squares (Quadrianto et al. 2008).

    The labels enter the logistic loss only through pμ₊, where μ₊ is the mean of the positive rows.
    Regressing the bags' means on α gives μ₊ - μ₋ = Cov(x, α)/Var(α). That is the same as giving
    each row the soft label p + (α - p) p(1 - p)/Var(α).
    """
    alpha, p, weights = bags.counts / bags.sizes, _rate(bags), bags.sizes / bags.sizes.sum()
    variance = weights @ (alpha - p) ** 2
    slope = p * (1 - p) / variance if variance > _TINY else 0.0
    return _on_labels(bags, p + slope * (alpha - p), weights)


def easyllp(bags: Bags, *, square: bool = False) -> MarginLoss:
    """[k(α - p) + p] ℓ(h, 1) + [k(p - α) + 1 - p] ℓ(h, 0) (Busa-Fekete et al. 2023).

    Here ℓ is the log-loss or the square loss. Each bag counts once, since its variance grows with
    its size.
    """
    p, weights = _rate(bags), np.full(len(bags), 1 / len(bags))
    return _on_labels(bags, bags.counts - bags.sizes * p + p, weights, square)


def invcal(bags: Bags) -> MarginLoss:
    """Support vector regression from a bag's mean to logit α (Rüping 2010).

    The loss is the squared distance from a tube about logit α. Half a row of each label is added
    to a bag, so that the logit is finite.
    """
    alpha = (bags.counts + 0.5) / (bags.sizes + 1)
    target, tube = logit(alpha), _TUBE / (alpha * (1 - alpha))

    def loss(margins: Floats) -> tuple[float, Floats]:
        error = bags.sums(margins) / bags.sizes - target
        error -= error.clip(-tube, tube)
        value = float(bags.sizes @ error**2) / (8 * len(bags))
        return value, _by_row(bags, error / (4 * len(bags)))

    return loss


def proportion_matching(bags: Bags) -> MarginLoss:
    """k times the cross-entropy of α and h̄, which is also known as DLLP."""
    negatives = bags.sizes - bags.counts

    def loss(margins: Floats) -> tuple[float, Floats]:
        h = _probabilities(margins)
        mean = (bags.sums(h) / bags.sizes).clip(_TINY, 1 - _TINY)
        value = -(bags.counts @ np.log(mean) + negatives @ np.log1p(-mean)) / len(bags)
        slope = (negatives / (1 - mean) - bags.counts / mean) / (bags.sizes * len(bags))
        return float(value), _by_row(bags, slope) * h * (1 - h)

    return loss


def square_matching(bags: Bags) -> MarginLoss:
    """k[(α - p) - (h̄ - μ)]² + (μ - p)² (Busa-Fekete et al. 2025)."""
    alpha, p = bags.counts / bags.sizes, _rate(bags)

    def loss(margins: Floats) -> tuple[float, Floats]:
        h = _probabilities(margins)
        shift = h.mean() - p
        error = bags.sums(h) / bags.sizes - alpha - shift  # Its mean over the rows is 0.
        slope = 2 * error / len(bags) + 2 * shift / len(h)
        value = float(bags.sizes @ error**2 / len(bags) + shift**2)
        return value, _by_row(bags, slope) * h * (1 - h)

    return loss


def _on_labels(bags: Bags, labels: Floats, weights: Floats, square: bool = False) -> MarginLoss:
    """The log-loss or square loss with a label and a weight a bag. A label may be any number."""
    labels, weights = _by_row(bags, labels), _by_row(bags, weights / bags.sizes)

    def loss(margins: Floats) -> tuple[float, Floats]:
        h = _probabilities(margins)
        if square:
            value = float(weights @ (h**2 + labels * (1 - 2 * h)))
            return value, 2 * weights * (h - labels) * h * (1 - h)
        softplus = np.maximum(margins, 0) - np.log(np.maximum(h, 1 - h))
        return float(weights @ (softplus - labels * margins)), weights * (h - labels)

    return loss


def _probabilities(margins: Floats) -> Floats:
    """The logistic function. NumPy's vectorised exp makes this a few times as fast as ``expit``."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-margins, 700))))


def _rate(bags: Bags) -> float:
    return float(bags.counts.sum() / bags.sizes.sum())


def _by_row(bags: Bags, values: Floats) -> Floats:
    return np.repeat(values, bags.sizes)
