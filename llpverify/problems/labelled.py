"""Rows whose labels are known, so that a learner who saw only bags' shares can be scored."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from llpverify.problems.arrays import Bools, Floats, Ints
from llpverify.problems.bags import Bags


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A data set with a label on every row.

    Attributes
    ----------
    rows : ndarray of shape (n, d)
        The features.
    labels : ndarray of bool, shape (n,)
        True for the positive class.
    groups : mapping of str to ndarray of int, shape (n,)
        The data's own groups, by the name of the column that holds them.
    names : tuple of str
        The features' names, if they have any.

    Examples
    --------
    >>> data = LabelledRows(np.eye(4), np.array([True, False, True, True]))
    >>> ids = np.array([7, 7, 3, 3])
    >>> data.shares(ids).tolist()
    [0.5, 0.5, 1.0, 1.0]
    >>> data.bags(ids).counts.tolist()
    [2.0, 1.0]
    """

    rows: Floats
    labels: Bools
    groups: Mapping[str, Ints] = field(default_factory=dict)
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def digest(self) -> str:
        """Text that differs whenever the features, the labels or the groups do."""
        digest = hashlib.sha256(repr(self.rows.shape).encode())
        for part in (self.rows, self.labels, *self.groups.values()):
            digest.update(np.ascontiguousarray(part, dtype="<f8"))
        return digest.hexdigest()[:16]

    def take(self, which: Ints | Bools) -> "LabelledRows":
        """The rows at these indices, or where this mask is true."""
        groups = {name: ids[which] for name, ids in self.groups.items()}
        return LabelledRows(self.rows[which], self.labels[which], groups, self.names)

    def shares(self, ids: Ints) -> Floats:
        """For each row, the share of positives in its bag: the ``y`` of an estimator's ``fit``."""
        _, bag, sizes = np.unique(ids, return_inverse=True, return_counts=True)
        return np.asarray(np.bincount(bag, self.labels) / sizes)[bag]

    def bags(self, ids: Ints) -> Bags:
        """All that a learner may see: the rows by bag, in the order of the ids, and the counts."""
        _, bag, sizes = np.unique(ids, return_inverse=True, return_counts=True)
        counts = np.bincount(bag, self.labels).astype(np.float64)
        return Bags(self.rows[np.argsort(bag, kind="stable")], sizes, counts)
