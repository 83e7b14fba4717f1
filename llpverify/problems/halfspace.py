"""The linear threshold function pos(normal · x + offset)."""

from typing import NamedTuple

from llpverify.problems.arrays import Bools, Floats


class Halfspace(NamedTuple):
    """A linear classifier, which gives the label 1 where ``normal @ x + offset > 0``.

    Attributes
    ----------
    normal : ndarray of shape (d,)
    offset : float, default=0

    Examples
    --------
    >>> import numpy as np
    >>> Halfspace(np.array([1.0, 0.0]), -2.0).labels(np.array([[1.0, 5.0], [3.0, 5.0]]))
    array([False,  True])
    """

    normal: Floats
    offset: float = 0.0

    def labels(self, rows: Floats) -> Bools:
        """The label of each row; the features are on the last axis."""
        return rows @ self.normal + self.offset > 0

    def complement(self) -> Halfspace:
        """The halfspace that gives the other label, except on the plane itself."""
        return Halfspace(-self.normal, -self.offset)
