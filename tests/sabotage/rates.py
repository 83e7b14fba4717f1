from llpverify import reference
from theory import as_printed, sample_sizes


def bound(name, wrong):
    """Put ``wrong(right, *arguments)`` in the place of a sample size."""

    def sabotage(monkeypatch):
        right = getattr(sample_sizes, name)
        monkeypatch.setattr(sample_sizes, name, lambda *a, **k: wrong(right, *a, **k))

    return sabotage


def on_bags(name, change):
    """The algorithm sees ``change(bags)``."""

    def sabotage(monkeypatch):
        run = getattr(reference, name)
        monkeypatch.setattr(reference, name, lambda bags, *a, **k: run(change(bags), *a, **k))

    return sabotage


SABOTAGE = {
    "lemma-A.1-corrected": bound(
        "lemma_a_1", lambda _, *a: as_printed.sample_sizes.lemma_a_1(*a[:3])
    ),
    "theorem-1.4-rates": bound("lemma_4_1", lambda right, e, t, d, q, c: right(e, t, d, 2, c)),
    "theorem-1.5-rates": bound("lemma_c_1", lambda right, *a: right(*a[:5])),
    "exponent-bookkeeping": bound("theorem_1_4", lambda right, *a: right(*a) / a[4] ** 2),
    "theorem-1.3-time": on_bags("learn_mean", lambda bags: bags[:1]),
    "small-ell-corrected": bound("lemma_e_8", lambda right, *a: right(*a[:3]) * a[3] ** 2),
    "large-ell-corrected": bound("lemma_e_12", lambda right, *a: right(*a[:3]) * max(1, a[3] ** 2)),
    "any-epsilon-corrected": bound("lemma_e_9", lambda right, *a: right(*a) * a[0]),
}
