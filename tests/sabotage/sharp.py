import numpy as np

from llpverify import reference
from theory import sharp
from theory.sharp import law


def wasting(name, share):
    """The learner looks at only this share of its bags."""

    def sabotage(monkeypatch):
        learn = getattr(reference, name)

        def wasteful(bags, k, rng, pooled):
            return learn(bags[: int(share * len(bags))], k, rng, pooled=pooled)

        monkeypatch.setattr(reference, name, wasteful)

    return sabotage


def law_of_the_pooled_estimator(monkeypatch):
    monkeypatch.setattr(law, "printed_spectral", law.pooled_spectral)


def bags_counted_as_rows(monkeypatch):
    of_rows = law.mean_direction
    monkeypatch.setattr(law, "mean_direction", lambda rows, q, k: of_rows(rows * q, q, k))


def true_offset_assumed(monkeypatch):
    misses = law.misses
    monkeypatch.setattr(law, "misses", lambda a, ell, tau: misses(a, ell, np.full_like(tau, ell)))


def confidence_read_as_delta(monkeypatch):
    needed = sharp.bags_needed
    monkeypatch.setattr(sharp, "bags_needed", lambda *at: needed(*at[:-1], 1 - at[-1]))


SABOTAGE = {
    "sharp-law-pooled": wasting("learn_centered", 1 / 3),
    "sharp-law-one-row": law_of_the_pooled_estimator,
    "sharp-law-mean": bags_counted_as_rows,
    "sharp-law-offset": true_offset_assumed,
    "plan": confidence_read_as_delta,
}
