import numpy as np

from llpverify.algorithms.paper.offset import Threshold
from theory import kappa3, whitened_disagreement
from theory.tails import mean_bound


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(name, wrong)


SABOTAGE = {
    "drop-the-offset-corrected": replace(
        "theory.whitened_disagreement", lambda angle, h, k: whitened_disagreement(angle, h, -k)
    ),
    "whole-bag-corrected": replace(
        "theory.generalisation.instance_error_bound", lambda error, q, k: 8 * error
    ),
    "choice-of-eps1-corrected": replace("theory.kappa3", lambda *bag: 1.2 * kappa3(*bag)),
    "small-t-corrected": replace(
        "theory.tails.centred_scale", lambda ell, gamma0: np.sqrt(2) * mean_bound(ell, gamma0)
    ),
    "no-worse-offset-corrected": replace(
        "llpverify.verification.claims.paper.gaps.best_threshold",
        lambda lower, upper: Threshold(upper.min(), len(upper)),
    ),
}
