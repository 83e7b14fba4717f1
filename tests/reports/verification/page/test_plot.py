"""The geometry of the HTML report's plots."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llpverify.engine.results import Entry, Evidence
from llpverify.reports.verification.page.plot import Plotter

PLOTTER = Plotter()


def drawn(relation, *points, **fields):
    PLOTTER.draw(Evidence("x", relation, True, points=[Entry(*p) for p in points], **fields), None)
    return PLOTTER


@pytest.mark.parametrize("relation", "=≤≥")
@pytest.mark.parametrize("predicted", [(1, 2, 3), (1e-9, 1e-5, 0.1), (-900, -1, 2), (2, 2, 2)])
def test_a_dot_lies_on_its_side_of_the_line_and_the_allowed_side_is_shaded(predicted, relation):
    measured = [p + sign * abs(p) / 2 for p, sign in zip(predicted, (-1, 0, 1), strict=True)]
    plot = drawn(relation, *zip(predicted, measured, (0, 0, 0), strict=True))
    x, y = plot.dots.get_data()
    below, on, over = y - np.interp(x, *plot.line.get_data())
    assert (below < 0 < over, on) == (True, pytest.approx(0, abs=1e-9))
    shaded = plot.allowed.get_path().contains_points(plot.dots.get_xydata()[::2])
    assert list(shaded) == [relation == "≤", relation == "≥"]


def test_tail_probabilities_spread_out_even_beside_a_zero():
    plot = drawn("≤", (1e-9, 0, 0), *((10.0**-n, 10.0**-n / 2, 0) for n in range(1, 9)))
    x = np.sort(plot.dots.get_xdata())
    assert np.diff(x).min() > np.ptp(x) / 12
    assert "log" in plot.main.get_ylabel()


def test_bars_and_residuals_are_in_standard_errors():
    plot = drawn("=", (0, 0, 0.5), (2, 1, 0.25))
    np.testing.assert_equal(plot.bars.get_ydata(), [-1, 1, np.nan, 0.5, 1.5, np.nan])
    assert (list(plot.residuals.get_ydata()), plot.strip.get_visible()) == ([0, -4], True)
    assert not drawn("≤", (0, 0, 0.5), (2, 1, 0.25)).strip.get_visible()


def test_an_exponent_is_named_so():
    assert "exponent" in drawn("≤", (2, 1.9, 0.1), unit="exponent").main.get_ylabel()


VALUES = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0, 1, 1e-16, 1.001])


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(st.lists(st.tuples(VALUES, VALUES, VALUES.map(abs)), min_size=1), st.sampled_from("=≤≥"))
def test_any_finite_values_fit_in_the_frame(points, relation):
    plot = drawn(relation, *points)
    low, high = plot.main.get_ylim()
    assert ((low < plot.dots.get_xydata()) & (plot.dots.get_xydata() < high)).all()
