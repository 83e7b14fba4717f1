import numpy as np

from llpverify.reference import sample_bags
from theory.generalisation import binomials_differ

BOUNDS = "theory.generalisation"


def swap_the_labels(monkeypatch):
    def swapped(mean, cov, normal, offset, *rest):
        return sample_bags(mean, cov, -normal, -offset, *rest)

    monkeypatch.setattr("llpverify.reference.sample_bags", swapped)


def repeat_one_bag(monkeypatch):
    def repeated(*arguments):
        bags = sample_bags(*arguments)
        return np.repeat(bags[:1], len(bags), axis=0)

    monkeypatch.setattr("llpverify.reference.sample_bags", repeated)


def draw_k_negatives(monkeypatch):
    """The misprint in the proof of Theorem D.2."""
    monkeypatch.setattr(f"{BOUNDS}.bag_error", lambda q, k, a, b: binomials_differ(k, a, k, b))


def divide_by_four(monkeypatch):
    monkeypatch.setattr(f"{BOUNDS}.instance_error_bound", lambda error, q, k: error / 4)


def drop_the_condition(monkeypatch):
    monkeypatch.setattr(f"{BOUNDS}.sharp_instance_error_bound", lambda error: error)


SABOTAGE = {
    "theorem-2.2": swap_the_labels,
    "theorem-D.1": repeat_one_bag,
    "bag-error-law": draw_k_negatives,
    "theorem-D.2-corrected": divide_by_four,
    "theorem-D.2-sharp": drop_the_condition,
}
