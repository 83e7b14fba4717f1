"""The six formulas, written apart from ``theory``, with a switch for each seeded fault."""

import numpy as np
from scipy.special import log_ndtr, ndtr

CORRECT = {"literal": ["eta", "kappa1", "kappa2", "kappa3", "theta", "rho"]}
FAULTS = {
    "eta-wrong-constant": ["eta"],
    "eta-flipped-sign": ["eta"],
    "eta-short-pi": ["eta"],
    "kappa1-ell-flipped": ["kappa1"],
    "kappa1-ignores-ell": ["kappa1"],
    "kappa1-clipped-at-zero": ["kappa1"],
    "kappa2-q-for-q-minus-1": ["kappa2"],
    "kappa2-only-at-q-2": ["kappa2"],
    "kappa2-only-for-large-bags": ["kappa2"],
    "tail-by-subtraction": ["kappa2"],
    "tail-with-a-floor": ["kappa1"],
    "kappa3-max-as-printed": ["kappa3"],
    "kappa3-of-definition-4.3": ["kappa3"],
    "theta-half": ["theta"],
    "theta-one-percent-large": ["theta"],
    "theta-condition-capped": ["theta"],
    "rho-gamma-not-squared": ["rho"],
    "rho-single-precision": ["rho"],
}


def build(fault):
    def class_means(ell):
        log_density = -(ell**2) / 2 - np.log(2 * np.pi) / 2
        above = np.exp(log_density - log_ndtr(-ell))
        if fault == "tail-by-subtraction" and ell < 8:
            above = np.exp(log_density) / (1 - ndtr(ell))
        if fault == "tail-with-a-floor":
            above = np.exp(log_density) / max(ndtr(-ell), 1e-100)
        return above, -np.exp(log_density - log_ndtr(ell))

    def eta(q, k):
        pi = {"eta-wrong-constant": 2 * np.pi, "eta-short-pi": 3.14159}.get(fault, np.pi)
        return (2 * k / q - 1) * np.sqrt(2 / pi) * (-1 if fault == "eta-flipped-sign" else 1)

    def kappa1(q, k, ell=0.0):
        ell = {"kappa1-ell-flipped": -ell, "kappa1-ignores-ell": 0.0}.get(fault, ell)
        above, below = class_means(ell)
        mean = (k * above + (q - k) * below) / q
        return (
            max(0, mean * (mean - ell))
            if fault == "kappa1-clipped-at-zero"
            else mean * (mean - ell)
        )

    def kappa2(q, k, ell=0.0):
        above, below = class_means(ell)
        others = {
            "kappa2-q-for-q-minus-1": q,
            "kappa2-only-at-q-2": max(q - 1, 2),
            "kappa2-only-for-large-bags": q if q > 200 else q - 1,
        }.get(fault, q - 1)
        return 2 * k * (q - k) / q**2 * (above - below) ** 2 / others

    def kappa3(q, k, ell=0.0):
        loss = kappa1(q, k, ell)
        part = {"kappa3-max-as-printed": max(0, loss), "kappa3-of-definition-4.3": 0}
        return kappa2(q, k, ell) / ((1 - loss) * (1 - part.get(fault, min(0, loss))))

    def theta(q, k, condition, ell=0.0):
        loss, excess = kappa1(q, k, ell), kappa2(q, k, ell)
        factor = {"theta-half": 1, "theta-one-percent-large": 2.02}.get(fault, 2)
        condition = min(condition, 1e6) if fault == "theta-condition-capped" else condition
        return factor * condition * (1 / (2 - max(0, 2 * loss - excess)) + 1 / (1 - max(0, loss)))

    def rho(gamma, q, k, ell=0.0):
        below = abs(gamma) if fault == "rho-gamma-not-squared" else gamma**2
        value = 2 + gamma**2 * kappa2(q, k, ell) / (1 - below * kappa1(q, k, ell))
        return np.float32(value) if fault == "rho-single-precision" else value

    return {function.__name__: function for function in (eta, kappa1, kappa2, kappa3, theta, rho)}
