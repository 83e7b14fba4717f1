"""Rows whose labels are known, so that a learner who saw only bags' shares can be scored."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from llpverify.arrays import Bools, Floats, Ints, finite
from llpverify.errors import InputError
from llpverify.problems.bags import Bags

MOST_VALUES = 2**27
"""The most floats (1 GiB) that ``from_frame`` makes."""


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """Features of shape (n, d), their ``names`` if any, and labels that are True for positives.

    ``groups`` has the ids of the data's own groups, by the name of the column that holds them.
    """

    rows: Floats
    labels: Bools
    groups: Mapping[str, Ints] = field(default_factory=dict)
    names: tuple[str, ...] = ()

    @classmethod
    def from_frame(
        cls,
        features: pd.DataFrame,
        labels: ArrayLike,
        groups: Mapping[str, ArrayLike] | None = None,
    ) -> LabelledRows:
        """Encode a table of features. ``labels`` are 0 or 1, and ``groups`` hold any kind of id.

        A column that is not numeric becomes a 0/1 column for each value but its commonest. A
        missing number becomes its column's mean, and is marked in a further 0/1 column.
        """
        if np.shape(labels) != (len(features),) or not np.isin(labels, [0, 1]).all():
            raise InputError(f"labels must be 0 or 1 for each of the {len(features)} rows")
        widths = features.select_dtypes(exclude=["number", "bool"]).nunique()
        if len(features) * (features.shape[1] + widths.sum()) > MOST_VALUES:
            culprit = f"; {widths.idxmax()!r} has {widths.max():,} values" if len(widths) else ""
            raise InputError(f"the encoded table is past {MOST_VALUES:,} numbers{culprit}")
        encoded = pd.concat([_encoded(column) for _, column in features.items()], axis=1)
        ids = {
            name: pd.factorize(np.asarray(values), sort=True, use_na_sentinel=False)[0]
            for name, values in (groups or {}).items()
        }
        rows = np.ascontiguousarray(finite("the features", encoded))
        return cls(rows, np.asarray(labels, dtype=bool), ids, tuple(map(str, encoded.columns)))

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def digest(self) -> str:
        """Text that differs whenever the features, the labels or the groups do."""
        digest = hashlib.sha256(repr(self.rows.shape).encode())
        for part in (self.rows, self.labels, *self.groups.values()):
            digest.update(np.ascontiguousarray(part, dtype="<f8").data)
        return digest.hexdigest()[:16]

    def take(self, which: Ints | Bools) -> LabelledRows:
        """The rows at these indices, or where this mask is true."""
        groups = {name: ids[which] for name, ids in self.groups.items()}
        return LabelledRows(self.rows[which], self.labels[which], groups, self.names)

    def bags(self, ids: Ints) -> Bags:
        """All that a learner may see: the rows by bag, in the order of the ids, and the counts."""
        _, bag, sizes = np.unique(ids, return_inverse=True, return_counts=True)
        counts = np.bincount(bag, self.labels).astype(np.float64)
        return Bags(self.rows[np.argsort(bag, kind="stable")], sizes, counts)


def _encoded(column: pd.Series[float]) -> pd.DataFrame:
    if not pd.api.types.is_numeric_dtype(column):
        dummies = pd.get_dummies(
            column, dummy_na=column.hasnans, prefix=f"{column.name}", prefix_sep="="
        )
        return dummies.drop(columns=dummies.sum().idxmax())
    numbers = column.astype(float)
    filled = numbers.fillna(numbers.mean()).fillna(0).to_frame()
    return (
        filled.assign(**{f"{column.name} is missing": numbers.isna()}) if column.hasnans else filled
    )
