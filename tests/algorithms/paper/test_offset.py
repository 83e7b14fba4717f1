import numpy as np
import pytest

from llpverify.algorithms.paper.offset import best_threshold


@pytest.mark.parametrize(("end", "step"), [(0.25, 1), (-1e20, 1e20)])
def test_an_endless_stretch_gives_a_point_that_is_a_unit_or_its_own_size_inside(end, step):
    finite, endless = np.array([end]), np.array([np.inf])
    assert best_threshold(finite, endless).value == end + step
    assert best_threshold(-endless, finite).value == end - step
