"""A fault for each claim about the constants, the lemmas and Appendix H."""

from pathlib import Path

import numpy as np

import theory
from llpverify import reference
from llpverify.problems import fixed_count_bags
from llpverify.workers.loading import load_module

CLAIMS = "llpverify.claims"


def seeded(area, fault):
    """Put one of ``tests/faults`` in the place of our own function."""

    def sabotage(monkeypatch):
        module = load_module(str(Path(__file__).parents[1] / "faults" / f"{area}.py"))
        for name in module.FAULTS[fault]:
            owner = theory if area == "formulas" else reference
            monkeypatch.setattr(owner, name, module.build(fault)[name])

    return sabotage


def altered(owner, name, change):
    """Pass what a function returns through ``change``."""

    def sabotage(monkeypatch):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: change(function(*a, **k)))

    return sabotage


def replaced(path, function):
    return lambda monkeypatch: monkeypatch.setattr(path, function)


def without_whitening(Sigma_B):
    return np.eye(len(Sigma_B))


def pairs_with_replacement(moments):
    return moments._replace(Sigma_D=2 * moments.Sigma_B)


SABOTAGE = {
    "eta": seeded("formulas", "eta-short-pi"),
    "kappa1": seeded("formulas", "kappa1-ell-flipped"),
    "kappa2": seeded("formulas", "kappa2-only-at-q-2"),
    "kappa3": seeded("formulas", "kappa3-max-as-printed"),
    "theta": seeded("formulas", "theta-one-percent-large"),
    "rho": seeded("formulas", "rho-gamma-not-squared"),
    "mean-of-a-bag": altered(theory, "eta", lambda eta: 1.03 * eta),
    "kappas-sampled": altered(theory, "kappa2", lambda kappa2: 1.03 * kappa2),
    "lemma-B.2": altered(theory, "moments_from_classes", pairs_with_replacement),
    "lemma-B.2-gaussian": seeded("samplers", "noise-3-percent-low"),
    "lemma-4.4": seeded("formulas", "rho-gamma-not-squared"),
    "lemma-C.4": seeded("formulas", "rho-single-precision"),
    "lemma-4.5": replaced("llpverify.algorithms.paper.spectral._whitening", without_whitening),
    "theorem-B.5": replaced("llpverify.algorithms.paper.spectral._whitening", without_whitening),
    "lemma-B.4": seeded("formulas", "theta-half"),
    "lemma-2.1": replaced(
        f"{CLAIMS}.paper.section_2_preliminaries._normalised", lambda vectors: 10 * vectors
    ),
    "lemma-2.3": altered(theory, "disagreement", lambda error: 1.1 * error),
    "exact-error": altered(theory, "disagreement", lambda error: 1.1 * error),
    "affine-equivariance": replaced(
        "llpverify.algorithms.paper.spectral._whitening", without_whitening
    ),
    "rare-class": seeded("samplers", "exponential-tail-past-8"),
    "lemma-H.4-corrected": replaced("theory.mixture_rho", theory.as_printed.mixture_rho),
    "equation-54-corrected": altered(theory, "mixture_moments", pairs_with_replacement),
    "label-flips": replaced(
        "theory.flipped_kappa2", lambda q, k, flip, ell: (1 - 2 * flip) * theory.kappa2(q, k, ell)
    ),
    "iid-bags": replaced(
        f"{CLAIMS}.paper.appendix_h_mixtures.iid_bags",
        lambda problem, m, q, rng: fixed_count_bags(problem, m, q, 1, rng),
    ),
}
