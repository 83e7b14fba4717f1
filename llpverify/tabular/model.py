"""A fitted model, which adds one term a column to the log-odds, and its JSON file."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from llpverify.files import AnyPath, write_text

FORMAT = 1
KIND = "llpverify model"
WARNINGS = {
    "determined": None,
    "up_to_flip": "the data determine this model only up to a flip: 0 and 1 may be swapped",
    "undetermined": "the data do not determine this model: it may be no better than a guess",
}


@dataclass(frozen=True)
class Slope:
    """Adds ``weight * (value - mean)``, or ``empty`` for an empty cell. A date counts in days."""

    column: str
    kind: Literal["number", "percent", "date"]
    weight: float
    mean: float
    deviation: float
    empty: float


@dataclass(frozen=True)
class Levels:
    """Adds the weight of the cell's category, or ``other``. The training rows' mean is zero.

    ``other`` was learned from the rare categories if they were ``pooled``, and is zero if not.
    """

    column: str
    kind: Literal["category"]
    weights: dict[str, float]
    other: float
    pooled: bool


@dataclass(frozen=True)
class Model:
    """A row is positive where ``intercept`` plus its terms is above zero."""

    intercept: float
    terms: list[Slope | Levels]
    check: dict[str, Any]
    """The learner's verdict from held-out bags: ``status``, ``message`` and their figures."""
    training: dict[str, Any]
    notes: list[str]

    @property
    def warning(self) -> str | None:
        """Why the model cannot be trusted, or None if the data determine it."""
        return WARNINGS[self.check["status"]]

    def coefficients(self) -> pd.DataFrame:
        """``weight`` is in log-odds; ``effect`` is that of one standard deviation of a number."""
        rows: list[tuple[str, str, float, float]] = []
        for term in self.terms:
            if isinstance(term, Slope):
                unit = {"number": "per unit", "percent": "per 100%", "date": "per day"}[term.kind]
                rows.append((term.column, unit, term.weight, term.weight * term.deviation))
                levels = [("(empty)", term.empty)] if term.empty else []
            else:
                levels = [(f"= {k}" if k else "(empty)", w) for k, w in term.weights.items()]
                levels += [("(other)", term.other)] if term.pooled else []
            rows += [(term.column, level, weight, weight) for level, weight in levels]
        return pd.DataFrame(rows, columns=["column", "term", "weight", "effect"])

    def save(self, path: AnyPath) -> None:
        stored = {"kind": KIND, "format": FORMAT, **asdict(self)}
        write_text(path, json.dumps(stored, indent=2, ensure_ascii=False, allow_nan=False) + "\n")

    @classmethod
    def load(cls, path: AnyPath) -> "Model":
        try:
            stored = json.loads(Path(path).read_bytes())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path} is not a model: it is not JSON ({error})") from error
        if not isinstance(stored, dict) or stored.get("kind") != KIND:
            raise ValueError(f"{path} is not a model from llpverify fit")
        if stored.get("format") != FORMAT:
            raise ValueError(
                f"{path} has model format {stored.get('format')!r}, and this release reads format "
                f"{FORMAT}. Upgrade llpverify"
            )
        try:
            _field(_field(stored, "check", dict), "status", str, among=list(WARNINGS))
            if not (terms := list(map(_term, _field(stored, "terms", list)))):
                raise ValueError("it has no terms")
            return cls(
                _field(stored, "intercept", float),
                terms,
                stored["check"],
                _field(stored, "training", dict),
                _field(stored, "notes", list),
            )
        except ValueError as error:
            raise ValueError(f"{path} is a damaged model: {error}") from error


def _term(stored: Any) -> Slope | Levels:
    column = _field(stored, "column", str)
    kind = _field(stored, "kind", str, among=["number", "percent", "date", "category"])
    if kind != "category":
        numbers = (_field(stored, key, float) for key in ("weight", "mean", "deviation", "empty"))
        return Slope(column, kind, *numbers)
    weights = _field(stored, "weights", dict)
    weights = {level: _field(weights, level, float) for level in weights}
    other, pooled = _field(stored, "other", float), _field(stored, "pooled", bool)
    return Levels(column, kind, weights, other, pooled)


def _field(stored: Any, key: str, kind: type, among: list[str] | None = None) -> Any:
    value: Any = stored.get(key) if isinstance(stored, dict) else None
    if kind is float and type(value) is int and abs(value) < 1e300:
        value = float(value)
    is_finite = not isinstance(value, float) or math.isfinite(value)
    is_valid = is_finite and isinstance(value, kind)
    if not is_valid or (among and value not in among):
        raise ValueError(f"its field {key!r} is missing or invalid")
    return value
