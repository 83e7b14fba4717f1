"""The search for an offset, slowly and literally, with no code from the package's own search.

A case lists the projections rᵀx of each bag. They are whole numbers, so that a counterexample can
be checked by hand; a search sees only their order and their signs.
"""

from collections.abc import Iterable
from typing import Literal

from hypothesis import strategies as st

from llpverify.claims.strategies import bag_types, parameters
from llpverify.engine.declaration import Case, Proof

Projections = list[list[int]]


def projected_bags(*, ties: bool) -> st.SearchStrategy[Case]:
    """``k``, and one to five ``bags`` of two to five projections."""

    def filled(case: Case) -> st.SearchStrategy[Case]:
        q, size = case["q"], case["s"] * case["q"]
        if ties:
            values = st.lists(st.integers(-3, 3), min_size=size, max_size=size)
        else:
            values = st.permutations(range(case["least"], case["least"] + size))
        bags = values.map(lambda v: [v[start : start + q] for start in range(0, size, q)])
        return st.fixed_dictionaries({"bags": bags, "k": st.just(case["k"])})

    shapes = parameters(bag_types(5), s=st.integers(1, 5), least=st.integers(-9, 9))
    return shapes.flatmap(filled)


def largest(bags: Projections, rank: int) -> list[int]:
    """The ``rank``-th largest projection of each bag."""
    return [sorted(bag)[-rank] for bag in bags]


def satisfied(bags: Projections, k: int, offset: float, sign: float = 1) -> int:
    """The bags in which pos(sign x + offset) gives k rows the label 1."""
    return sum(sum(sign * x + offset > 0 for x in bag) == k for bag in bags)


def most_satisfied(bags: Projections, k: int, offsets: Iterable[float]) -> int:
    """The most bags that pos(x + c) satisfies with c among the offsets."""
    return max(satisfied(bags, k, offset) for offset in offsets)


def optimum(bags: Projections, k: int, sign: int = 1) -> int:
    """s*, by trying a threshold just above every projection."""
    return max(satisfied(bags, k, -sign * x - 0.5, sign) for bag in bags for x in bag)


def counted(name: str, bags: Projections, k: int, offsets: list[int], short_of: int) -> Proof:
    """Proves, by counting, that these offsets fall short of the best by more than ``short_of``."""
    found, best = most_satisfied(bags, k, offsets), optimum(bags, k)
    words = f"With k = {k} and the projections {bags}, the offsets {offsets} satisfy at most "
    words += f"{found} of the bags, and s* = {best}."
    outcome: Literal["proved", "undecided"] = "proved" if found < best - short_of else "undecided"
    return Proof(name, outcome, words, {"bags": bags, "k": k})
