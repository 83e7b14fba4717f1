import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from llpverify.claims import strategies


@given(st.data(), st.sampled_from([None, True, False]))
def test_bag_types_are_those_of_definition_1_2(data, balanced):
    case = data.draw(strategies.bag_types(9, balanced=balanced))
    assert 1 <= case["k"] < case["q"] <= 9
    assert balanced in (None, 2 * case["k"] == case["q"])


@given(strategies.label_sum_weights(5))
def test_weights_are_a_distribution_with_both_labels(weights):
    assert 3 <= len(weights) <= 6
    assert sum(weights) == pytest.approx(1)
    assert min(weights) >= 0
    assert max(weights[0], weights[-1]) < 1


@given(strategies.grid(-0.07, 0.29), strategies.log_grid(0.0315, 47))
def test_grids_keep_to_their_ends(linear, logarithmic):
    assert -0.07 <= linear <= 0.29
    assert 0.0315 <= logarithmic <= 47


def test_a_grid_reaches_its_ends():
    search = settings(max_examples=2000, database=None)
    assert find(strategies.grid(-0.07, 0.29), lambda x: x > 0.285, settings=search) == 0.29


def test_parameters_shrink_to_the_simplest_problem():
    both = strategies.parameters(strategies.bag_types(), strategies.gaussians())
    simplest = {"q": 2, "k": 1, "d": 2, "ell": 0, "condition": 1, "shift": 0}
    assert find(both, lambda case: True) == simplest


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: strategies.grid(0.001, 0.002), "no multiple"),
        (lambda: strategies.log_grid(0, 1), "0 < low"),
        (lambda: strategies.bag_types(2, balanced=False), "no such bag"),
    ],
)
def test_an_empty_range_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
