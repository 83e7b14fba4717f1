import numpy as np

from theory.tails import gaussian_tail_bounds, hoeffding_scale, one_sided_scale


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(f"theory.tails.{name}", wrong)


def without_ell(ell):
    return np.sqrt(20)


SABOTAGE = {
    "proposition-E.2": replace("gaussian_tail_bounds", lambda t: gaussian_tail_bounds(t)[::-1]),
    "lemma-E.3": replace("one_sided_scale", lambda ell: one_sided_scale(ell) / np.sqrt(2)),
    "lemma-E.4": replace("one_sided_scale", without_ell),
    "lemma-E.5": replace("row_scale", lambda ell: max(np.sqrt(20), ell * np.sqrt(10))),
    "lemma-E.6-corrected": replace("mean_bound", lambda ell: max(1.22, 2 * abs(ell))),
    "centred-tail": replace("centred_scale", lambda ell: 2 * without_ell(ell)),
    "difference-tail": replace("row_scale", without_ell),
    # The constant of Hoeffding's inequality for bounded terms.
    "theorem-E.7": replace("hoeffding_scale", lambda total: hoeffding_scale(total, 2)),
}
