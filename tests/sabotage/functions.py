"""A fault for each claim about the sampler, the estimator and the learners."""

from pathlib import Path

from llpverify import reference
from llpverify.workers.loading import load_module

FAULTS = Path(__file__).parents[1] / "faults"
corners = load_module(str(FAULTS / "corners.py"))


def seeded(area, fault):
    """Put one of ``tests/faults`` in the place of our own function."""

    def sabotage(monkeypatch):
        module = load_module(str(FAULTS / f"{area}.py"))
        for name in module.FAULTS[fault]:
            monkeypatch.setattr(reference, name, module.build(fault)[name])

    return sabotage


def in_a_corner(name, fault, corner):
    """Break one of our own functions only in a corner of the paper's grid."""
    return lambda monkeypatch: monkeypatch.setattr(
        reference, name, corners.plant(getattr(reference, name), name, fault, [corner])
    )


def around(name, fault):
    """Call ``fault(learn, bags, k, rng)`` in the place of one of our learners."""

    def sabotage(monkeypatch):
        learn = getattr(reference, name)
        monkeypatch.setattr(reference, name, lambda *arguments: fault(learn, *arguments))

    return sabotage


def flipped_if(condition):
    def fault(learn, bags, k, rng):
        learned = learn(bags, k, rng)
        return corners.flipped(learned) if condition(bags, rng) else learned

    return fault


LEARNERS = {2: "learn_centered", 3: "learn_mean", 4: "learn_general"}
FOR_EACH_LEARNER = {
    "accuracy": flipped_if(lambda bags, rng: True),
    "bias": lambda learn, *a: corners.with_normal(learn(*a), lambda r: corners.unit(r + 0.2)),
    "rate": lambda learn, bags, k, rng: learn(bags[:5000], k, rng),
    "data": lambda learn, bags, *a: learn(bags[: len(bags) // 3], *a),
    "grid": lambda learn, bags, *a: learn(bags[: 3 * len(bags) // 4], *a),  # 15% more error.
    "bag-types": flipped_if(lambda bags, rng: bags.shape[1] == 7),
    "reliability": flipped_if(lambda bags, rng: rng.random() < 0.1),
}

SABOTAGE = {
    "oracle-counts": seeded("samplers", "count-off-by-one"),
    "oracle-law": seeded("samplers", "uniform-noise"),
    "oracle-tails": seeded("samplers", "tail-clipped-at-4"),
    "oracle-order": seeded("samplers", "positives-first"),
    "oracle-independence": seeded("samplers", "scale-shared-in-a-bag"),
    "oracle-totals": seeded("samplers", "stratified-margins"),
    "oracle-grid": in_a_corner("sample_bags", "in-order", "large-bags"),
    "algorithm-1": seeded("estimators", "rows-3-percent-low"),
    "algorithm-1-grid": in_a_corner("estimate_moments", "differences-high", "large-bags"),
    "algorithm-1-data": seeded("estimators", "last-bag-dropped"),
    "lemma-B.2-sampled": seeded("estimators", "differences-3-percent-high"),
    "lemma-3.1": seeded("estimators", "covariance-of-bag-means"),
    "lemma-4.2": seeded("learners", "sign-never-chosen"),
    "lemma-C.2": seeded("learners", "offset-plus-t"),
    "balanced-bags": lambda monkeypatch: monkeypatch.setattr(
        "llpverify.problems.Halfspace.complement", lambda self: self
    ),
} | {
    f"algorithm-{number}-{claim}": around(name, fault)
    for number, name in LEARNERS.items()
    for claim, fault in FOR_EACH_LEARNER.items()
}
