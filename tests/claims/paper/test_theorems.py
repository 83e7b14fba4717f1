import numpy as np
import pytest

from llpverify.algorithms.paper import learners
from llpverify.claims.paper.section_1_theorems import general
from llpverify.engine import Trial
from llpverify.problems import Halfspace


@pytest.mark.parametrize("offset", [-1e9, 1e9])
@pytest.mark.parametrize("case", [*general.corners, *general.full_corners[:2]], ids=str)
def test_a_constant_classifier_misses_on_every_run_at_every_ell(case, offset, monkeypatch):
    constant = Halfspace(np.ones(case["d"]), offset)
    monkeypatch.setattr(learners, "algorithm4", lambda *_, **__: constant)
    trial = Trial(np.random.default_rng(0), np.random.default_rng(1))
    assert next(general.check(trial, **case)).measured.value == 1
