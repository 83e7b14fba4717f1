"""What the notebooks' figures say, where a picture alone could hide a mistake."""

import figures
import numpy as np
import pytest

from llpverify.experiments.axes import Point
from llpverify.problems import Problem, fixed_count_bags, iid_bags, random_problem

PROBLEM = Problem([1, 2], [[1.5, 0.5], [0.5, 1]], [1, -1], 0.4)


def test_the_measured_ratio_lies_on_its_curve_and_peaks_at_the_normal():
    rng, m = np.random.default_rng(0), 40_000
    sample = fixed_count_bags(PROBLEM, m, 2, 1, rng)
    law, measured, _ = figures.ratio_figure(PROBLEM, [sample], rng).axes[0].lines
    expected = np.interp(measured.get_xdata(), *law.get_data())
    # Each variance in the ratio has a relative standard error of at most √(2/m): allow 5 of both.
    np.testing.assert_allclose(measured.get_ydata(), expected, rtol=10 * np.sqrt(2 / m))
    assert law.get_xdata()[law.get_ydata().argmax()] == 0


def test_the_plane_is_drawn_where_the_label_changes():
    sample = fixed_count_bags(PROBLEM, 10, 3, 1, np.random.default_rng(0))
    (plane,) = figures.bags_figure(PROBLEM, sample).axes[1].lines
    points = np.array([plane.get_xy1(), plane.get_xy2()])
    np.testing.assert_allclose(points @ PROBLEM.normal, -PROBLEM.offset)


def test_a_figure_refuses_what_it_cannot_show():
    rng = np.random.default_rng(0)
    solid = random_problem("standard", 3, rng)
    with pytest.raises(ValueError, match="2 dimensions"):
        figures.bags_figure(solid, fixed_count_bags(solid, 10, 3, 1, rng))
    with pytest.raises(ValueError, match="label sums"):
        figures.ratio_figure(PROBLEM, [iid_bags(PROBLEM, 50, 3, rng)], rng)


def test_a_learner_that_fails_is_not_left_out_of_its_curve():
    with pytest.raises(ValueError, match="algorithm4 failed on 5 bags"):
        figures.learning_curves(Point(dim=10), [5], ["algorithm4"], repeats=2)


def test_the_overview_has_a_curve_for_each_learner(monkeypatch):
    def few(point, bags, repeats):
        return figures.learning_curves(point, bags[:2], repeats=repeats)

    monkeypatch.setattr("figures.overview.learning_curves", few)
    legend = figures.overview_figure(repeats=2).axes[2].get_legend()
    assert len(legend.get_texts()) == 5
