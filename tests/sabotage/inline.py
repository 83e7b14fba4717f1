import numpy as np

from llpverify.reference import sample_bags
from theory import bag_moments, kappa1, kappa2, truncated_mean
from theory.generalisation import class_errors


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(name, wrong)


def with_k_negatives(mean, cov, normal, offset, m, q, k, rng):
    return sample_bags(mean, cov, normal, offset, m, q, q - k, rng)


def along_the_raw_normal(mean, cov, normal, offset, q, k):
    """Σ_B = Σ - κ1 r* r*ᵀ, with r* in place of v."""
    Sigma_B = cov - kappa1(q, k) * np.outer(normal, normal)
    return bag_moments(mean, cov, normal, offset, q, k)._replace(Sigma_B=Sigma_B)


SABOTAGE = {
    "pair-probabilities": replace("llpverify.reference.sample_bags", with_k_negatives),
    "truncated-moments": replace("theory.truncated_mean", lambda ell, a: truncated_mean(-ell, a)),
    "section-4.1-steps": replace("theory.kappa3", kappa2),
    "union-bound": replace(
        "theory.generalisation.class_errors", lambda *planes: [2 * e for e in class_errors(*planes)]
    ),
    "lemma-B.3": replace("theory.bag_moments", along_the_raw_normal),
}
