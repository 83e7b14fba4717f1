"""Put a variant or a planted fault into a module, and run claims on it as on a user's code."""

from pathlib import Path

from llpverify.claims.suite import PAPER
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import select

HERE = Path(__file__).parent


def _loading(area):
    return f"load_module({str(HERE / f'{area}.py')!r})"


def _written(folder, lines):
    """Each module has a name of its own, since a process imports a name only once."""
    path = Path(folder) / f"planted_{abs(hash(tuple(lines)))}.py"
    path.write_text(
        "\n".join(["from llpverify.workers.loading import load_module", *lines]), "utf-8"
    )
    return str(path)


def variant(folder, area, name, functions):
    """A module with these functions of one variant in ``area``."""
    built = f"built = {_loading(area)}.build({name!r})"
    return _written(folder, [built, *(f"{f} = built[{f!r}]" for f in functions)])


def in_corners(folder, function, base, fault, corners):
    """A module with one correct function, ``base``, that has the fault only in those corners."""
    area = {"sample_bags": "samplers", "estimate_moments": "estimators"}.get(function)
    area = area or ("learners" if function.startswith("learn") else "formulas")
    correct = f"{_loading(area)}.build({base!r})[{function!r}]"
    planted = f"{_loading('corners')}.plant({correct}, {function!r}, {fault!r}, {corners!r})"
    return _written(folder, [f"{function} = {planted}"])


def results(module, names=(), **settings):
    """The results of the claims that exercise the module, one by one, in the order of ``names``."""
    claims = [claim for name in names for claim in select([name])] if names else select()
    found = (
        run_claim(claim, Settings(implementation=module, **settings, suite=PAPER))
        for claim in claims
    )
    return (result for result in found if result.verdict != "skipped")


def first_refuted(module, names=(), **settings):
    return next((r for r in results(module, names, **settings) if r.verdict == "refuted"), None)
