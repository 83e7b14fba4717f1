"""Plans: the bags that an error needs, and the error that some bags give (beyond the paper)."""

from collections.abc import Iterable
from math import ceil, floor

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator
from scipy.special import ndtr

from llpverify.arrays import Floats
from llpverify.claims.runs import learn_often
from llpverify.claims.strategies import bag_types, dimensions, ells, grid, parameters
from llpverify.engine import Checks, Trial, at_least, at_most, claim, equal, rate_of
from llpverify.problems import Bags, fixed_count_bags, iid_bags, shaped_problem
from llpverify.scoring import exact_error
from theory import sample_sizes, sharp
from theory.sharp.law import Algorithm


@claim(
    "plan",
    "Beyond the paper",
    formula=r"\Pr[\mathrm{error} \le \varepsilon] = \text{confidence}",
    over=parameters(algorithm=st.just(4), q=st.just(2), ell=ells(1.5)),
    corners=[{"algorithm": 2, "q": 3, "ell": 0}, {"algorithm": 3, "q": 5, "ell": 0}],
    full_corners=[
        {"algorithm": 4, "q": q, "ell": ell, "d": 6, "error": 0.02} for q, ell in ((2, 0), (3, 1))
    ],
    examples=1,
)
def planned_size(
    trial: Trial, algorithm: int, q: int, ell: float, d: int = 3, error: float = 0.05
) -> Checks:
    """At the size that `llpverify plan` gives, the target is met as often as asked, within 0.1.

    So the plan is neither too small nor wasteful. The full level shows 0.03, except for Algorithm 4
    with under 500 bags, which meets the target up to 0.05 more often.
    """
    confidence = 0.75
    m = sharp.plan(error, d, q, 1, ell=ell, algorithm=algorithm, confidence=confidence).bags
    trial.note(m=m)
    problem = shaped_problem(d, trial.instance, ell=ell)
    runs = learn_often(problem, m, q, 1, trial.size(600), trial.rng, algorithm, True)
    met = rate_of(runs.error <= error)
    within = 0.03 if trial.level == "full" and (algorithm != 4 or m >= 500) else 0.1
    yield equal("chance to meet the target", met, confidence, scale=1, rtol=within, resolution=0.1)


@claim(
    "plan-both-ways",
    "Beyond the paper",
    formula=r"\delta(m) \le 1 - \text{confidence} < \delta(m - 1)",
    over=parameters(
        bag_types(12, balanced=False),
        algorithm=st.sampled_from([2, 3]),
        d=dimensions(20),
        rate=st.just(0.5),
        error=grid(0.01, 0.03),
    ),
    corners=[
        {"q": 3, "k": 1, "algorithm": 4, "d": 2, "rate": 0.3, "error": 0.1},
        {"q": 21, "k": 10, "algorithm": 2, "d": 2, "rate": 0.5, "error": 0.3},
        {"q": 50, "k": 20, "algorithm": 3, "d": 9, "rate": 0.5, "error": 1e-4},
        {"q": 8, "k": 2, "algorithm": "LLPClassifier", "d": 9, "rate": 0.8, "error": 0.01},
    ],
    examples=2,
)
def plan_inverts_the_law(
    q: int, k: int, algorithm: Algorithm, d: int, rate: float, error: float
) -> Checks:
    """A plan has the fewest bags that the law allows, and in reverse the least error.

    Its other figures are those of the law and of the algorithm's theorem at the same setting.
    """
    found = sharp.plan(error, d, q, k, positive_rate=rate, algorithm=algorithm)
    back = sharp.plan(None, d, q, k, bags=found.bags, ell=found.ell, algorithm=algorithm)
    yield equal("positive rate", [ndtr(-found.ell), found.positive_rate], rate)
    setting = (d, q, k, found.ell, algorithm)
    step = np.array([0.999, 1.001])  # The law's tail moves in steps of up to 0.002.
    for known_sign, bags in ((False, found.bags), (True, found.bags_if_sign_known or found.bags)):
        sizes = step * [bags - 1, bags]
        risks = sharp.failure_probability(error, sizes, *setting, known_sign=known_sign)
        yield equal("one bag fewer fails, and these do not", risks > 0.05, [True, False])
    risks = sharp.failure_probability(back.error * step, found.bags, *setting)
    yield equal("a smaller error fails, and a larger does not", risks > 0.05, [True, False])
    yield equal("mean error", found.mean_error, sharp.mean_error(found.bags, *setting))
    if algorithm != "LLPClassifier":
        bound = {
            2: sample_sizes.theorem_1_4(error, 0.05, d, q),
            3: sample_sizes.theorem_1_3(error, 0.05, d, q, k),
            4: sample_sizes.theorem_1_5(error, 0.05, d, q, ell=found.ell),
        }
        yield equal("the theorem's size", found.bound or 0, bound[algorithm])
    if algorithm == 2:  # The law's functions all take this by default, with ℓ = 0 and 95%.
        by_default = [
            sharp.bags_needed(error, d, q, k),
            sharp.error_reached(found.bags, d, q, k),
            sharp.mean_error(found.bags, d, q, k),
            sharp.angle_variance(found.bags, d, q, k),
        ]
        variance = sharp.angle_variance(found.bags, d, q, k, ell=0, algorithm=2, pooled=True)
        planned = [found.bags, back.error, found.mean_error, float(variance)]
        yield equal("by default", by_default, planned)


@claim(
    "plan-learner",
    "Beyond the paper",
    formula=r"\mathbb{E}\,\mathrm{error} \approx \frac{0.455\, d}{q\,(m - 1.3\, d)}"
    r"\text{ if } k/q = \Pr[f = 1]",
    over=st.just({"d": 24, "q": 2, "k": 1, "ell": 0.3, "error": 0.05}),
    examples=1,
    full_corners=[
        {"d": 24, "q": 12, "k": 5, "ell": 0.2, "error": 0.2},
        {"d": 24, "q": 3, "k": 2, "ell": 0.3, "error": 0.07},
        {"d": 12, "q": 3, "k": None, "ell": 0, "error": 0.03},
        {"d": 8, "q": 6, "k": 2, "ell": -0.5, "error": 0.002},
        {"d": 50, "q": 32, "k": 3, "ell": 1.28, "error": 0.02},
        {"d": 20, "q": 30, "k": None, "ell": 0.5, "error": 0.03},
    ],
)
def planned_for_learner(
    trial: Trial, d: int, q: int, k: int | None, ell: float, error: float
) -> Checks:
    """The bags that `llpverify plan` gives `LLPClassifier` are within 20% of its need.

    The need is the size at which half of the runs meet the target. So more than half do with
    1/0.8 of the bags, and fewer with 1/1.2. A k of None stands for bags of independent rows.
    """
    confidence = 0.5
    bags = sharp.bags_needed(error, d, q, k, ell, "LLPClassifier", confidence=confidence)
    for relation, m in ((at_least, ceil(bags / 0.8)), (at_most, floor(bags / 1.2))):
        trial.note(m=m)
        sizes = [m] * trial.size(40, full=80)
        met = rate_of(learner_errors(sizes, d, q, k, ell, trial.rng) <= error)
        name = f"chance with {'more' if m > bags else 'fewer'} bags"
        yield relation(name, met, confidence, scale=1, resolution=0.1)


def learner_errors(
    sizes: Iterable[int], d: int, q: int, k: int | None, ell: float, rng: Generator
) -> Floats:
    """The learner's error from each number of bags, each time on a new general Gaussian."""
    from llpverify.algorithms.likelihood import learn_likelihood  # Numba loads slowly.

    errors = []
    for m in sizes:
        problem = shaped_problem(d, rng, ell=ell, condition=10, shift=5)
        drawn = (
            iid_bags(problem, m, q, rng) if k is None else fixed_count_bags(problem, m, q, k, rng)
        )
        learned = learn_likelihood(Bags.from_array(drawn.rows, drawn.counts), rng)
        errors.append(exact_error(problem, learned.halfspace, up_to_flip=k == q / 2))
    return np.array(errors)
