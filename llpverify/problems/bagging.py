"""Rules that put labelled rows into bags."""

import re
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.arrays import Bools, Ints
from llpverify.errors import InputError
from llpverify.problems.labelled import LabelledRows

_FORMS = "random:Q, skewed:Q, fixed:K/Q, clusters:M or column:NAME"


class BagRule(NamedTuple):
    """One of ``_FORMS``, which docs/compare.md explains. ``number`` is Q or M, ``positives`` K."""

    kind: str
    number: int = 0
    positives: int = 0
    column: str = ""

    @classmethod
    def parse(cls, text: str) -> BagRule:
        """Read a rule as the command line gives it."""
        kind, _, rest = text.partition(":")
        kind = kind.strip().lower()
        if kind == "column" and rest:
            return cls(kind, column=rest)
        if kind == "fixed" and (match := re.fullmatch(r"(\d+)/(\d+)", rest.strip())):
            if not 0 < int(match[1]) < int(match[2]):
                raise InputError(f"the rule {text!r} needs 0 < K < Q")
            return cls(kind, int(match[2]), int(match[1]))
        if kind in ("random", "skewed", "clusters") and rest.strip().isdecimal() and int(rest):
            return cls(kind, int(rest))
        raise InputError(f"unknown rule for bags {text!r}: give {_FORMS}, with numbers from 1 up")

    def __str__(self) -> str:
        fraction = f"{self.positives}/" if self.positives else ""
        return f"{self.kind}:{self.column or fraction + str(self.number)}"

    def apply(self, data: LabelledRows, rng: Generator) -> tuple[LabelledRows, Ints]:
        """The rows that the rule uses, in their own order, and the id of each one's bag."""
        if self.kind == "column":
            return data, _column(data, self.column)
        if self.number > len(data):
            raise InputError(f"{self} needs more than the {len(data):,} rows that there are")
        if self.kind == "clusters":
            return data, _clusters(data, self.number, rng)
        if self.kind == "fixed":
            return _fixed(data, self.positives, self.number, rng)
        ids = np.arange(len(data)) // self.number
        if self.kind == "random":
            return data, rng.permutation(ids)
        # A bag's rate is uniform, and so its log-odds are logistic. The places with the highest
        # scores take the positives, which shifts all log-odds alike until every row is used.
        scores = rng.logistic(size=ids[-1] + 1)[ids] + rng.logistic(size=len(ids))
        return data, _dealt(data.labels, ids[np.argsort(-scores)], rng)


def _dealt(labels: Bools, places: Ints, rng: Generator) -> Ints:
    """Give the first places to the positive rows and the rest to the negative, in random order."""
    ids = np.empty(len(labels), dtype=np.int64)
    ids[np.lexsort((rng.random(len(labels)), ~labels))] = places
    return ids


def _fixed(data: LabelledRows, k: int, q: int, rng: Generator) -> tuple[LabelledRows, Ints]:
    positives = int(data.labels.sum())
    m = min(positives // k, (len(data) - positives) // (q - k))
    if m == 0:
        raise InputError(f"there are too few rows of one label for a bag of fixed:{k}/{q}")
    places = np.full(len(data), -1)
    places[: m * k] = np.arange(m * k) // k
    places[positives:][: m * (q - k)] = np.arange(m * (q - k)) // (q - k)
    ids = _dealt(data.labels, places, rng)
    return data.take(ids >= 0), ids[ids >= 0]


def _clusters(data: LabelledRows, clusters: int, rng: Generator) -> Ints:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import StandardScaler

    search = KMeans(clusters, random_state=int(rng.integers(2**31)))
    return np.asarray(search.fit_predict(StandardScaler().fit_transform(data.rows)), np.int64)


def _column(data: LabelledRows, name: str) -> Ints:
    if name in data.groups:
        return data.groups[name]
    if name in data.names:
        return np.unique(data.rows[:, data.names.index(name)], return_inverse=True)[1]
    known = ", ".join([*data.groups, *data.names]) or "no named columns"
    raise InputError(f"there is no column {name!r} to make bags from: the data has {known}")
