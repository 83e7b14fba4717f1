"""How many bags to collect, and what to expect of them."""

from typing import NamedTuple

from scipy.special import ndtr, ndtri

from theory import sample_sizes
from theory._domain import real, require
from theory.sharp.law import bags_needed, mean_error


class Plan(NamedTuple):
    """``bags`` leave at most ``error`` with probability ``confidence``.

    Fewer, ``bags_if_sign_known``, would do if the algorithm did not have to tell r̂ from -r̂.
    ``bound`` is the paper's sample size, as corrected, for N(0, I) and with its constant set to 1.
    """

    error: float
    confidence: float
    d: int
    q: int
    k: int
    ell: float
    positive_rate: float
    algorithm: int
    pooled: bool
    bags: int
    bags_if_sign_known: int
    mean_error: float
    bound: float


def plan(
    error: float,
    d: int,
    q: int,
    k: int,
    *,
    ell: float | None = None,
    positive_rate: float | None = None,
    algorithm: int = 4,
    pooled: bool = True,
    confidence: float = 0.95,
) -> Plan:
    """``bags_needed`` with its context. Give ℓ or Pr[f = 1], or neither for equal classes."""
    if positive_rate is not None:
        if ell is not None:
            raise ValueError("give ell or positive_rate, not both")
        rate = real("positive_rate", positive_rate)
        require("positive_rate", rate, (rate > 0) & (rate < 1), "above 0 and below 1")
        if algorithm != 4:
            domain = f"0.5 for Algorithm {algorithm} (Algorithm 4 takes any)"
            require("positive_rate", rate, rate == 0.5, domain)
        ell = -float(ndtri(rate))
    ell = ell or 0.0
    setting = (d, q, k, ell, algorithm, pooled)
    bags = bags_needed(error, *setting, confidence)
    fewer = bags_needed(error, *setting, confidence, known_sign=True)
    if algorithm == 4:
        bound = sample_sizes.theorem_1_5(error, 1 - confidence, d, q, ell=ell)
    elif algorithm == 2:
        bound = sample_sizes.theorem_1_4(error, 1 - confidence, d, q)
    else:
        bound = sample_sizes.theorem_1_3(error, 1 - confidence, d, q, k)
    asked = (error, confidence, d, q, k, ell, float(ndtr(-ell)), algorithm, pooled)
    return Plan(*asked, int(bags), int(fewer), float(mean_error(bags, *setting)), float(bound))
