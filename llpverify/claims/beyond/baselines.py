"""The guarantees of the semidefinite baselines (cited in Section 1)."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from llpverify.arrays import Floats
from llpverify.claims.strategies import dimensions, log_grid, parameters
from llpverify.engine import Checks, Trial, at_least, claim
from llpverify.problems import Bags

_INSTANCES = parameters(d=dimensions(6), gap=log_grid(0.01, 1), intercept=st.booleans())
_HARD = [{"d": 6, "gap": 0.01, "intercept": False}]


def _planted(trial: Trial, types: list[tuple[int, int]], d: int, gap: float) -> Bags:
    """Bags of the given types (q, k), labelled by the sign of the first feature.

    The rows of a mixed bag huddle about a point of the plane, as closely as ``gap``, so a random
    halfspace seldom parts them, and single rows lie as close. Gaussian bags would be too easy.
    """
    rng, rows = trial.instance, []
    for q, k in types:
        bag = rng.standard_normal((q, d))
        bag[:, 0] = rng.uniform(0.2, 2, q) * rng.permutation(np.where(np.arange(q) < k, 1, -1))
        if 0 < k < q:
            bag *= gap ** rng.random()
            bag[:, 1:] += rng.standard_normal(d - 1)
        elif q == 1:
            bag[:, 0] *= gap
        rows.append(bag)
    sizes, counts = np.transpose(types)
    return Bags(np.vstack(rows), sizes, counts.astype(np.float64))


def _chances(bags: Bags, intercept: bool) -> Floats:
    """The exact chance that one draw r ~ N(0, R) satisfies each bag, from the angles under R.

    A plane parts two rows with chance θ/π, and if it parts a triple then it parts two of its pairs.
    """
    from llpverify.algorithms.baselines.sdp import program, relaxation

    relaxed = relaxation.relax(bags, fit_intercept=intercept)
    rows = np.column_stack([bags.rows, np.ones(len(bags.rows))]) if intercept else bags.rows
    vectors = rows @ relaxed.basis @ program.solve(relaxed).root
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    chances = []
    for bag, k in zip(np.split(vectors, bags.starts[1:]), bags.counts, strict=True):
        q = len(bag)
        angles = sum(np.arccos(np.clip(x @ y, -1, 1)) for x, y in combinations(bag, 2))
        parted = angles / np.pi / max(1, q - 1)
        chances.append(parted / (q - 1) if 0 < k < q else (1 - parted) / 2)
    return np.array(chances)


def _satisfied(trial: Trial, bags: Bags, intercept: bool) -> float:
    from llpverify.algorithms.baselines.sdp import learn_sdp

    learned = learn_sdp(bags, trial.rng, fit_intercept=intercept)
    normal, offset = learned.halfspace
    labels = np.split(bags.rows @ normal + offset > 0, bags.starts[1:])
    return float(np.mean([bag.sum() == k for bag, k in zip(labels, bags.counts, strict=True)]))


@claim(
    "sdp-mixed-pairs",
    "Section 1",
    formula=r"\Pr[\text{a mixed pair is satisfied}] \ge \frac{1}{2}",
    form="reconstructed",
    over=_INSTANCES,
    corners=_HARD,
    examples=3,
)
def mixed_pairs(trial: Trial, d: int, gap: float, intercept: bool) -> Checks:
    """The SDP of Saket (2021) satisfies half of any satisfiable bags of two unlike rows."""
    bags = _planted(trial, [(2, 1)] * 30, d, gap)
    yield at_least("a bag's chance in one rounding", _chances(bags, intercept), 1 / 2)
    yield at_least("the share of bags satisfied", _satisfied(trial, bags, intercept), 1 / 2)


@claim(
    "sdp-pairs",
    "Section 1",
    formula=r"\max\left(\frac{\alpha}{2} + \frac{1-\alpha}{4},\ 1-\alpha\right) \ge \frac{2}{5}",
    form="reconstructed",
    over=parameters(_INSTANCES, mixed=st.integers(0, 30)),
    corners=[_HARD[0] | {"mixed": mixed} for mixed in (0, 18)],
    examples=3,
)
def pairs(trial: Trial, d: int, gap: float, intercept: bool, mixed: int) -> Checks:
    """The SDP of Saket (2021) satisfies 2/5 of any satisfiable bags of at most two rows.

    With a share α of mixed bags, rounding gives the first term, and a linear program that
    separates the one-label bags gives the second.
    """
    alike = [(2, 0), (2, 2), (2, 0), (2, 2), (1, 0), (1, 1)] * 5
    bags, alpha = _planted(trial, [(2, 1)] * mixed + alike[mixed:], d, gap), mixed / 30
    chance, satisfied = _chances(bags, intercept).mean(), _satisfied(trial, bags, intercept)
    yield at_least("the expected share in one rounding", chance, alpha / 2 + (1 - alpha) / 4)
    yield at_least("the share of bags satisfied", satisfied, max(2 / 5, 1 - alpha))


@claim(
    "sdp-triples",
    "Section 1",
    formula=r"\Pr[\text{a bag of at most 3 rows is satisfied}] \ge \frac{1}{12}",
    form="reconstructed",
    over=_INSTANCES,
    corners=_HARD,
    examples=3,
)
def triples(trial: Trial, d: int, gap: float, intercept: bool) -> Checks:
    """The SDP of Saket (2022) satisfies 1/12 of any satisfiable bags of at most three rows."""
    others = [(3, 0), (3, 3), (2, 1), (2, 2), (1, 0)]
    bags = _planted(trial, [(3, 1), (3, 2)] * 5 + others, d, gap)
    yield at_least("a bag's chance in one rounding", _chances(bags, intercept), 1 / 12)
    yield at_least("the share of bags satisfied", _satisfied(trial, bags, intercept), 1 / 12)
