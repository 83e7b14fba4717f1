"""The search for an offset (Section 1.4 and Appendix G).

A case lists the projections rᵀx of each bag. They are whole numbers, so that a counterexample can
be checked by hand; the search sees only their order and their signs.
"""

from collections.abc import Iterable

import numpy as np
from hypothesis import strategies as st

from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Floats
from llpverify.problems.instances import unit_vector
from llpverify.verification import Checks, Trial, at_least, claim, equal
from llpverify.verification.declaration import Case
from llpverify.verification.strategies import bag_types, dimensions, parameters


def projected_bags(*, ties: bool) -> st.SearchStrategy[Case]:
    """``k``, and one to four ``bags`` of two to four projections."""

    def filled(case: Case) -> st.SearchStrategy[Case]:
        size = case["s"] * case["q"]
        projections = st.integers(-2, 2) if ties else st.integers(-5, 30)
        values = st.lists(projections, min_size=size, max_size=size, unique=not ties)
        return values.map(
            lambda v: {"bags": np.reshape(v, (case["s"], -1)).tolist(), "k": case["k"]}
        )

    return parameters(bag_types(4), s=st.integers(1, 4)).flatmap(filled)


def largest(bags: list[list[int]], rank: int) -> Floats:
    """The ``rank``-th largest projection of each bag."""
    return np.sort(np.asarray(bags, dtype=np.float64))[:, -rank]


def most_satisfied(bags: list[list[int]], k: int, offsets: Iterable[float] | None = None) -> int:
    """The most bags that pos(x + c) satisfies with c among the offsets; s* if none are given."""
    rows = np.asarray(bags, dtype=np.float64)[..., None]
    if offsets is None:
        offsets = -0.5 - np.unique(rows)  # One between every two neighbouring projections.
    sample = Bags.from_array(rows, k)
    return max(int(sample.satisfied(Halfspace(np.ones(1), c)).sum()) for c in offsets)


@claim(
    "offset-search-printed",
    "Section 1.4, Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x + t_j)) \ge s^* - 1",
    form="printed",
    erratum="F6",
    over=projected_bags(ties=False),
    examples=200,
    expected="refuted",
)
def offset_search_as_printed(bags: list[list[int]], k: int) -> Checks:
    """Taking some bag's k-th largest projection as the offset satisfies at least s* - 1 bags.

    Here s* is the most that any offset satisfies. The offset has to be minus that projection.
    """
    found = most_satisfied(bags, k, largest(bags, k))
    yield at_least("satisfied bags", found, most_satisfied(bags, k) - 1)


@claim(
    "offset-search-corrected",
    "Section 1.4, Lemma C.2",
    formula=r"\max_j \mathrm{satisfied}(\mathrm{pos}(r^T x - t_j)) = s^* - 1",
    form="corrected",
    erratum="F6",
    over=projected_bags(ties=False),
    examples=40,
)
def offset_search(bags: list[list[int]], k: int) -> Checks:
    """With minus the k-th largest projection, and no ties, the search satisfies s* - 1 bags.

    It never gets s*, because a candidate does not satisfy the bag that it came from.
    """
    found = most_satisfied(bags, k, -largest(bags, k))
    yield equal("satisfied bags", found, most_satisfied(bags, k) - 1)


@claim(
    "appendix-G",
    "Appendix G",
    formula=r"\{\sigma(B, \mathrm{pos}(r^T x - s)) : s \in \{-\infty, s_1, \ldots, s_n\}\}"
    r" = \{0, 1/n, \ldots, 1\}",
    form="printed",
    over=parameters(n=st.integers(1, 60), d=dimensions()),
)
def every_proportion(trial: Trial, n: int, d: int) -> Checks:
    """Thresholds at the projections of n Gaussian rows reach every label proportion j/n."""
    rows, normal = trial.rng.standard_normal((n, d)), unit_vector(d, trial.instance)
    thresholds = [-np.inf, *(rows @ normal)]
    sums = [Halfspace(normal, -s).labels(rows).sum() for s in thresholds]
    yield equal("label sums", np.sort(sums), np.arange(n + 1))
