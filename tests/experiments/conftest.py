import textwrap

import pytest

from llpverify.experiments.cells import Cell
from llpverify.experiments.learners import find_learner
from llpverify.experiments.trials import SweepTrial


@pytest.fixture
def own_learner(tmp_path):
    """Write a user's file whose function runs ``body`` and then Algorithm 4; return its name."""

    def write(body="", name="mine"):
        head = "import os, time\nfrom pathlib import Path\nfrom llpverify import reference\n"
        head += "HERE = Path(__file__).parent\ndef learn(bags, k, rng):\n"
        body = textwrap.dedent(body) + "\nreturn reference.learn_general(bags, k, rng)\n"
        (tmp_path / f"{name}.py").write_text(head + textwrap.indent(body, "    "))
        return f"{tmp_path / name}.py:learn"

    return write


@pytest.fixture
def trials():
    def make(*learners, repeats=6, seed=0, cell=Cell("general", True, 4, 3, 1, 60)):  # noqa: B008
        found = [find_learner(learner) for learner in learners]
        return [SweepTrial(cell, each, repeat, seed) for each in found for repeat in range(repeats)]

    return make


@pytest.fixture
def scores():
    """The results in order, without their times."""
    return lambda results: [result._replace(seconds=0) for result in results.values()]
