"""What the benchmarks rest on: skipping, checked losses, and the clock."""

import math
import time

import pytest
from benchmarks import clock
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


def test_the_clock_leaves_out_the_queue_and_reads_again_after_losing_its_turn(monkeypatch):
    queue, wall = iter([1.0, 3.0, 3.0, 3.0]), iter([10.0, 12.5])
    with monkeypatch.context() as patch:
        patch.setattr(clock, "queued", lambda: next(queue))
        patch.setattr(time, "perf_counter", lambda: next(wall))
        now = clock.clock()
    assert now == 9.5
