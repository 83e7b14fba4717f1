import numpy as np

from llpverify.algorithms.paper import BagStream
from llpverify.claims.beyond import sharp_parts
from theory.sharp import angle, counts, error, law, planning
from theory.sharp.threshold import ThresholdLaw


def wasting(share):
    """The learner looks at only this share of its bags."""

    def sabotage(monkeypatch):
        of = BagStream.of
        monkeypatch.setattr(BagStream, "of", lambda bags, k: of(bags[: int(share * len(bags))], k))

    return sabotage


def changed(owner, name, change):
    """``change`` gets the function, and then the arguments of a call to it."""

    def sabotage(monkeypatch):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *at, **options: change(function, *at, **options))

    return sabotage


SABOTAGE = {
    "sharp-law-pooled": wasting(0.6),
    "sharp-law-one-row": changed(law, "printed_spectral", lambda _, *at: law.pooled_spectral(*at)),
    "sharp-law-mean": changed(law, "mean_direction", lambda f, rows, q, k: f(rows * q, q, k)),
    "sharp-law-offset": changed(error, "misses", lambda f, a, ell, t: f(a, ell, 0 * t + ell)),
    "sharp-law-range": changed(error, "misses", lambda f, *at: np.maximum(f(*at), -40)),
    "sharp-law-angle": changed(angle, "kappa2", lambda f, q, k, ell: f(q, k, 0)),
    "sharp-law-few-bags": changed(angle, "_eigenvector", lambda f, d, *at: f(1, *at)),
    "sharp-law-counts": changed(counts, "misses", lambda f, a, ell, t: f(1.05 * a, ell, t)),
    "sharp-law-threshold": changed(ThresholdLaw, "_log_density", lambda f, *at: f(*at) / 2),
    "sharp-law-sign": changed(
        sharp_parts, "wrong_sign_at_origin", lambda f, a, m, q, k: f(a, 10 * m, q, k)
    ),
    "sharp-law-whole": changed(law, "error_law", lambda f, *at: f(*at[:-1], False)),
    "plan": changed(planning, "bags_needed", lambda f, *at, **o: f(*at[:-1], 1 - at[-1], **o)),
    "plan-learner": changed(law, "learner_law", lambda f, m, *at: f(2 * m, *at)),
    "plan-both-ways": changed(planning, "error_reached", lambda f, *at: 1.02 * f(*at)),
}
