import numpy as np
import pytest
from scipy.special import ndtr

from theory import as_printed, sample_sizes

EPSILON, DELTA, D, Q, K, C, ELL, SHIFT = 0.2, 0.05, 7, 5, 2, 9.0, -2.0, 4.0
RATE = D * np.log(D / DELTA) / EPSILON**2
SIGN = D * (np.log(Q) + np.log(1 / DELTA)) / EPSILON**2
MEAN = RATE / ((2 * K / Q - 1) ** 2 * 2 / np.pi)
GENERAL = RATE / EPSILON**2 * ELL**2 * C**4 * (3 + SHIFT) ** 4 * Q**8
MASS = ndtr(ELL) * ndtr(-ELL)


@pytest.mark.parametrize(
    ("size", "arguments", "expected"),
    [
        (sample_sizes.theorem_1_3, (Q, K), MEAN),
        (sample_sizes.theorem_1_4, (Q, C), RATE / EPSILON**2 * C**6 * Q**8),
        (sample_sizes.theorem_1_5, (Q, C, ELL, SHIFT), GENERAL / MASS**4),
        (sample_sizes.lemma_3_1, (ELL,), RATE * ELL**4),
        (sample_sizes.lemma_3_1, (0,), RATE),
        (sample_sizes.lemma_4_1, (Q, C), RATE / EPSILON**2 * C**4 * Q**4),
        (sample_sizes.lemma_4_2, (Q,), SIGN),
        (sample_sizes.lemma_a_1, (Q, K), MEAN),
        (sample_sizes.lemma_c_1, (Q, C, ELL), RATE / EPSILON**2 * ELL**2 * C**4 * Q**4),
        (sample_sizes.lemma_c_2, (Q,), SIGN),
        (sample_sizes.lemma_e_8, (ELL,), RATE * ELL**2),
        (sample_sizes.lemma_e_9, (ELL,), D * np.log(2 / DELTA) / EPSILON**2 * ELL**4),
        (sample_sizes.lemma_e_10, (ELL,), RATE * ELL**4),
        (sample_sizes.lemma_e_11, (ELL,), RATE * ELL**4),
        (sample_sizes.lemma_e_12, (ELL,), D * np.log(2 / DELTA) / EPSILON**2 * ELL**4),
        (as_printed.sample_sizes.lemma_a_1, (), RATE),
        (as_printed.sample_sizes.lemma_3_1, (ELL,), RATE * ELL**2),
        (as_printed.sample_sizes.lemma_3_1, (0,), 0),
        (as_printed.sample_sizes.theorem_1_5, (Q, C, ELL, SHIFT), GENERAL / MASS**2),
    ],
)
def test_each_size_is_its_formula(size, arguments, expected):
    assert size([EPSILON] * 2, DELTA, D, *arguments) == pytest.approx([expected] * 2, rel=1e-12)


@pytest.mark.filterwarnings("error")
def test_a_size_past_the_range_of_a_float_is_infinite():
    assert sample_sizes.theorem_1_5(0.1, 0.1, 2, 3, ell=30) == np.inf


@pytest.mark.parametrize(
    ("name", "value"),
    [("epsilon", 0), ("epsilon", 1.01), ("delta", 0), ("delta", 1), ("d", 0), ("k", 3)],
)
def test_a_value_outside_the_statement_is_refused_by_name(name, value):
    valid = {"epsilon": 1, "delta": 0.5, "d": 1, "q": 6, "k": 2}
    assert sample_sizes.lemma_a_1(**valid) > 0
    with pytest.raises(ValueError, match=f"^{name} must"):
        sample_sizes.lemma_a_1(**valid | {name: value})
