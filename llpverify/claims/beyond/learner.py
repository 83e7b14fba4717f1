"""The likelihood learner behind LLPClassifier."""

from typing import TYPE_CHECKING

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator
from scipy.special import expit

from llpverify.claims.strategies import bag_types, grid, parameters
from llpverify.engine import Checks, Trial, at_most, claim, equal, mean_of, rate_of
from llpverify.problems import Bags, fixed_count_bags, random_problem
from llpverify.scoring import exact_error

if TYPE_CHECKING:
    from llpverify.algorithms.contract import Learned


@claim(
    "learner-likelihood",
    "Beyond the paper",
    formula=r"\Pr[K = k] = \sum_{y_1 + \dots + y_q = k} \prod_i p_i^{y_i} (1 - p_i)^{1 - y_i}",
    over=parameters(bag_types(40), centre=grid(-2, 2, 4), width=grid(0, 3, 4)),
    examples=30,
)
def exact_likelihood(q: int, k: int, centre: float, width: float) -> Checks:
    """The learner's Fourier formula gives the probability of a count, far in the tails too.

    It is set against the product of the rows' polynomials, and of the learner's trace of noise.
    """
    from llpverify.algorithms.likelihood.counts import LEAST_NOISE, count_likelihood
    from llpverify.algorithms.likelihood.data import totals_of

    log_odds = np.linspace(centre - width, centre + width, q)
    law = np.array([LEAST_NOISE / 2, 1 - LEAST_NOISE, LEAST_NOISE / 2])
    for z in log_odds:
        law = np.convolve(law, [expit(-z), expit(z)])
    bag = Bags.from_array(log_odds.reshape(1, q, 1), k)
    # The nodes that it drops are below exp(-19) = 6e-9 each, and there are at most 16. The noise
    # of two counts is left out above: (1e-7 · q e^5)² / 8 is at most 5e-8.
    yield equal(
        "Pr[K = k]", np.exp(count_likelihood(totals_of(bag), log_odds).log), law[k + 1], rtol=2e-7
    )


@claim(
    "learner-accuracy",
    "Beyond the paper",
    formula=r"\mathrm{E}\,\Pr[h \ne f] \le \frac{2\,(d + 1)}{m\,q}",
    over=parameters(bag_types(8), d=st.integers(2, 4)),
    corners=[{"q": 10, "k": 8, "d": 3}],
    examples=1,
)
def as_good_as_labels(trial: Trial, q: int, k: int, d: int) -> Checks:
    """From the counts of m = 120 bags, the learner's mean error is at most 2(d + 1)/(mq).

    That is the order of the error from every row's label, where the constant is about 1/2. Each run
    has a new general Gaussian, and balanced bags are scored up to a flip.
    """
    m, scaled = 120, []
    for _ in range(trial.size(32)):
        problem = random_problem("general", d, trial.rng, offset=True)
        bags = Bags.from_array(fixed_count_bags(problem, m, q, k, trial.rng).rows, k)
        halfspace = _learn(bags, trial.rng).halfspace
        error = exact_error(problem, halfspace, up_to_flip=2 * k == q)
        scaled.append(error * m * q / (d + 1))
    yield at_most("error · mq/(d + 1)", mean_of(scaled), 2, resolution=0.1)


@claim(
    "learner-knows-noise",
    "Beyond the paper",
    formula=r"\Pr[\text{confident} \mid \text{no signal}] \le 0.1 \text{ (full: 0.01)}",
    over=parameters(bag_types(6)),
    examples=1,
)
def no_confidence_in_noise(trial: Trial, q: int, k: int) -> Checks:
    """Where the counts have nothing to do with the rows, the learner is seldom confident.

    Each run has 40 bags of pure noise. The quick level shows that the rate is below 10%, and the
    full level that it is below 1%.
    """
    noise = (trial.rng.standard_normal((40, q, 2)) for _ in range(trial.size(70, full=800)))
    statuses = [_learn(Bags.from_array(rows, k), trial.rng).diagnosis.status for rows in noise]
    confident = rate_of([each != "undetermined" for each in statuses])
    yield at_most("confident runs", confident, 0.01 if trial.level == "full" else 0.1)


@claim(
    "learner-knows-flip",
    "Beyond the paper",
    formula=r"k = q/2 \;\Rightarrow\; \text{the sign is not determined}",
    over=parameters(bag_types(10, balanced=True), miscounted=st.integers(0, 3)),
    examples=4,
)
def no_sign_from_balanced_bags(trial: Trial, q: int, k: int, miscounted: int) -> Checks:
    """The learner never calls the sign determined on balanced bags, even if a few counts err."""
    problem = random_problem("general", 3, trial.instance, offset=True)
    bags = Bags.from_array(fixed_count_bags(problem, 150, q, k, trial.rng).rows, k)
    bags.counts[:miscounted] += 1
    is_determined = _learn(bags, trial.rng).diagnosis.status == "determined"
    yield equal("says determined", float(is_determined), 0, scale=1)


def _learn(bags: Bags, rng: Generator) -> Learned:
    from llpverify.algorithms.likelihood import learn_likelihood  # Numba loads slowly.

    return learn_likelihood(bags, rng)
