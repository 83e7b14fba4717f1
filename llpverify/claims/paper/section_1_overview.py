"""The introduction and the overview of the method (Section 1)."""

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from llpverify import reference
from llpverify.claims.paper._offsets import (
    Projections,
    counted,
    largest,
    optimum,
    projected_bags,
)
from llpverify.claims.quadrature import bag_law
from llpverify.claims.specification import BAGS, along, bag, pair, unknowns
from llpverify.claims.strategies import bag_types, dimensions, parameters
from llpverify.engine import (
    Checks,
    Function,
    Trial,
    claim,
    equal,
    mean_of,
    provable,
    untestable,
)
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from llpverify.problems import Bags, Halfspace
from theory import as_printed, generalisation

PLANE = np.zeros(2), np.eye(2), np.array([1.0, 0.0]), 0.0
"""N(0, I) and pos(x1): the first coordinate lies along the normal, the second across it."""


CITED = untestable(
    "cited-results",
    "Section 1, Section 1.1, Section 1.3",
    "NP-hardness, the rate for q = 1 and the related work are cited from other papers. "
    "The guarantees of the two SDP baselines do have claims.",
)


ONE_LABEL = untestable(
    "one-label-bags",
    "Section 1",
    "That ordinary PAC learning covers k = 0 and k = q is informal. It needs bags of both "
    "kinds, which no single oracle gives (see errata F7 and F9).",
)


@provable(
    "remark-1.1-printed",
    "Remark 1.1",
    formula=r"\max_{q, k} \Pr[\text{size } q, \text{ sum } k] \ge 1/Q^2",
    form="printed",
    erratum="F9",
)
def common_type_as_printed() -> Proofs:
    """Among bags of at most Q rows, a share 1/Q² has one size and one label proportion.

    Here Q > 2, as in the theorems. The worst case has every size and sum equally often. The remark
    then applies the learner to those bags, which takes as understood that they hold both labels.
    """

    def steps(Q: Real) -> Steps:
        types = [size * (size + 3) / 2 for size in (Q, Q - 1)]
        yield types[0] - types[1] == Q + 1
        yield 1 / types[0] >= as_printed.common_type_share(Q) == 1 / Q**2

    name = "By induction there are Q (Q + 3)/2 types, and by pigeonhole one has a share of 1/Q²"
    yield prove(name, steps, Q="3..inf")


@provable(
    "remark-1.1-corrected",
    "Remark 1.1",
    formula=r"\max_{q, k} \Pr[\text{size } q, \text{ sum } k \mid 1 \le k < q]"
    r" \ge \frac{2}{Q(Q - 1)}",
    form="corrected",
    erratum="F9",
)
def common_type() -> Proofs:
    """Among the bags that hold both labels, one size and sum has a share of 2/(Q (Q - 1))."""

    def steps(Q: Real) -> Steps:
        types = [size * (size - 1) / 2 for size in (Q, Q - 1)]
        yield types[0] - types[1] == Q - 1
        yield 1 / types[0] == generalisation.common_type_share(Q)

    name = "By induction there are Q (Q - 1)/2 types, and by pigeonhole one has that share"
    yield prove(name, steps, Q="2..inf")


@claim(
    "theorem-1.3-time",
    "Theorem 1.3",
    formula=r"\text{time} = \Omega(m\, d)",
    over=parameters(m=st.integers(2, 6), d=dimensions(5)),
    examples=3,
)
def running_time(trial: Trial, m: int, d: int) -> Checks:
    """The O(m) running time of Algorithm 3 hides a factor d: its answer depends on m d numbers.

    This counts the numbers that it must read, since a clock would give no firm verdict.
    """
    bags, seed = trial.rng.standard_normal((m, 3, d)), trial.rng.integers(2**63)

    def answer(rows: ArrayLike) -> bytes:
        return reference.learn_mean(rows, 1, np.random.default_rng(seed), pooled=False).tobytes()

    nudges, before = np.eye(bags.size).reshape(-1, *bags.shape), answer(bags)
    yield equal("numbers read", sum(answer(bags + nudge) != before for nudge in nudges), m * d)


@provable(
    "pair-probabilities",
    "Section 1.4, Lemma B.2",
    formula=r"\Pr[\text{labels differ}] = \frac{2k(q-k)}{q^2} \text{ with replacement},"
    r"\ \frac{2k(q-k)}{q(q-1)} \text{ without}",
    form="printed",
)
def pair_probabilities() -> Proofs:
    """Two rows of a bag have each pair of labels with the stated chance.

    Without replacement, the chance that they differ falls with q at a fixed k/q.
    """

    def steps(q: Real, k: Real, times: Real) -> Steps:
        differ = pair(q, k, 0, 1) + pair(q, k, 1, 0)
        yield differ == 2 * k * (q - k) / (q * (q - 1))
        yield pair(q, k, 0, 0) + differ + pair(q, k, 1, 1) == 1
        yield (1 - 1 / q) * differ == 2 * k * (q - k) / q**2
        yield 2 * pair(times * q, times * k, 0, 1) < differ

    name = "The chances of a pair. Two draws with replacement are such a pair but for a chance 1/q"
    yield prove(name, steps, **BAGS, times="(1, inf)")


def _two_draws(q: Real, k: Real, means: Real, variances: Real, same_bag: bool = True) -> Real:
    """Var[Z1 - Z2] for independent uniform draws. Of the q² ways, q give one row twice."""
    rows = q - k, k
    squares = (
        rows[a]
        * (rows[b] - int(same_bag and a == b))
        * (variances[a] + variances[b] + (means[a] - means[b]) ** 2)
        for a in (0, 1)
        for b in (0, 1)
    )
    return sum(squares) / q**2


@provable(
    "two-draws-printed",
    "Section 1.4",
    formula=r"\frac{1}{2}\mathrm{Var}[Z_1 - Z_2] = \Sigma_B",
    form="printed",
    erratum="F5",
    expected="refuted",
)
def two_draws_as_printed() -> Proofs:
    """Half the variance of the difference of two independent draws from one bag is Σ_B.

    With probability 1/q they are the same row.
    """

    def steps(q: Real, k: Real) -> Steps:
        across = along(q, k, gamma=0)
        yield _two_draws(q, k, [0, 0], [1, 1]) / 2 < across.of_row

    yield refutation(prove("Across the normal, ½ Var[Z1 - Z2] is less than Σ_B", steps, q=3, k=1))


def _one_bag_or_two() -> Proofs:
    def steps(q: Real, k: Real, m0: Real, m1: Real, v0: Real, v1: Real) -> Steps:
        at = q, k, (m0, m1), (v0, v1)
        yield _two_draws(*at, same_bag=False) / 2 == bag(*at).of_row
        yield _two_draws(*at) == (1 - 1 / q) * bag(*at).of_difference

    name = "Both identities hold in any direction, whatever the classes' means and variances are"
    yield prove(name, steps, **BAGS, **unknowns(m=(2,), v=(2,)))


@claim(
    "two-draws-corrected",
    "Section 1.4",
    formula=r"\text{two bags: } \frac{1}{2}\mathrm{Var}[Z_1 - Z_2] = \Sigma_B,"
    r"\quad \text{one bag: } \mathrm{Var}[Z_1 - Z_2] = (1 - 1/q)\,\Sigma_D",
    form="corrected",
    erratum="F5",
    over=bag_types(6),
    examples=3,
    proof=_one_bag_or_two,
)
def two_draws(trial: Trial, sample_bags: Function, q: int, k: int) -> Checks:
    """Draws from two bags give Σ_B, while two draws from one bag give (1 - 1/q) Σ_D.

    Across the normal this also shows Var g_B = 1 and Var g_D = 2, from the proof of Lemma 4.4.
    """
    half = trial.size(150_000 / q)
    by_row = np.moveaxis(sample_bags(*PLANE, 2 * half, q, k, trial.rng), 1, 0).copy()
    law = bag_law(q, k)
    apart = ((by_row[:, :half] - by_row[:, half:]) ** 2).mean(axis=0)
    yield equal("½ Var[Z1 - Z2], two bags", mean_of(apart / 2), [law.of_row, 1])
    together = 2 * by_row.var(axis=0)  # The mean of (x_i - x_j)² over all q² draws.
    predicted = (1 - 1 / q) * np.array([law.of_difference, 2])
    yield equal("Var[Z1 - Z2], one bag", mean_of(together), predicted)


@provable(
    "offset-search-printed",
    "Section 1.4, Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x + t_j)) \ge s^* - 1",
    form="printed",
    erratum="F6",
    expected="refuted",
)
def offset_search_as_printed() -> Proofs:
    """Taking some bag's k-th largest projection as the offset satisfies at least s* - 1 bags.

    Here s* is the most that any offset satisfies. The offset has to be minus that projection.
    """
    bags = [[0, 2, 4], [1, 3, 5]]
    yield refutation(counted("Fewer than s* - 1 bags", bags, 1, largest(bags, 1), short_of=1))


@claim(
    "offset-search-corrected",
    "Section 1.4, Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x - t_j)) = s^* - 1",
    form="corrected",
    erratum="F6",
    over=projected_bags(ties=False),
    examples=40,
)
def offset_search(bags: Projections, k: int) -> Checks:
    """With minus the k-th largest projection, and no ties, the search satisfies s* - 1 bags.

    It never gets s*, because a candidate does not satisfy the bag that it came from.
    """
    sample = Bags.from_array(np.array(bags, dtype=np.float64)[..., None], k)
    found = max(sample.satisfied(Halfspace(np.ones(1), -t)).sum() for t in largest(bags, k))
    yield equal("satisfied bags", found, optimum(bags, k) - 1)
