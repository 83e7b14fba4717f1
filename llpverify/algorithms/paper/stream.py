"""Bags as the paper's oracle gives them: all of one type, and perhaps too many to hold."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from llpverify.problems.arrays import Floats, bag_array, positives

SEARCH_ROWS = 10**7
"""Later batches play no part in the sign and the offset. The paper too sets s apart from m."""


class BagStream(NamedTuple):
    """Bags of q rows with k positives each, read a batch at a time.

    Attributes
    ----------
    batches : callable
        Gives arrays of shape (any number, q, d), and the same ones at every call.
    shape : (m, q, d)
        That of all the batches together.
    k : int
        The positives in each bag.

    Examples
    --------
    >>> import numpy as np
    >>> def batches():
    ...     rng = np.random.default_rng(0)
    ...     return (rng.standard_normal((100, 4, 2)) for _ in range(10))
    >>> BagStream(batches, (1000, 4, 2), k=1).projections(np.ones(2)).shape
    (1000, 4)
    """

    batches: Callable[[], Iterable[Floats]]
    shape: tuple[int, ...]
    k: int

    @classmethod
    def of(cls, bags: ArrayLike, k: int) -> BagStream:
        """One batch, of shape (m, q, d)."""
        array = bag_array(bags)
        return cls(lambda: (array,), array.shape, positives(k, array.shape[1]))

    def projections(self, normal: Floats) -> Floats:
        """``normal @ x`` for each row of the first s bags, in shape (s, q)."""
        (_, q, d), parts, rows = self.shape, [], 0
        for batch in self.batches():
            parts.append(batch.reshape(-1, d) @ normal)
            rows += len(parts[-1])
            if rows >= SEARCH_ROWS:
                break
        return np.concatenate(parts).reshape(-1, q)
