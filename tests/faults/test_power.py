"""The quick level catches every seeded fault, and passes every correct variant.

Both go through ``--implementation``, as a user's module does.
"""

from pathlib import Path

import pytest

from llpverify.plugins import load_module
from llpverify.verification import select, verify

HERE = Path(__file__).parent
AREAS = ("formulas", "samplers", "estimators", "learners")


def variants(table):
    return [
        pytest.param(area, name, functions, id=f"{area}-{name}")
        for area in AREAS
        for name, functions in getattr(load_module(str(HERE / f"{area}.py")), table).items()
    ]


def results(tmp_path, area, name, functions):
    module = tmp_path / "variant.py"
    module.write_text(
        "from llpverify.plugins import load_module\n"
        f"built = load_module({str(HERE / f'{area}.py')!r}).build({name!r})\n"
        + "".join(f"{function} = built[{function!r}]\n" for function in functions)
    )
    for claim in select():
        if set(claim.uses) & set(functions):
            yield from verify([claim.id], implementation=module).results


@pytest.mark.parametrize(("area", "name", "functions"), variants("FAULTS"))
def test_a_fault_is_refuted(area, name, functions, tmp_path, no_shrinking):
    refuted = (r for r in results(tmp_path, area, name, functions) if r.verdict == "refuted")
    first = next(refuted, None)
    assert first, "no claim noticed"
    # A slip in a seeded fault would be caught as an exception, and prove nothing.
    example = first.counterexample
    assert example.comparison or "LinAlgError" in example.finding, example.finding


@pytest.mark.parametrize(("area", "name", "functions"), variants("CORRECT"))
def test_a_correct_variant_passes(area, name, functions, tmp_path):
    found = list(results(tmp_path, area, name, functions))
    assert found
    assert not [(r.id, r.reason, r.counterexample) for r in found if r.verdict != "holds"]
