"""Plans: the bags that an error needs, and the error that some bags give (beyond the paper)."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

from llpverify.problems import shaped_problem
from llpverify.verification import Checks, Trial, claim, equal, rate_of
from llpverify.verification.claims._repeats import learn_often
from llpverify.verification.strategies import bag_types, dimensions, ells, grid, parameters
from theory import sample_sizes, sharp
from theory.sharp.law import Algorithm


@claim(
    "plan",
    "Beyond the paper",
    formula=r"\Pr[\mathrm{error} \le \varepsilon] = \text{confidence}",
    over=parameters(algorithm=st.just(4), q=st.just(2), ell=ells(1.5)),
    corners=[{"algorithm": 2, "q": 3, "ell": 0}, {"algorithm": 3, "q": 5, "ell": 0}],
    examples=1,
)
def planned_size(trial: Trial, algorithm: int, q: int, ell: float) -> Checks:
    """At the size that `llpverify plan` gives, the target is met as often as asked, within 0.1.

    So the plan is neither too small nor wasteful. The full level shows 0.03.
    """
    d, error, confidence = 3, 0.05, 0.75
    m = sharp.plan(error, d, q, 1, ell=ell, algorithm=algorithm, confidence=confidence).bags
    trial.note(m=m)
    problem = shaped_problem(d, trial.instance, ell=ell)
    runs = learn_often(problem, m, q, 1, trial.size(600), trial.rng, algorithm, True)
    met, within = rate_of(runs.error <= error), 0.03 if trial.level == "full" else 0.1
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
        variance = sharp.angle_variance(found.bags, *setting, pooled=True)
        yield equal("by default", by_default, [found.bags, back.error, found.mean_error, variance])
