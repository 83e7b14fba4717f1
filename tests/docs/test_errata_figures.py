"""The figures of ``errata.md``: each is computed here, and must stand on the page."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import binom

import theory
from llpverify.claims.paper._offsets import largest, most_satisfied, optimum
from theory import as_printed, generalisation
from theory.constants import row_mean

PAGE = (
    (Path(__file__).parents[2] / "llpverify/claims/errata.md")
    .read_text(encoding="utf-8")
    .replace("\\*", "*")
)


def on_the_page(words):
    assert words.replace("-", "−") in " ".join(PAGE.split())


def uniform(q, sums):
    return np.bincount(sums, minlength=q + 1) / len(sums)


@pytest.mark.parametrize(
    "weights", [uniform(10, [4, 5, 6]), binom(10, np.arange(11)) / 1024, uniform(10, [1, 9])]
)
def test_f1_table(weights):
    variance = weights @ (np.arange(11) - 5) ** 2
    printed, true = as_printed.mixture_rho(1, weights), theory.mixture_rho(1, weights)
    on_the_page(f"| {variance:.2g} | 2.5 | {printed:.3f} | {true:.4g} |")


def test_f1():
    on_the_page(f"but ρ(r*) = {theory.mixture_rho(1, uniform(5, [1, 4])):.3f}")


def test_f4():
    def sides(gamma, *bag):
        gap = theory.rho(1, *bag) - theory.rho(gamma, *bag)
        return gap, as_printed.kappa3(*bag) * (1 - gamma)

    on_the_page("the gap is {:.3f} and the bound {:.3f}".format(*sides(0, 3, 1, 0)))
    on_the_page("they are {:.4f} and {:.4f}".format(*sides(0.9, 4, 2, 3)))


def test_f6():
    bags = [[0, 2, 4], [1, 3, 5]]
    assert most_satisfied(bags, 1, [-3.5]) == optimum(bags, 1) == 2
    assert most_satisfied(bags, 1, largest(bags, 1)) == 0


def test_f7():
    error = generalisation.bag_error(3, 3, *generalisation.class_errors(0.1, 0, -0.5))
    wrong = theory.disagreement([0, 0], np.eye(2), [1, 0], 0, [np.cos(0.1), np.sin(0.1)], 0.5)
    on_the_page(f"is {error * 1e8:.1f}·10⁻⁸ and the instance error {wrong:.3f}")


def test_f8():
    on_the_page("is {:.2f} at ℓ = -10 and {:.1f} at ℓ = -100".format(*row_mean(0.5, [-10, -100])))


def test_p1():
    r, s = ([x, np.sqrt(1 - x * x)] for x in (0.10, 0.12))
    wrong = theory.disagreement([0, 0], np.diag([1, 1e-4]), r, [0, 0.1], s, [0, 0.1])
    on_the_page("is {:.4f} at c = 0 and {:.4f} at c = 0.1".format(*wrong))


def test_p5():
    best = theory.rho(1, 4, 2)
    drift = theory.kappa3(4, 2) / best
    on_the_page(f"reads {best * (1 - drift):.2f} > {2 * (1 + drift):.2f}")


def test_p7():
    bags = [[1, 0, -3], [1, -1, -3], [1, -2, -3]]
    assert optimum(bags, 1) == 3
    assert most_satisfied(bags, 1, [-t for t in largest(bags, 1)]) == 0
