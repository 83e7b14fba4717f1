"""The learners on every type of bag, and on every run.

Both take hundreds of calls, and on the oracle's bags a printed algorithm needs thousands of bags a
call at q = 3 and millions at q = 50. So these claims use *clear* bags, from a few hundred of which
any version of the algorithms finds the halfspace. A learner of another kind may rely on Gaussian
rows, so one that fails on clear bags is refuted only if it fails on the oracle's too.
"""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st

from llpverify.arrays import Floats
from llpverify.claims.code.accuracy import LADDER, wildness
from llpverify.claims.learners import Learner, Plane, for_each_learner, miss
from llpverify.claims.sampling import our_bags
from llpverify.claims.strategies import parameters
from llpverify.claims.transcription import satisfied
from llpverify.engine import Checks, at_most, equal, rate_of
from llpverify.problems import Problem

D = 5

ANGLE, UNSATISFIED = 0.35, 0.15
"""A normal that is 20° off has 11% error, and leaves this share of clear bags unsatisfied."""


@for_each_learner(
    "bag-types",
    over=lambda _: parameters(q=st.integers(3, 6)),
    corners=[{"q": q} for q in range(2, 51)],
)
def bag_types(learner: Learner, q: int) -> Checks:
    """Algorithm {n} finds the halfspace for every k, on bags of every size up to 50.

    It fails on a type if it is over 20° off, or has the wrong sign or offset, on 307 clear bags,
    on 6,007 of them, and on 10,007 of the oracle's. At the quick level our own gets one k a size.
    """
    counts = [k for k in range(1, q) if learner.algorithm.admits({"q": q, "k": k})]
    if learner.is_spared:
        counts = learner.trial.instance.permutation(counts)[:1].tolist()
    wrong = next((k for k in counts if all(_failures(learner, q, k))), None)
    yield equal("whether it fails, for each k", np.arange(q) == wrong, 0)


@for_each_learner("reliability", r"\Pr[\text{a run fails}] \le 10^{-9}")
def reliability(learner: Learner) -> Checks:
    """Given ample bags, Algorithm {n} does not fail on one run in 100.

    A run fails if it is 45° off or more. If none of 700 does on 401 clear bags, that is a pass.
    Otherwise as many runs on 16,387 of the oracle's bags decide, up to the first that fails.
    """
    runs = learner.trial.size(700, full=2400)
    failed = None
    if any(_fails_on_clear_bags(learner) for _ in range(runs)):
        failed = next((n for n in range(runs) if wildness(learner, LADDER[0]) > 1), None)
    rate = rate_of(0, runs) if failed is None else rate_of(1, failed + 1)
    yield at_most("share of runs that fail", rate, 1e-9, scale=1, resolution=0.01)


def _fails_on_clear_bags(learner: Learner) -> bool:
    problem = learner.problem(D)
    bags = _clear_bags(learner, problem, 401, 3, 1)
    learned = learner(bags, 1)
    return miss(problem, *learned).angle > 0.6 or satisfied(bags, 1, *learned) < 0.5


def _failures(learner: Learner, q: int, k: int) -> Iterator[bool]:
    """Whether the learner fails on each of three tries, the cheapest first.

    The weakest correct learner fails on the second with odds under 1e-11.
    """
    problem = learner.problem(D)
    for m, lean in ((307, False), (6007, True)):
        bags = _clear_bags(learner, problem, m, q, k, lean)
        yield any(
            miss(problem, *h).angle > ANGLE or 1 - satisfied(bags, k, *h) > UNSATISFIED
            for h in _both_ways(learner, bags, k)
        )
    bags = our_bags(learner.trial, problem, 10_007, q, k)
    yield any(
        miss(problem, *h, flip=2 * k == q).error > ANGLE / np.pi
        or learner.algorithm.place(bags, k, h[0])[0] - satisfied(bags, k, *h) > UNSATISFIED
        for h in _both_ways(learner, bags, k)
    )


def _both_ways(learner: Learner, bags: Floats, k: int) -> Iterator[Plane]:
    """The answer on the bags, and that on their mirror image, mirrored back.

    Both have the same covariances, so an eigenvector whose sign is left to luck is wrong on one.
    """
    seed = int(learner.trial.rng.integers(2**63))
    yield learner(bags, k, seed)
    if learner.algorithm.number != 3:
        normal, offset = learner(-bags, k, seed)
        yield -normal, offset


def _clear_bags(
    learner: Learner, problem: Problem, m: int, q: int, k: int, lean: bool = False
) -> Floats:
    """Bags with no row near the plane, whose rows differ mostly along r*.

    So ρ is about 2 along the normal and 0.02 across it. If they ``lean``, as for Algorithm 3, the
    commoner class lies three times as far out, so that the mean is clear even if k is near q/2.
    """
    rng, far = learner.trial.rng, 3 if lean or learner.algorithm.number == 3 else 1
    sides = np.repeat([far, -1] if 2 * k > q else [1, -far], [k, q - k])
    z = rng.uniform(-0.17, 0.17, (m, q, D))
    along = rng.permuted(np.tile(sides, (m, 1)), axis=1) * (0.85 + 2 * z[..., 0])
    z += rng.standard_normal((m, 1, D))
    z[..., 0] = problem.ell + along
    return np.asarray(z.reshape(-1, D) @ problem.factor.T + problem.mean).reshape(z.shape)
