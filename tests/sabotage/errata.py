import numpy as np

from llpverify.reference import sample_bags
from theory import as_printed


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(name, wrong)


def without_whitening(Sigma_D, Sigma_B):
    return np.linalg.eigh(Sigma_D - 2 * Sigma_B)


def positives_last(*arguments):
    bags = sample_bags(*arguments)
    return np.take_along_axis(bags, np.argsort(bags @ arguments[2])[..., None], axis=1)


SABOTAGE = {
    "lemma-H.2-corrected": replace(
        "llpverify.algorithms.paper.spectral.ratio_directions", without_whitening
    ),
    "ratio-gap-corrected": replace("theory.kappa3", as_printed.kappa3),
    "two-draws-corrected": replace("llpverify.reference.sample_bags", positives_last),
    "remark-1.1-corrected": replace("theory.generalisation.common_type_share", lambda Q: 1 / Q),
}
