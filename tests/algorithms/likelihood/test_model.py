"""The objective and its gradient, with each part of the model switched on."""

from functools import reduce

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime, brentq
from scipy.special import expit, logit
from scipy.stats import norm

from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.data import Counts, totals_of
from llpverify.algorithms.likelihood.effects import with_effects
from llpverify.algorithms.likelihood.features import features_of
from llpverify.algorithms.likelihood.model import ModelFit
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.problems import Bags


def law(z):
    return reduce(np.convolve, np.c_[expit(-z), expit(z)])


@pytest.mark.parametrize(("k", "variance"), [(0, 0.3), (3, 0.3), (7, 0.01), (0, 4.0), (2, 4.0)])
def test_an_effect_on_the_share_is_integrated_out(k, variance):
    z, effects = np.linspace(-3, 1, 8), np.linspace(-6, 6, 241) * variance**0.5
    shares = expit(logit(expit(z).mean()) + effects)
    shifts = [brentq(lambda v, s=s: expit(z + v).mean() - s, -40, 40) for s in shares]
    weights = norm.pdf(effects, scale=variance**0.5)
    expected = np.average([law(z + v)[k] for v in shifts], weights=weights)
    totals = Totals(np.array([8]), np.ones(8, np.int64), np.array([k * 1.0]), np.array([k * 1.0]))
    # A thousandth of a nat a bag is far below the differences in evidence that decide anything.
    assert with_effects(totals, z, 0.0, np.array([variance])).log[0] == pytest.approx(
        np.log(expected), abs=1e-3
    )


def data(kind=np.asarray):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((240, 3)) + np.repeat(rng.standard_normal((30, 3)), 8, axis=0) + 5
    rows[:, 2] = rows[:, 2] > 6
    counts, heads = rng.integers(3, 10, 30) * 1.0, rng.integers(1, 4, 240) * 1.0
    bags = Bags(kind(rows), np.full(30, 8), counts, heads, upper=counts + 2 * (np.arange(30) < 5))
    return Counts(features_of(bags, True), totals_of(bags), bags.people)


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"noise": 1.5, "wild": 0.1},
        {"flips": 9.0},
        {"effect": 0.1, "context": 0.1, "flips": 9.0},
    ],
)
def test_the_gradient_is_that_of_the_likelihood(parts):
    counts, scales = data(), Scales(1.0, **parts)
    context = np.linspace(-0.2, 0.2, counts.make_up.shape[1] * bool(scales.context))
    point = np.concatenate([[0.5, -0.3, 0.2, -0.4], context, [-2, 1.5] * bool(scales.flips)])
    slope = approx_fprime(point, lambda at: ModelFit(counts, at, scales).terms.log.sum(), 1e-5)
    # Quadrature errs by under 1e-3 a bag, in the value and in the slope alike.
    tolerance = 3e-2 if scales.effect else 1e-3
    assert ModelFit(counts, point, scales).gradient() == pytest.approx(slope, abs=tolerance)


def test_sparse_rows_give_the_evidence_of_dense_ones():
    def evidence(counts):
        basis = counts.features.basis
        weights = np.append(np.linalg.solve(basis.axes, [0.5, -0.3, 1]), -0.4)
        return ModelFit(counts, weights, Scales(1.0)).evidence

    assert evidence(data(sparse.csr_array)) == pytest.approx(evidence(data()), rel=1e-10)
