import numpy as np
import pytest

from llpverify.problems import Problem, fixed_count_bags, oracles


def test_the_limit_is_on_bags_times_rows_times_features(monkeypatch):
    monkeypatch.setattr(oracles, "MAX_VALUES", 5 * 4 * 3)
    problem, rng = Problem(np.zeros(3), np.eye(3), np.ones(3)), np.random.default_rng(0)
    assert fixed_count_bags(problem, 5, 4, 1, rng).rows.size == 60
    with pytest.raises(ValueError, match="past the limit"):
        fixed_count_bags(problem, 6, 4, 1, rng)
