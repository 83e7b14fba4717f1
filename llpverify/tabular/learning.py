"""From features and totals to a fitted ``LLPClassifier``, and from its weights to terms.

This is the one module here that loads scikit-learn, which ``predict`` does without.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from llpverify.arrays import Floats, Ints
from llpverify.errors import InputError
from llpverify.estimators.base import UndeterminedWarning
from llpverify.estimators.llp import LLPClassifier
from llpverify.tabular.grouping import ROUNDING, Grouping
from llpverify.tabular.model import Levels, Slope
from llpverify.tabular.schema import Feature
from llpverify.tabular.selection import MOST_FEATURES, MOST_VALUES
from llpverify.tabular.table import FEW_ROWS
from llpverify.tabular.text import fold, quote
from llpverify.tabular.totals import BagTotals


class _Quantity:
    """A standardised number, with 0 for an empty cell; and a flag for those, if they are many."""

    def __init__(self, feature: Feature, heads: Floats) -> None:
        self.feature, present = feature, ~feature.empty
        values, weights = feature.values[present], heads[present] + 1e-300
        self.mean = (
            float(np.average(values, weights=weights)) if np.ptp(values) else float(values[0])
        )
        self.deviation = (
            float(np.sqrt(np.average((values - self.mean) ** 2, weights=weights))) or 1.0
        )
        self.width = 1 + int((~present).sum() >= FEW_ROWS)

    def encode(self, rows: Ints) -> Any:
        scaled = (self.feature.values[rows, None] - self.mean) / self.deviation
        empty = np.isnan(scaled)
        scaled[empty] = 0
        return scaled if self.width == 1 else np.hstack([scaled, empty])

    def term(self, weights: Floats, covariance: Floats) -> tuple[Slope, float]:
        """The term, and what it adds to the intercept."""
        scales = np.array([self.deviation, 1][: self.width])
        weights, variances = weights / scales, covariance.diagonal() / scales**2
        own: dict[str, Any] = {"mean": self.mean, "deviation": self.deviation}
        own |= {"weight": float(weights[0]), "empty": float(weights[1:].sum())}
        return Slope(
            **vars(self.feature.schema), **own, intervals=_intervals(weights, variances)
        ), 0


class _Category:
    """A sparse column for each category but the commonest, for which the intercept stands."""

    def __init__(self, feature: Feature, heads: Floats) -> None:
        self.feature, self.codes = feature, feature.values.astype(np.int64)
        self.people = np.bincount(self.codes, heads, len(feature.levels))
        self.kept = np.argsort(-self.people, kind="stable")
        """The categories with a weight of their own, commonest first. The rest share one."""

    @property
    def width(self) -> int:
        return min(len(self.kept), len(self.people) - 1)

    def _slots(self) -> Ints:
        slots = np.full(len(self.people), len(self.kept))
        slots[self.kept] = np.arange(len(self.kept))
        return slots

    def encode(self, rows: Ints) -> Any:
        columns = sparse.eye_array(self.width + 1, format="csr")[:, 1:]
        return columns[self._slots()[self.codes[rows]]]

    def term(self, weights: Floats, covariance: Floats) -> tuple[Levels, float]:
        """Each weight is stored less that of the average row."""
        weights, covariance = np.pad(weights, (1, 0)), np.pad(covariance, (1, 0))
        shares = np.bincount(self._slots(), self.people) / self.people.sum()
        mean, pooled = float(shares @ weights), len(self.kept) < len(self.people)
        variances = covariance.diagonal() - 2 * covariance @ shares + shares @ covariance @ shares
        order = [*np.argsort(self.kept), *[len(self.kept)] * pooled]
        weights, names = weights[order] - mean, [self.feature.levels[j] for j in np.sort(self.kept)]
        own: dict[str, Any] = {"weights": dict(zip(names, weights.tolist(), strict=False))}
        own |= {"other": float(weights[-1]) if pooled else 0.0, "pooled": pooled}
        intervals = _intervals(weights, variances[order])
        return Levels(**vars(self.feature.schema), **own, intervals=intervals), mean


def _intervals(weights: Floats, variances: Floats) -> list[tuple[float, float]]:
    reach = 1.96 * np.sqrt(variances.clip(0))
    return list(zip((weights - reach).tolist(), (weights + reach).tolist(), strict=True))


def _fit_limit(encoders: Sequence[_Quantity | _Category]) -> list[str]:
    """Pool the rarest categories of all columns, as far as the limit on features demands."""
    categories = [encoder for encoder in encoders if isinstance(encoder, _Category)]
    if (excess := sum(encoder.width for encoder in encoders) - MOST_FEATURES) <= 0:
        return []
    # Of a column's categories, the commonest takes no feature, and the pool takes the rarest's.
    spare = sorted((-c.people[k], j) for j, c in enumerate(categories) for k in c.kept[1:-1])
    if excess > len(spare):
        raise InputError(
            f"the columns are past the limit of {MOST_FEATURES:,} features. Use --columns"
        )
    notes = []
    for j, cut in zip(*np.unique([j for _, j in spare[-excess:]], return_counts=True), strict=True):
        categories[j].kept = categories[j].kept[: -cut - 1]
        name = quote(categories[j].feature.schema.column)
        notes.append(f"column {name}: its {cut + 1:,} rarest categories share one weight")
    return notes


def _matrix(encoders: Sequence[_Quantity | _Category], rows: Ints) -> Any:
    """The features side by side: sparse, unless a third are filled, when dense is faster."""
    blocks = (encoder.encode(rows) for encoder in encoders)
    width = sum(encoder.width for encoder in encoders)
    if width > 3 * len(encoders) or len(rows) * width > MOST_VALUES:
        return sparse.hstack(list(map(sparse.csr_array, blocks)), "csr")
    return np.hstack([block.toarray() if sparse.issparse(block) else block for block in blocks])


@dataclass(frozen=True, eq=False)
class TableFit:
    """The estimator, and the arguments that it was fitted with: the table's ``rows``, by bag."""

    estimator: LLPClassifier
    rows: Ints
    arguments: dict[str, Any]
    terms: list[Slope | Levels]
    intercept: float
    notes: list[str]


def learn(
    features: Sequence[Feature],
    bags: Grouping,
    totals: BagTotals,
    seed: int,
    progress: Callable[[float, float], None] | None,
) -> TableFit:
    given = [(_Category if f.levels else _Quantity)(f, bags.heads) for f in features]
    # Sorted, so that the order of the columns cannot change the model.
    encoders = sorted(given, key=lambda e: (fold(e.feature.schema.column), e.feature.schema.column))
    notes = _fit_limit(encoders)
    rows = bags.order[(bags.people > 0)[bags.codes[bags.order]]]
    codes = bags.codes[rows]
    sizes = totals.sizes[codes]
    arguments = {"X": _matrix(encoders, rows), "y": totals.low[codes] / sizes, "bags": codes}
    if (bags.heads != 1).any():
        arguments["sample_weight"] = bags.heads[rows]
    if (totals.sizes > bags.people * (1 + ROUNDING)).any():
        arguments["bag_size"] = sizes
    if (totals.high > totals.low).any():
        arguments["y_upper"] = totals.high[codes] / sizes
    estimator = LLPClassifier(random_state=seed, noisy_totals=totals.noisy)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UndeterminedWarning)  # The result carries the verdict.
        estimator.fit(**arguments, progress=progress)
    weights, covariance, terms = estimator.coef_[0], estimator.coef_covariance_, {}
    for encoder, end in zip(encoders, np.cumsum([e.width for e in encoders]), strict=True):
        part = slice(end - encoder.width, end)
        terms[encoder] = encoder.term(weights[part], covariance[part, part])
    intercept = float(estimator.intercept_[0]) + sum(shift for _, shift in terms.values())
    return TableFit(estimator, rows, arguments, [terms[e][0] for e in given], intercept, notes)
