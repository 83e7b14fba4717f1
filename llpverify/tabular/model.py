"""A fitted model, which adds one term a column to the log-odds, and its JSON file."""

import json
import math
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import pandas as pd

from llpverify.errors import InputError
from llpverify.files import AnyPath, write_text
from llpverify.tabular.schema import Column
from llpverify.tabular.writing import Predictions

FORMAT = 3
KIND = "llpverify model"
WARNINGS = {
    "determined": None,
    "assumed": None,
    "up_to_flip": "the data determine this model only up to a flip: 0 and 1 may be swapped",
    "undetermined": "the data do not determine this model: its labels or weights are in doubt",
}
PER = {"number": "per unit", "percent": "per 100%", "date": "per day", "duration": "per second"}
Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass(frozen=True, kw_only=True)
class Slope(Column):
    """Adds ``weight * (value - mean)``, or ``empty`` for an empty cell."""

    weight: float
    mean: float
    deviation: float
    empty: float
    intervals: list[tuple[float, float]] = field(default_factory=list)
    """One for each of the ``parts``."""

    def parts(self) -> list[tuple[str, float, float]]:
        """The name of each weight, the weight, and the factor that makes it an effect."""
        empty = [("(empty)", self.empty, 1.0)] if self.empty else []
        return [(PER[self.kind], self.weight, self.deviation), *empty]


@dataclass(frozen=True, kw_only=True)
class Levels(Column):
    """Adds the weight of the cell's category, or ``other``. The training rows' mean is zero.

    ``other`` was learned from the rare categories if they were ``pooled``, and is zero if not.
    """

    weights: dict[str, float]
    other: float
    pooled: bool
    intervals: list[tuple[float, float]] = field(default_factory=list)

    def parts(self) -> list[tuple[str, float, float]]:
        own = [(f"= {level}" if level else "(empty)", w, 1.0) for level, w in self.weights.items()]
        return own + [("(other)", self.other, 1.0)] * self.pooled


@dataclass(frozen=True)
class Model:
    """What ``fit`` learned. A row is positive where ``intercept`` plus its ``terms`` is above 0.

    ``check`` is the learner's verdict, and ``notes`` say what was left out or filled in. The
    probabilities run between the ``chance_limits``. The ``posterior`` is not saved.
    """

    intercept: float
    terms: list[Slope | Levels]
    check: dict[str, Any]
    training: dict[str, Any]
    notes: list[str]
    chance_limits: tuple[float, float] = (0.0, 1.0)
    format: int = FORMAT
    posterior: Predictions | None = field(default=None, compare=False, repr=False)

    @property
    def warning(self) -> str | None:
        """Why the model cannot be trusted, or None if the data support it."""
        return WARNINGS[self.check["status"]]

    def coefficients(self) -> pd.DataFrame:
        """Each ``weight`` in log-odds, with the ends ``low`` and ``high`` of its 95% interval.

        ``effect`` is the weight of a category, or that of one standard deviation of a number.
        """
        rows = []
        for term in self.terms:
            ends = iter(term.intervals)  # Format 1 has none.
            for name, weight, scale in term.parts():
                rows.append(
                    (term.column, name, weight, weight * scale, *next(ends, [math.nan] * 2))
                )
        return pd.DataFrame(rows, columns=["column", "term", "weight", "effect", "low", "high"])

    def save(self, path: AnyPath) -> None:
        """Write the model as JSON, atomically."""
        stored = {"kind": KIND, **vars(self), "terms": list(map(asdict, self.terms))}
        del stored["posterior"]
        write_text(path, json.dumps(stored, indent=2, ensure_ascii=False, allow_nan=False) + "\n")

    @classmethod
    def load(cls, path: AnyPath) -> Model:
        """Read a model that this release or an earlier one saved."""
        try:
            stored = msgspec.json.decode(Path(path).read_text("utf-8-sig"))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path} is not a model: it is not JSON ({error})") from error
        if not isinstance(stored, dict) or stored.get("kind") != KIND:
            raise InputError(f"{path} is not a model from llpverify fit")
        if stored.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} has model format {stored.get('format')!r}, and this release reads formats "
                f"1 to {FORMAT}. Upgrade llpverify"
            )
        try:
            file = msgspec.convert(stored, _File)
            terms: list[Any] = [
                msgspec.convert(t, Levels if t.get("kind") == "category" else Slope)
                for t in file.terms
            ]
        except msgspec.ValidationError as error:
            raise InputError(f"{path} is a damaged model: {error}") from error
        if not terms or file.check.get("status") not in list(WARNINGS):
            raise InputError(f"{path} is a damaged model: it lacks its terms or its status")
        for term in terms:
            if file.format == 1 and isinstance(term, Levels):  # It spelled 1e10 as 1e+10.
                for level in filter(re.compile(r"-?[\d.]+e\+1[0-7]").fullmatch, list(term.weights)):
                    term.weights.setdefault(f"{float(level):.0f}", term.weights[level])
        return cls(**vars(replace(file, terms=terms)))


@dataclass
class _File:
    format: int
    intercept: float
    terms: list[dict[str, Any]]
    check: dict[str, Any]
    training: dict[str, Any]
    notes: list[str]
    chance_limits: tuple[Chance, Chance] = (0.0, 1.0)
