"""Bags that meet the paper's standing assumptions: q > 2, and both labels in every bag.

A claim that is expected to be refuted draws from these, so its counterexample meets them too,
however far it is shrunk.
"""

from hypothesis import strategies as st

from llpverify.engine.declaration import Case


def assumed_bag_types(most: int) -> st.SearchStrategy[Case]:
    """``q`` in 3..most and ``k`` in 1..q-1."""
    return st.integers(3, most).flatmap(
        lambda q: st.fixed_dictionaries({"q": st.just(q), "k": st.integers(1, q - 1)})
    )


def assumed_mixtures(most: int) -> st.SearchStrategy[Case]:
    """``q`` in 3..most, and two label ``sums`` in 1..q-1, which are equally likely."""

    def of_size(q: int) -> st.SearchStrategy[Case]:
        sums = st.tuples(st.integers(1, q - 1), st.integers(1, q - 1)).map(list)
        return st.fixed_dictionaries({"q": st.just(q), "sums": sums})

    return st.integers(3, most).flatmap(of_size)
