"""How many bags to collect, or what to expect of those at hand."""

from typing import NamedTuple

from scipy.special import ndtr, ndtri

from theory import sample_sizes
from theory._domain import DomainError, real, require, whole
from theory.sharp.law import Algorithm, bags_needed, error_reached, mean_error


class Plan(NamedTuple):
    """``bags`` leave at most ``error`` with probability ``confidence``.

    The error is 1 if the bags are too few to promise one below 0.5. ``bags_if_sign_known`` would do
    if the algorithm did not have to tell r̂ from -r̂. ``bound`` is the sample size of its theorem,
    as corrected, for N(0, I) and with the constant 1. Those two are None for ``LLPClassifier``.
    """

    error: float
    confidence: float
    d: int
    q: int
    k: int | None
    ell: float
    positive_rate: float
    algorithm: Algorithm
    pooled: bool
    bags: int
    mean_error: float
    bags_if_sign_known: int | None = None
    bound: float | None = None


def plan(
    error: float | None,
    d: int,
    q: int,
    k: int | None,
    *,
    bags: int | None = None,
    ell: float | None = None,
    positive_rate: float | None = None,
    algorithm: Algorithm = 4,
    pooled: bool = True,
    confidence: float = 0.95,
) -> Plan:
    """The bags that an error needs, or the error that some bags give, with its context.

    Parameters
    ----------
    error, bags : float or None, int or None
        Give one of the two, and the plan has the other.
    d, q, k, algorithm, pooled
        As in `mean_error`, but single numbers.
    ell, positive_rate : float, optional
        ℓ, or Pr[f = 1] = 1 - Φ(ℓ). With neither, the classes are equally likely.
    confidence : float, default 0.95

    Returns
    -------
    Plan

    Examples
    --------
    >>> round(plan(None, d=10, q=10, k=8, bags=1865, algorithm=3).error, 3)
    0.02
    """
    ell = _ell(ell, positive_rate, algorithm)
    setting = (d, q, k, ell, algorithm, pooled)
    if error is None and bags is not None:
        error = float(error_reached(whole("bags", bags, 1), *setting, confidence))
    elif bags is None and error is not None:
        bags = int(bags_needed(error, *setting, confidence))
    else:
        raise DomainError("give either error or bags")
    asked = (error, confidence, d, q, k, ell, float(ndtr(-ell)), algorithm, pooled)
    found = Plan(*asked, bags, float(mean_error(bags, *setting)))
    if k is None or isinstance(algorithm, str) or error == 1:
        return found
    fewer = bags_needed(error, *setting, confidence, known_sign=True)
    shared = (error, 1 - confidence, d, q)
    if algorithm == 4:
        bound = sample_sizes.theorem_1_5(*shared, ell=ell)
    elif algorithm == 2:
        bound = sample_sizes.theorem_1_4(*shared)
    else:
        bound = sample_sizes.theorem_1_3(*shared, k)
    return found._replace(bags_if_sign_known=int(fewer), bound=float(bound))


def _ell(ell: float | None, positive_rate: float | None, algorithm: Algorithm) -> float:
    if positive_rate is None:
        return ell or 0.0
    if ell is not None:
        raise DomainError("give ell or positive_rate, not both")
    rate = real("positive_rate", positive_rate)
    require("positive_rate", rate, (rate > 0) & (rate < 1), "above 0 and below 1")
    if algorithm in (2, 3):
        domain = f"0.5 for Algorithm {algorithm} (Algorithm 4 takes any)"
        require("positive_rate", rate, rate == 0.5, domain)
    return -float(ndtri(rate)) or 0.0  # Not the negative zero, which prints as -0.
