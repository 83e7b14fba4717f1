"""A fault for each claim about the paper's lemmas, and about the closed forms behind them."""

from pkgutil import resolve_name

import numpy as np
from scipy.special import ndtr

from llpverify.algorithms.paper.offset import Threshold
from llpverify.reference import estimate_moments, sample_bags
from theory import ell, kappa2, truncated_mean, whitened_disagreement
from theory.generalisation import binomials_differ, sharp_differ_bound
from theory.sample_sizes import theorem_1_5
from theory.tails import gaussian_tail_bounds, hoeffding_scale, mean_bound

PAPER = "llpverify.claims.paper"
BOUNDS, TAILS, SAMPLER = "theory.generalisation", "theory.tails", "llpverify.reference.sample_bags"


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(name, wrong)


def scale(name, factor):
    right = resolve_name(name)
    return replace(name, lambda *given, **named: np.multiply(factor, right(*given, **named)))


def label_the_plane_positive(halfspace, rows):
    return rows @ halfspace.normal + halfspace.offset >= 0


def positives_last(*arguments):
    bags = sample_bags(*arguments)
    return np.take_along_axis(bags, np.argsort(bags @ arguments[2])[..., None], axis=1)


def with_replacement(q, k, a, b):
    return (q - k, k)[a] * (q - k, k)[b] / q**2


def repeat_one_bag(*arguments):
    bags = sample_bags(*arguments)
    return np.repeat(bags[:1], len(bags), axis=0)


def divide_by_n_minus_one(bags, rng):
    moments, n = estimate_moments(bags, rng), bags[..., 0].size
    return moments._replace(Sigma_B=moments.Sigma_B * n / (n - 1))


def subtract_twice_the_second_term(t):
    lower, upper = gaussian_tail_bounds(t)
    return 2 * lower - upper, upper


def with_squared_mass(*at):
    return theorem_1_5(*at) * (ndtr(at[5]) * ndtr(-at[5])) ** 2


def without_ell(ell):
    return np.sqrt(20)


SABOTAGE = {
    # Section 1
    "remark-1.1-printed": scale("theory.as_printed.common_type_share", 1.01),
    "remark-1.1-corrected": replace(f"{BOUNDS}.common_type_share", lambda Q: 1 / Q),
    "pair-probabilities": replace(f"{PAPER}.section_1_overview.pair", with_replacement),
    "two-draws-corrected": replace(SAMPLER, positives_last),
    "offset-search-corrected": replace(
        "llpverify.problems.Halfspace.labels", label_the_plane_positive
    ),
    # Sections 2 and 4
    "theorem-2.2": replace(SAMPLER, lambda m, c, r, b, *rest: sample_bags(m, c, -r, -b, *rest)),
    "union-bound": scale(f"{BOUNDS}.class_errors", 2),
    "section-4.1-steps": replace("theory.kappa3", kappa2),
    # Appendix B. The exponent is that of the lower tail.
    "theorem-B.1": replace(f"{BOUNDS}.chernoff_bound", lambda mu, x: np.exp(-(x**2) * mu / 2)),
    "lemma-B.3": replace("theory.gamma", lambda cov, normal, other: other @ normal),
    # Appendix C
    "class-mass-power-corrected": replace("theory.sample_sizes.theorem_1_5", with_squared_mass),
    "no-worse-offset-corrected": replace(
        f"{PAPER}.appendix_c_general.best_threshold",
        lambda lower, upper: Threshold(upper.min(), len(upper)),
    ),
    "truncated-moments": replace("theory.truncated_mean", lambda ell, a: truncated_mean(-ell, a)),
    "ratio-gap-corrected": scale("theory.kappa3", 1.01),
    "choice-of-eps1-corrected": scale("theory.kappa3", 1.2),
    # Appendix D
    "theorem-D.1": replace(SAMPLER, repeat_one_bag),
    "theorem-D.2-corrected": scale(f"{BOUNDS}.instance_error_bound", 1 / 5),
    "theorem-D.2-sharp": replace(f"{BOUNDS}.sharp_instance_error_bound", lambda error: error),
    "lemma-D.3": replace(
        f"{BOUNDS}.differ_bound", lambda *p: 1 - (1 - sharp_differ_bound(*p)) ** 2
    ),
    "lemma-D.3-sharp": scale(f"{BOUNDS}.sharp_differ_bound", 1.01),
    "lemma-D.3-steps": scale(f"{BOUNDS}.differ_bound", 1 / 2),
    "bag-error-law": replace(
        f"{BOUNDS}.bag_error", lambda q, k, a, b: binomials_differ(k, a, k, b)
    ),
    "whole-bag-corrected": replace(f"{BOUNDS}.instance_error_bound", lambda error, q, k: 8 * error),
    "drop-the-offset-corrected": replace(
        "theory.whitened_disagreement", lambda angle, h, k: whitened_disagreement(angle, h, -k)
    ),
    # Appendix E
    "definition-E.1": scale(f"{TAILS}.tail", 1 / 2),
    "proposition-E.2": replace(
        f"{TAILS}.gaussian_tail_bounds", lambda t: gaussian_tail_bounds(t)[::-1]
    ),
    "lemma-E.3": scale(f"{TAILS}.one_sided_scale", 0.9),
    "lemma-E.4": replace(f"{TAILS}.one_sided_scale", without_ell),
    "appendix-E-steps": replace(f"{TAILS}.gaussian_tail_bounds", subtract_twice_the_second_term),
    "lemma-E.5": replace(f"{TAILS}.row_scale", lambda ell: max(np.sqrt(20), ell * np.sqrt(10))),
    "lemma-E.6-corrected": replace(f"{TAILS}.mean_bound", lambda ell: max(1.22, 2 * abs(ell))),
    "centred-tail": replace(f"{TAILS}.centred_scale", lambda ell: 2 * without_ell(ell)),
    "small-t-corrected": replace(
        f"{TAILS}.centred_scale", lambda ell, gamma0: np.sqrt(2) * mean_bound(ell, gamma0)
    ),
    # The constant of Hoeffding's inequality for bounded terms.
    "theorem-E.7": replace(f"{TAILS}.hoeffding_scale", lambda total: hoeffding_scale(total, 2)),
    "centring": replace("llpverify.reference.estimate_moments", divide_by_n_minus_one),
    "difference-tail": replace(f"{TAILS}.row_scale", without_ell),
    "lemma-E.13": replace("theory.ell", lambda *problem: -ell(*problem)),
    # Appendices G and H
    "appendix-G": replace("llpverify.problems.Halfspace.labels", label_the_plane_positive),
    "lemma-H.2-corrected": scale("theory.mixtures.mixture_kappa2", -1),
    # The closed forms. Each bound is made looser, which no inequality would notice.
    "class-errors": scale(f"{BOUNDS}.class_errors", 1 + 1e-6),
    "bag-law": scale("theory.constants.within_class_variance", 1 + 1e-6),
    "tail-law": scale(f"{TAILS}.mass", 1 - 1e-6),
    "binomial-law": scale(f"{BOUNDS}.binomials_differ", 1 + 1e-6),
    "stated-sample-sizes": scale("theory.sample_sizes.lemma_4_2", 1.01),
    "stated-ratios": scale("theory.as_printed.kappa3", 1.01),
    "stated-error-bounds": scale(f"{BOUNDS}.chernoff_bound", 1.01),
    "stated-tail-bounds": scale(f"{TAILS}.difference_scale", 1.01),
}
