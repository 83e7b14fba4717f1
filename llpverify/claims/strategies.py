"""Hypothesis strategies for this paper's parameters, beside the engine's own."""

from hypothesis import strategies as st

from llpverify.engine.declaration import Case
from llpverify.engine.strategies import grid as grid
from llpverify.engine.strategies import log_grid as log_grid
from llpverify.engine.strategies import parameters as parameters
from llpverify.errors import InputError

MOST_ELL = 2.0
"""The ordinary range ends here: the rarer class has 2.3%, which rejection sampling can afford."""

MOST_CONDITION = 100.0
MOST_SHIFT = 10.0
"""The mean, in standard deviations. With the condition, it costs a float32 under 4 digits."""


def bag_types(most: int = 12, *, balanced: bool | None = None) -> st.SearchStrategy[Case]:
    """The size ``q`` of a bag and its number ``k`` of positive rows, with 1 ≤ k < q.

    ``most`` is the largest q. ``balanced`` demands k = q/2 if true, and excludes it if false.
    """
    if most < (3 if balanced is False else 2):
        raise InputError(f"no such bag has at most {most} rows")
    if balanced:
        return st.integers(1, most // 2).map(lambda k: {"q": 2 * k, "k": k})

    def with_size(q: int) -> st.SearchStrategy[Case]:
        counts = [k for k in range(1, q) if balanced is None or 2 * k != q]
        return st.sampled_from(counts).map(lambda k: {"q": q, "k": k})

    return st.integers(2 if balanced is None else 3, most).flatmap(with_size)


def ells(most: float = 3.0) -> st.SearchStrategy[float]:
    """ℓ of Theorem 1.5: the signed distance of the plane from the mean, in standard deviations."""
    return grid(-most, most, 20)


def dimensions(most: int = 6) -> st.SearchStrategy[int]:
    """The number d of features, from 2."""
    return st.integers(2, most)


def conditions(most: float = 1e4) -> st.SearchStrategy[float]:
    """The condition number λmax/λmin of a covariance, from 1."""
    return log_grid(1, most)


def gaussians(most_dim: int = 5, most_ell: float = 3.0) -> st.SearchStrategy[Case]:
    """``d``, ``ell``, ``condition`` and ``shift``: the keywords of ``problems.shaped_problem``."""
    return parameters(
        d=dimensions(most_dim), ell=ells(most_ell), condition=conditions(), shift=grid(0, 10, 1)
    )


def ordinary_gaussians(most_dim: int = 5) -> st.SearchStrategy[Case]:
    """As ``gaussians``, but within the ordinary range: for claims about an implementation."""
    condition, shift = conditions(MOST_CONDITION), grid(0, MOST_SHIFT, 1)
    return parameters(d=dimensions(most_dim), ell=ells(MOST_ELL), condition=condition, shift=shift)


def label_sum_weights(most: int = 8) -> st.SearchStrategy[list[float]]:
    """The chances that a bag has 0, 1, ..., q positive rows (Definition H.1). Both labels occur."""

    def uniform_over_draws(q: int) -> st.SearchStrategy[list[float]]:
        sums = st.lists(st.integers(0, q), min_size=1, max_size=6)
        with_both_labels = sums.filter(lambda ks: max(ks) > 0 and min(ks) < q)
        return with_both_labels.map(lambda ks: [ks.count(k) / len(ks) for k in range(q + 1)])

    return st.integers(2, most).flatmap(uniform_over_draws)
