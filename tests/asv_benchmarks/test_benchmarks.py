"""What the benchmarks rest on: skipping, checked losses, and the clock."""

import math

import numpy as np
import pytest
from benchmarks.paired import gaussian_bags, mean_loss
from benchmarks.support import feature, loss


@pytest.mark.parametrize("place", [("llpverify.later.on", "x"), ("llpverify.reference", "later")])
def test_a_feature_that_the_commit_lacks_is_a_skip(place):
    with pytest.raises(NotImplementedError, match="later"):
        feature(*place)


@pytest.mark.parametrize(
    ("code", "error"), [("import no_library", ModuleNotFoundError), ("int.x", AttributeError)]
)
def test_a_feature_that_is_broken_is_no_skip(code, error, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text(code)
    monkeypatch.setattr("llpverify.__path__", [str(tmp_path)])
    with pytest.raises(error):
        feature("llpverify.broken", "x")


@pytest.mark.parametrize("value", [math.nan, math.inf, 0.0, -2.0])
def test_a_loss_that_asv_would_misjudge_raises(value):
    track = loss("error", 1.25)(lambda value: value)
    assert (track(0.5), track.unit, track.tolerance) == (0.5, "error", 1.25)
    with pytest.raises(ValueError, match="positive and finite"):
        track(value)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -1.0])
def test_paired_losses_are_checked_and_left_for_the_gate(bad, tmp_path, monkeypatch):
    monkeypatch.setenv("LLPVERIFY_LOSSES", str(tmp_path))

    class Errors:
        @mean_loss("error")
        def track(self, name, second):
            return [0.0, second]

    assert Errors().track("a", 1.0) == 0.5
    assert (tmp_path / "seeded.Errors.track('a', 1.0).json").read_text() == "[0.0, 1.0]"
    with pytest.raises(ValueError, match="finite and not negative"):
        Errors().track("a", bad)


@pytest.mark.parametrize("family", ["standard", "centred", "general"])
def test_the_paired_bags_have_the_counts_and_the_gaussian_of_their_problem(family):
    problem, bags, counts = gaussian_bags(
        5000, 4, 3, family, np.random.default_rng(0), independent=True
    )
    assert (problem.target.labels(bags).sum(axis=1) == counts).all()
    z = problem.whiten(bags).reshape(-1, 3)
    assert abs(z.T @ z / len(z) - np.eye(3)).max() < 5 * np.sqrt(2 / len(z))
