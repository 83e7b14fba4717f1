import numpy as np

from theory.generalisation import sharp_differ_bound


def replace(name, wrong):
    return lambda monkeypatch: monkeypatch.setattr(f"theory.generalisation.{name}", wrong)


SABOTAGE = {
    # The form for the lower tail.
    "theorem-B.1": replace("chernoff_bound", lambda mean, excess: np.exp(-(excess**2) * mean / 2)),
    # A square, and then a fourth root, in place of the square root.
    "lemma-D.3": replace("differ_bound", lambda *p: 1 - (1 - sharp_differ_bound(*p)) ** 2),
    "lemma-D.3-steps": replace("differ_bound", lambda *p: 1 - (1 - sharp_differ_bound(*p)) ** 0.25),
}
