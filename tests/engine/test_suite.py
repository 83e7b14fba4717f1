"""The engine alone, on another subject: lemmas about the exponential distribution."""

import json
import subprocess
import sys

import pytest

from llpverify.engine import Proof, at_most, claim, equal, provable
from llpverify.engine.strategies import grid, parameters
from llpverify.errors import InputError
from llpverify.verification import verify

WAITING_TIMES = """
import sys
import numpy as np
from llpverify.engine import at_most, claim, equal, mean_of
from llpverify.engine.harness import Harness
from llpverify.engine.strategies import grid, log_grid, parameters
from llpverify.engine.suite import Span, Suite, Topic
from llpverify.reports.verification import render

@claim("mean", "Lemma 1", over=parameters(eta=log_grid(0.1, 10)), examples=3)
def mean(trial, eta):
    yield equal("mean", mean_of(trial.rng.exponential(1 / eta, trial.size(50_000))), 1 / eta)

@claim("chord", "Lemma 2", over=parameters(x=grid(0, 30)))
def chord(expm1, x):
    yield equal("Pr[X ≤ x]", -expm1(-x), 1 - np.exp(-x), scale=1)

@claim("median", "Lemma 3", over=parameters(x=grid(0, 1)), expected="refuted")
def median(expm1, x):
    yield at_most("Pr[X ≤ x]", -expm1(-x), 0.5)

suite = Suite(
    "Waiting times",
    lambda: {Topic("Is it true?", "Lemmas"): [mean, chord, median]},
    functions={"expm1": "math"},
    ordinary={"x": Span(0, 20, "x = {}")},
)
run = Harness(suite).verify()
assert "Waiting times" in render(run, "html")
assert not [m for m in sys.modules if m.startswith(("theory", "llpverify.claims"))]
theirs = Harness(suite).verify("chord", implementation="mine.py").results[0]
assert theirs.only_at.startswith("x = 2"), theirs
print(render(run, "json"))
"""


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_another_subject_is_verified_without_this_paper(tmp_path):
    (tmp_path / "mine.py").write_text("import math\nexpm1 = lambda x: math.expm1(x) * (x >= -20)")
    done = subprocess.run([sys.executable, "-c", WAITING_TIMES], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    verdicts = [each["verdict"] for each in json.loads(done.stdout)["claims"]]
    assert verdicts == ["holds", "holds", "refuted"]


def test_a_parameter_may_have_the_name_of_a_function():
    @claim("toy", "Toy", over=parameters(theta=grid(0, 1), rho=grid(0, 1)))
    def toy(eta, theta, rho):
        yield at_most("product", theta * rho * eta(3, 2), 1)

    (result,) = verify([toy]).results
    assert (result.verdict, result.uses) == ("holds", ("eta",))


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        ("def learn_centred(bags, k, rng): ...", "learn_centered"),
        ("from theory import eta\nfrom theory import kappa1 as kappa_1", "kappa1"),
        ("from theory import eta\nLearnMean = lambda bags, k, rng: 0", "learn_mean"),
    ],
)
def test_a_misspelt_function_is_a_usage_error(source, meant, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=f"Did you mean {meant}"):
        verify("eta", implementation="mine.py")


def test_a_helper_with_a_similar_name_is_no_misspelling(tmp_path):
    (tmp_path / "mine.py").write_text("from theory import eta as beta\neta = lambda *a: beta(*a)")
    assert verify("eta", implementation="mine.py").passed


@pytest.mark.parametrize(
    ("outcomes", "sampled", "verdict", "proved"),
    [
        (["proved", "proved"], None, "holds", True),
        (["proved", "undecided"], None, "inconclusive", False),
        (["undecided", "refuted"], None, "refuted", True),
        ([], None, "inconclusive", False),
        (["proved"], 1, "holds", True),
        (["proved"], 2, "refuted", False),
        (["undecided"], 1, "inconclusive", False),
    ],
)
def test_a_claim_is_proved_only_if_every_step_is(outcomes, sampled, verdict, proved):
    def steps():
        return [Proof("step", outcome, "because") for outcome in outcomes]

    toy = provable("toy", "Toy")(steps)
    if sampled:
        toy = claim("toy", "Toy", proof=steps)(lambda: [equal("one", sampled, 1)])
    (result,) = verify([toy]).results
    assert (result.verdict, result.proved) == (verdict, proved)
