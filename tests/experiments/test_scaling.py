from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from llpverify.cli import main
from llpverify.experiments.axes import Point
from llpverify.experiments.scaling import bags_needed, scaling
from llpverify.experiments.trials import TrialResult
from llpverify.reports.experiments.scaling_plots import scaling_figure

EASY = Point(error=0.1, dim=4)


class KnownLaw:
    """Stands in for a runner: the error is 0.3 (χ²_9 / m)^power, and the time m² d."""

    def __init__(self, power):
        self.results, self.power, self.rng = {}, power, np.random.default_rng(0)

    def start(self):
        return nullcontext(self)

    def run(self, trials, later):
        for trial in trials:
            m, d = trial.source.m, trial.source.d
            error = 0.3 * (self.rng.chisquare(9) / m) ** self.power
            self.results.setdefault(trial, TrialResult({"error": error}, seconds=m**2 * d))


def test_the_exponents_of_a_known_law_are_found():
    found = scaling(["algorithm2"], {"error": None, "dim": None}, runner=KnownLaw(0.5))
    fits = found.exponents
    assert (abs(fits.exponent - [-2, -4, 0, 1]) < fits.high - fits.low).all()
    assert (fits.high - fits.low < [0.5, 1, 0.5, 1]).all()
    assert found.exponent("dim", quantity="seconds") == fits.exponent[3]
    assert fits.paper[::2].tolist() == [-4, 1]


def test_algorithm_2_follows_the_sharp_law_and_not_the_bound():
    found = scaling(["algorithm2"], {"error": [0.04, 0.08, 0.16]}, base=Point(dim=5), delta=0.2)
    points, fit = found.points, found.exponents.iloc[0]
    assert (abs(points.bags - points.law) < points.bags_high - points.bags_low).all()
    assert fit.paper < fit.low
    lines = {line.get_label(): line.get_ydata() for line in scaling_figure(found).axes[0].lines}
    assert list(lines[" A2 pooled"]) == list(points.bags)
    assert list(lines["A2 pooled: sharp law"]) == list(points.law)
    bound = list(lines["A2 pooled: paper's bound, rescaled"])
    assert bound == pytest.approx(points.bags[2] * np.array([256, 16, 1]))


@pytest.mark.parametrize(
    "name", ["algorithm2-printed", "algorithm3", "random", "sdp", "llp", "supervised"]
)
def test_each_kind_of_built_in_learner_is_measured(name):
    base = Point(dim=2, bag_size=3)
    error = 0.15 if name == "random" else 0.05  # More bags give random search no more candidates.
    point = scaling([name], {"error": [error]}, base=base, delta=0.5, repeats=8).points.iloc[0]
    assert point.bound > 0
    assert point.law > 0
    assert 2 <= point.bags_low <= point.bags <= point.bags_high


def test_a_printed_algorithm_is_measured_with_more_bags_than_could_be_drawn():
    found = scaling(["algorithm2-printed"], {"error": [1e-4, 0.1]}, base=Point(dim=3), delta=0.25)
    far, near = found.points.itertuples()
    assert far.bags > 10**8
    assert abs(far.bags - far.law) < far.bags_high - far.bags_low
    assert np.isnan(far.seconds)
    assert near.seconds_low < near.seconds < near.seconds_high


def test_a_target_out_of_reach_gives_no_number():
    with pytest.raises(ValueError, match="not surely reached with 50 bags"):
        bags_needed("algorithm4", Point(error=0.01), max_bags=50)


def test_a_larger_bag_keeps_its_share_of_positives():
    assert [Point().moved("bag_size", q).positives for q in (2, 8, 32)] == [1, 2, 8]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary colour", "cannot vary 'colour'"),
        ("--vary dim=2.5,4", "dim must be a whole number"),
        ("--vary dim=3 --vary dim=4", "names an axis twice"),
        ("--error 5", "between 0 and 0.5"),
        ("--condition nan", "condition must be"),
        ("--positives 4", "in 1..3"),
        ("--delta 0.95", "delta must be"),
        ("--repeats 3", "repeats (for delta = 0.1)"),
        ("--learner sdp", "at most 3"),
        ("--learner sdp --bag-size 3 --vary dim=10,101", "at most 100 features"),
        ("--learner llp --dim 4000", "features, got 4,000"),
        ("--learner algorithm3 --condition 10", "condition = 1"),
        ("--learner sklearn.svm:SVC", "cannot learn from bags"),
        ("--max-bags 100000000000", "max_bags must be"),
        ("--learner algorithm2 --vary ell", "learns no offset"),
        ("--learner algorithm3 --positives 2", "balanced"),
        ("--learner llp llp", "different names"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(tmp_path, capsys, arguments, message):
    assert main(["scaling", *arguments.split(), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_learner_that_always_fails_is_reported_as_text(
    tmp_path, own_learner, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    own_learner('raise RuntimeError("<b>|[/red]\\x1b[2J")', name="=$x_$")
    command = ["scaling", "--learner", "=$x_$.py:learn", "--vary", "ell=0,1"]
    assert main([*command, "--jobs", "1", "--out", "."]) == 1
    shown = capsys.readouterr().out
    assert r"RuntimeError: <b>|[/red]\x1b[2J" in shown
    assert "m=91 repeat=0" in shown
    assert "because trials keep failing" in shown
    for name in ("scaling.md", "scaling-trials.csv"):
        assert "\x1b" not in (tmp_path / name).read_text(encoding="utf-8")
    assert r"\<b\>\|\[/red\]" in (tmp_path / "scaling.md").read_text(encoding="utf-8")
    points = pd.read_csv("scaling.csv")
    assert set(points.learner) == {"'=$x_$.py:learn"}
    assert points.bags.isna().all()
    assert (tmp_path / "bags.png").read_bytes().startswith(b"\x89PNG")
