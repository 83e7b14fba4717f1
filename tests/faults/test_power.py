"""The quick level catches every seeded fault, and passes every correct variant.

Both are loaded from a module, as a user's code is. To save time, a fault meets only the claims that
are meant for it, and a correct variant only a part of the cases. ``tests/studies/corner_faults.py``
and ``tests/studies/correct_variants.py`` hold nothing back.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from llpverify.claims.code import accuracy
from llpverify.verification import select
from llpverify.workers.loading import load_module

HERE = Path(__file__).parent
planting = load_module(str(HERE / "planting.py"))
pytestmark = pytest.mark.usefixtures("no_shrinking")

CLAIMS = {
    "formulas": ["eta", "kappa?", "theta", "rho"],
    "samplers": [
        *("oracle-counts", "oracle-totals", "oracle-independence", "oracle-order", "rare-class"),
        *("lemma-B.2-gaussian", "oracle-law", "oracle-tails"),
    ],
    "estimators": ["lemma-B.2-sampled", "algorithm-1-data", "lemma-3.1", "algorithm-1"],
    "learners": ["algorithm-?-data", "algorithm-?-accuracy"],
}
MEANT_FOR = {
    "oracle-tails": ["tail-clipped-at-4", "noise-clipped-at-4"],
    "oracle-order q=2": [
        *("positives-first", "one-order-for-all-bags", "tenth-of-bags-unshuffled"),
        *("unshuffled-at-q-2", "last-row-never-moves", "sorted-by-a-feature"),
    ],
    "oracle-order q=6": ["rolled-not-shuffled"],
    "oracle-independence": [
        *("sorted-by-margin-size", "noise-shared-in-a-bag", "scale-shared-in-a-bag")
    ],
    "oracle-law q=2": ["uniform-noise", "shifted-half-normal", "cov-for-its-root"],
    "rare-class": ["exponential-tail-past-8", "variance-3-percent-high", "margin-3-percent-wide"],
    "lemma-B.2-gaussian": ["ridge-in-the-root", "noise-3-percent-low"],
    "algorithm-1 q=4": ["absolute-ridge"],
    "algorithm-1 q=2": ["winsorised", "factor-wrong-at-q-2"],
    "algorithm-1 q=30": ["factor-capped-for-large-bags"],
    "algorithm-1-data": ["half-of-the-bags", "last-bag-dropped", "first-10000-bags"],
    "algorithm-2-bias": ["not-mapped-back", "twenty-power-steps", "turned-by-2-degrees"],
    "algorithm-4-bias": ["diagonal-whitening", "no-centring"],
    "algorithm-4-accuracy ell=-5": ["offset-within-5-deviations"],
    "algorithm-2-rate": [
        *("at-most-10000-bags", "at-most-100000-bags", "last-batch-only", "printed-and-tilted")
    ],
    "algorithm-3-reliability": ["mean-random-one-run-in-100"],
    "algorithm-2-bag-types q=37": ["sign-left-to-luck-on-one-type"],
    "algorithm-4-bag-types q=49": ["rank-off-by-one-on-one-type"],
    "algorithm-2-grid d=10 k=35 m=2000": ["hundred-power-steps"],
    "lemma-4.2": ["sign-from-one-bag", "sign-wrong-one-time-in-four", "sign-never-chosen"],
    "lemma-C.2": [
        *("offset-from-20-bags", "one-sign-only", "offset-through-the-mean"),
        *("offset-mean-of-midpoints", "offset-zero"),
    ],
}


@pytest.fixture(autouse=True)
def never_slow(monkeypatch):
    monkeypatch.setattr(accuracy, "SLOW", float("inf"))


def narrowed(name):
    """A claim with only those of its own corners that have the values after its name."""
    id, *values = name.split()
    wanted = {value.split("=")[0]: int(value.split("=")[1]) for value in values}
    (claim,) = select(id)
    return replace(claim, corners=[c for c in claim.corners if wanted.items() <= c.items()])


def assert_all_hold(results):
    results = list(results)
    assert results
    assert not [(r.id, r.reason, r.counterexample) for r in results if r.verdict != "holds"]


@pytest.mark.parametrize(
    ("area", "name", "functions"),
    [
        pytest.param(area, name, functions, id=f"{area}-{name}")
        for area in CLAIMS
        for name, functions in load_module(str(HERE / f"{area}.py")).FAULTS.items()
    ],
)
def test_a_fault_is_refuted(area, name, functions, tmp_path):
    meant = [narrowed(claim) for claim, faults in MEANT_FOR.items() if name in faults]
    meant = [claim for claim in meant if {*claim.uses} & {*functions}]  # Areas share some names.
    module = planting.variant(tmp_path, area, name, functions)
    result = planting.first_refuted(module, meant or CLAIMS[area])
    assert result, "no claim noticed"
    # A slip in a seeded fault would be caught as an exception, and prove nothing.
    example = result.counterexample
    assert example.comparison or "LinAlgError" in example.finding, example.finding
    if name in ("theta-one-percent-large", "turned-by-2-degrees"):
        assert result.only_at == "", "a small fault is plainly wrong"


SOME_OF_THE_GRID = [f"algorithm-{n}-grid d=10 q=50 k=35 m=100" for n in (2, 3, 4)]
SOME_TYPES = [f"algorithm-{n}-bag-types q=13" for n in (2, 3, 4)]


@pytest.mark.parametrize(
    ("area", "name", "claims", "further"),
    [
        ("formulas", "literal", CLAIMS["formulas"], []),
        ("samplers", "spawned-generator", CLAIMS["samplers"][:4], ["oracle-grid d=10 q=3"]),
        (
            "estimators",
            "printed-on-halves",
            CLAIMS["estimators"][:3],
            ["algorithm-1-grid d=10 q=3"],
        ),
        ("estimators", "unbiased-divisor", [], ["algorithm-1-grid d=10 q=2"]),
        (
            "learners",
            "printed-on-fresh-bags",
            ["algorithm-?-data", "algorithm-[23]-accuracy", "algorithm-4-r*"],
            [*SOME_OF_THE_GRID, *SOME_TYPES, "algorithm-2-bias q=3", "lemma-C.2 q=11"],
        ),
        ("learners", "pooled-on-fresh-bags", [], SOME_OF_THE_GRID[:1]),
        ("learners", "needs-gaussian-rows", [], ["algorithm-2-bag-types q=7"]),
    ],
)
def test_a_correct_variant_passes(area, name, claims, further, tmp_path):
    functions = load_module(str(HERE / f"{area}.py")).CORRECT[name]
    module = planting.variant(tmp_path, area, name, functions)
    assert_all_hold(planting.results(module, [*claims, *map(narrowed, further)]))


@pytest.mark.parametrize(
    ("name", "asked", "verdict", "standard", "low", "high"),
    [
        ("pooled", "auto", "holds", "pooled", 0.999, 1.001),
        ("pooled", "pooled", "holds", "pooled", 0.999, 1.001),
        ("pooled", "printed", "holds", "printed", 0.999, 1.001),
        ("printed", "auto", "holds", "printed", 1.2, 4),
        ("printed", "pooled", "refuted", "pooled", 1.2, 4),
    ],
)
def test_a_learner_is_held_to_its_standard_and_gets_its_ratio_to_pooled(
    name, asked, verdict, standard, low, high, tmp_path
):
    module = planting.variant(tmp_path, "learners", name, ["learn_mean"])
    claim = narrowed("algorithm-3-grid d=10 q=10 m=2000")
    (result,) = planting.results(module, [claim], as_good_as=asked)
    (remark,) = result.remarks
    assert result.verdict == verdict
    assert remark.startswith(f"held to the {standard} standard")
    assert low < result.figures[0].value < high


def test_a_slow_learner_gets_fewer_bags_and_the_result_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(accuracy, "SLOW", 0)
    module = planting.variant(tmp_path, "learners", "pooled", ["learn_general"])
    (result,) = planting.results(module, ["algorithm-4-rate"])
    assert (result.verdict, result.tried["m"]) == ("holds", (5003, 16_387))


@pytest.mark.parametrize(
    ("functions", "names", "extreme", "only_at"),
    [
        (["kappa1", "kappa2", "kappa3", "theta", "rho"], CLAIMS["formulas"], "theta", "digit"),
        (["sample_bags"], CLAIMS["samplers"][:4], "oracle-counts", "1e8"),
        (["estimate_moments"], ["algorithm-1", "lemma-3.1"], "lemma-3.1", "1e8"),
        (["learn_general"], ["algorithm-4-accuracy"], "algorithm-4-accuracy", "condition"),
    ],
)
def test_float32_is_right_on_the_ordinary_range_and_fails_only_beyond_it(
    functions, names, extreme, only_at, tmp_path
):
    module = planting.variant(tmp_path, "single", "float32", functions)
    assert_all_hold(planting.results(module, names, range="ordinary"))
    assert only_at in planting.first_refuted(module, [extreme]).only_at


def test_a_fault_in_one_cell_of_the_grid_is_refuted_there(tmp_path):
    corner = ["many-features", "large-bags", "few-positives", "few-bags"]
    module = planting.in_corners(tmp_path, "learn_centered", "printed", "flipped", corner)
    result = planting.first_refuted(module, [narrowed("algorithm-2-grid q=50 k=1 m=100")])
    assert result.counterexample.parameters == {"d": 50, "q": 50, "k": 1, "m": 100}
    assert result.tried["d"][1] == result.tried["q"][1] == 50
