"""A fault for each claim about the constants, the oracle, the algorithms and Appendix H."""

from pathlib import Path

import numpy as np

import theory
from llpverify import reference
from llpverify.algorithms.paper import algorithm4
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


def in_a_corner(name, fault, corner):
    """Break one of our own functions only in a corner of the paper's grid."""

    def sabotage(monkeypatch):
        corners = load_module(str(Path(__file__).parents[1] / "faults" / "corners.py"))
        broken = corners.plant(getattr(reference, name), name, fault, [corner])
        monkeypatch.setattr(reference, name, broken)

    return sabotage


def on_three_quarters(name):
    """The error grows by a factor of √(4/3), which is 15%."""

    def sabotage(monkeypatch):
        learn = getattr(reference, name)
        monkeypatch.setattr(reference, name, lambda b, *a: learn(b[: 3 * len(b) // 4], *a))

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
    "oracle-counts": seeded("samplers", "count-off-by-one"),
    "oracle-law": seeded("samplers", "uniform-noise"),
    "oracle-tails": seeded("samplers", "tail-clipped-at-4"),
    "oracle-order": seeded("samplers", "positives-first"),
    "oracle-independence": seeded("samplers", "scale-shared-in-a-bag"),
    "oracle-totals": seeded("samplers", "stratified-margins"),
    "mean-of-a-bag": altered(theory, "eta", lambda eta: 1.03 * eta),
    "kappas-sampled": altered(theory, "kappa2", lambda kappa2: 1.03 * kappa2),
    "lemma-B.2": altered(theory, "moments_from_classes", pairs_with_replacement),
    "lemma-B.2-gaussian": seeded("samplers", "noise-3-percent-low"),
    "algorithm-1": seeded("estimators", "rows-3-percent-low"),
    "lemma-B.2-sampled": seeded("estimators", "differences-3-percent-high"),
    "lemma-3.1": seeded("estimators", "covariance-of-bag-means"),
    "algorithm-1-data": seeded("estimators", "last-bag-dropped"),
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
    "theorem-1.3": seeded("learners", "mean-ignores-eta"),
    "theorem-1.4": seeded("learners", "bottom-eigenvector"),
    "theorem-1.5": seeded("learners", "offset-plus-t"),
    "affine-equivariance": replaced(
        "llpverify.algorithms.paper.spectral._whitening", without_whitening
    ),
    "lemma-4.2": seeded("learners", "sign-never-chosen"),
    "lemma-C.2": altered(
        algorithm4, "place_plane", lambda plane: plane._replace(offset=plane.offset - 1.0)
    ),
    "algorithm-2-data": seeded("learners", "at-most-10000-bags"),
    "algorithm-3-data": seeded("learners", "mean-of-a-third"),
    "algorithm-4-data": seeded("learners", "a-fifth-of-the-bags"),
    "algorithm-2-bias": seeded("learners", "twenty-power-steps"),
    "algorithm-3-bias": seeded("learners", "mean-of-signs"),
    "algorithm-4-bias": seeded("learners", "diagonal-whitening"),
    "oracle-grid": in_a_corner("sample_bags", "last-feature-wide", "many-features"),
    "algorithm-1-grid": in_a_corner("estimate_moments", "differences-high", "large-bags"),
    "algorithm-2-grid": in_a_corner("learn_centered", "last-feature-lost", "many-features"),
    "algorithm-3-grid": in_a_corner("learn_mean", "flipped", "large-bags"),
    "algorithm-4-grid": in_a_corner("learn_general", "offset-moved", "few-bags"),
    "algorithm-2-pooled": on_three_quarters("learn_centered"),
    "algorithm-3-pooled": on_three_quarters("learn_mean"),
    "algorithm-4-pooled": on_three_quarters("learn_general"),
    "rare-class": seeded("samplers", "exponential-tail-past-8"),
    "balanced-bags": replaced("llpverify.problems.Halfspace.complement", lambda self: self),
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
