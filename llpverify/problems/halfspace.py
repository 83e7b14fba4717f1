"""The linear threshold function pos(normal · x + offset)."""

from typing import NamedTuple

from llpverify.problems.arrays import Bools, Floats


class Halfspace(NamedTuple):
    """Label 1 where ``normal @ x + offset > 0``."""

    normal: Floats
    offset: float = 0.0

    def labels(self, rows: Floats) -> Bools:
        """The label of each row; the features are on the last axis."""
        return rows @ self.normal + self.offset > 0

    def complement(self) -> "Halfspace":
        """The halfspace that gives the other label, except on the plane itself."""
        return Halfspace(-self.normal, -self.offset)
