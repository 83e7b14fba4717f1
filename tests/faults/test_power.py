"""The quick level catches every seeded fault, and passes every correct variant.

Both are loaded from a module, as a user's code is. To save time, a fault meets only the claims that
are meant for it, and a correct variant only a part of the grid. ``tests/studies/corner_faults.py``
and ``tests/studies/correct_variants.py`` hold nothing back.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from llpverify.claims.suite import PAPER
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import select
from llpverify.workers.loading import load_module

HERE = Path(__file__).parent
planting = load_module(str(HERE / "planting.py"))

CLAIMS = {
    "formulas": ["eta", "kappa?", "theta", "rho"],
    "samplers": [
        *("oracle-counts", "oracle-totals", "oracle-independence", "oracle-order", "rare-class"),
        *("lemma-B.2-gaussian", "oracle-law", "oracle-tails"),
    ],
    "estimators": ["lemma-B.2-sampled", "algorithm-1-data", "lemma-3.1", "algorithm-1"],
    "learners": ["algorithm-?-data", "algorithm-?-bias", "lemma-4.2", "lemma-C.2", "theorem-1.?"],
}


def variants(table):
    return [
        pytest.param(area, name, functions, id=f"{area}-{name}")
        for area in CLAIMS
        for name, functions in getattr(load_module(str(HERE / f"{area}.py")), table).items()
    ]


@pytest.mark.parametrize(("area", "name", "functions"), variants("FAULTS"))
def test_a_fault_is_refuted(area, name, functions, tmp_path, no_shrinking):
    module = planting.variant(tmp_path, area, name, functions)
    result = planting.first_refuted(module, CLAIMS[area])
    assert result, "no claim noticed"
    # A slip in a seeded fault would be caught as an exception, and prove nothing.
    example = result.counterexample
    assert example.comparison or "LinAlgError" in example.finding, example.finding


def on_part_of_the_grid(module, names, **settings):
    for claim in (claim for name in names for claim in select(name)):
        if len(claim.corners) > 15 and claim.id.endswith(("-grid", "-pooled")):
            small = [c for c in claim.corners if c["d"] * c["q"] * c["m"] <= 300_000]
            claim = replace(claim, corners=small[::3])
        result = run_claim(claim, Settings(implementation=module, **settings, suite=PAPER))
        if result.verdict != "skipped":
            yield result


def assert_all_hold(results):
    results = list(results)
    assert results
    assert not [(r.id, r.reason, r.counterexample) for r in results if r.verdict != "holds"]


@pytest.mark.parametrize(
    ("area", "name"),
    [
        ("formulas", "literal"),
        ("samplers", "spawned-generator"),
        ("estimators", "printed-on-halves"),
        ("estimators", "unbiased-divisor"),
        ("learners", "printed-on-fresh-bags"),
    ],
)
def test_a_correct_variant_passes(area, name, tmp_path):
    functions = load_module(str(HERE / f"{area}.py")).CORRECT[name]
    module = planting.variant(tmp_path, area, name, functions)
    assert_all_hold(on_part_of_the_grid(module, [*CLAIMS[area], "*-grid"]))


def test_another_pooled_learner_is_as_good_as_pooled_and_the_printed_one_is_not(tmp_path):
    pooled, printed = (
        planting.variant(tmp_path, "learners", name, ["learn_centered", "learn_general"])
        for name in ("pooled", "printed")
    )
    assert_all_hold(on_part_of_the_grid(pooled, ["algorithm-?-pooled"], as_good_as="pooled"))
    assert planting.first_refuted(printed, ["algorithm-2-pooled"], as_good_as="pooled")


@pytest.mark.parametrize(("name", "low", "high"), [("pooled", 0.999, 1.001), ("printed", 2, 5)])
def test_any_learner_gets_its_ratio_to_pooled(name, low, high, tmp_path):
    module = planting.variant(tmp_path, "learners", name, ["learn_mean"])
    result = run_claim(
        select("algorithm-3-pooled")[0], Settings(implementation=module, suite=PAPER)
    )
    median, *cells = result.figures
    assert (result.verdict, median.parameters) == ("skipped", {})
    assert low < median.value < high
    assert {cell.parameters["d"] for cell in cells} == {10, 50}


@pytest.mark.parametrize(
    ("functions", "names", "extreme", "only_at"),
    [
        (["kappa1", "kappa2", "kappa3", "theta", "rho"], CLAIMS["formulas"], "theta", "digit"),
        (["sample_bags"], CLAIMS["samplers"][:4], "oracle-counts", "1e8 spreads"),
        (["estimate_moments"], ["algorithm-1", "lemma-3.1"], "lemma-3.1", "1e8 spreads"),
        (["learn_general"], ["theorem-1.5", "lemma-C.2"], "theorem-1.5", "condition"),
    ],
)
def test_float32_is_right_on_the_ordinary_range_and_fails_only_beyond_it(
    functions, names, extreme, only_at, tmp_path, no_shrinking
):
    module = planting.variant(tmp_path, "single", "float32", functions)
    assert_all_hold(planting.results(module, names, range="ordinary"))
    assert only_at in planting.first_refuted(module, [extreme]).only_at


@pytest.mark.parametrize(
    ("area", "name", "function"),
    [
        ("formulas", "theta-one-percent-large", "theta"),
        ("learners", "turned-by-2-degrees", "learn_centered"),
    ],
)
def test_a_small_fault_is_plainly_wrong(area, name, function, tmp_path, no_shrinking):
    module = planting.variant(tmp_path, area, name, [function])
    assert planting.first_refuted(module, CLAIMS[area]).only_at == ""


def test_a_fault_in_one_cell_of_the_grid_is_refuted_there(tmp_path, no_shrinking):
    corner = ["many-features", "large-bags", "few-positives", "few-bags"]
    module = planting.in_corners(tmp_path, "learn_centered", "printed", "flipped", corner)
    (claim,) = select("algorithm-2-grid")
    claim = replace(claim, corners=[c for c in claim.corners if c["m"] < 2000 and c["k"] == 1])
    result = run_claim(claim, Settings(implementation=module, suite=PAPER))
    assert result.counterexample.parameters == {"d": 50, "q": 50, "k": 1, "m": 500}
    assert result.tried["d"][1] == result.tried["q"][1] == 50
