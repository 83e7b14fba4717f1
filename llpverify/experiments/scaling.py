"""Measured sample complexity and running time, with fitted exponents."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from llpverify.experiments.axes import (
    AXES,
    BASE,
    Point,
    obstacle,
    paper_bound,
    paper_exponent,
    sharp_law,
)
from llpverify.experiments.frames import provenance, trial_frame
from llpverify.experiments.ladder import Goal, Need, measure
from llpverify.experiments.learners import Learner, find_learner
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.problems.arrays import Floats, whole

LEARNERS = ("algorithm4", "llp")
MOST_REPEATS = 10**5


@dataclass(frozen=True, eq=False)
class Scaling:
    """``points`` has a row for each learner, axis and value, and ``trials`` one for each trial.

    ``exponents`` has one for each learner, axis and quantity ("bags" or "seconds"). Columns that
    end in ``low`` and ``high`` are 95% confidence limits.
    """

    settings: dict[str, Any]
    points: pd.DataFrame
    exponents: pd.DataFrame
    trials: pd.DataFrame

    def exponent(self, axis: str, learner: str | None = None, quantity: str = "bags") -> float:
        """One fitted exponent; by default that of the first learner."""
        table = self.exponents.set_index(["learner", "axis", "quantity"]).exponent
        return float(table[learner or self.settings["learners"][0], axis, quantity])


def bags_needed(learner: Any = "algorithm4", point: Point = BASE, **options: Any) -> float:
    """The bags with which a learner reaches ``point.error``, given ``scaling``'s options."""
    found = scaling([learner], {"error": [point.error]}, base=point, **options).points.iloc[0]
    if found.note:
        raise ValueError(f"error {point.error:g} with {found.learner}: {found.note}")
    return float(found.bags)


def scaling(
    learners: Sequence[Any] = LEARNERS,
    vary: Mapping[str, Iterable[float] | None] | None = None,
    *,
    base: Point = BASE,
    delta: float = 0.1,
    repeats: int | None = None,
    max_bags: int | None = None,
    seed: int = 0,
    runner: Runner = SERIAL,
) -> Scaling:
    """Move one setting at a time from ``base``, and find the bags that reach its error.

    ``learners`` are as in ``find_learner``. ``vary`` maps names of ``AXES`` to values, or to None
    for the usual ones; without it, each learner gets every axis that applies to it. A rung of the
    search has ``repeats`` data sets (5/δ), and the search ends at ``max_bags``.
    """
    if not 5 / MOST_REPEATS <= delta <= 0.5:
        raise ValueError(f"delta must be in {5 / MOST_REPEATS:g}..0.5, got {delta:g}")
    repeats = math.ceil(5 / delta) if repeats is None else repeats
    repeats = whole(f"repeats (for delta = {delta:g})", repeats, math.ceil(1 / delta), MOST_REPEATS)
    seed, most = (
        whole("seed", seed, 0),
        None if max_bags is None else whole("max_bags", max_bags, 2),
    )
    chosen = [
        find_learner(given) for given in ([learners] if isinstance(learners, str) else learners)
    ]
    names = [learner.name for learner in chosen]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"give one or more learners with different names, got {names}")
    places = [(learner, *place) for learner in chosen for place in _places(learner, base, vary)]
    goals = [
        Goal(learner, point.cell, point.error, delta, repeats, most or learner.most_bags, seed)
        for learner, _, point in places
    ]
    needs, outcomes = measure(goals, runner)
    rows = [_row(*place, need, delta) for place, need in zip(places, needs, strict=True)]
    points = pd.DataFrame(rows)
    exponents = [
        _exponent(learner, part, [needs[index] for index in part.index], quantity)
        for learner in chosen
        for _, part in points[points.learner == learner.name].groupby("axis", sort=False)
        for quantity in ("bags", "seconds")
    ]
    settings = provenance(
        learners=names, base=asdict(base), delta=delta, repeats=repeats, max_bags=most, seed=seed
    )
    return Scaling(settings, points, pd.DataFrame(exponents), trial_frame(outcomes))


def _places(
    learner: Learner, base: Point, vary: Mapping[str, Iterable[float] | None] | None
) -> list[tuple[str, Point]]:
    places = []
    for axis, given in (dict.fromkeys(AXES) if vary is None else vary).items():
        if axis not in AXES:
            raise ValueError(f"cannot vary {axis!r}: the axes are {', '.join(AXES)}")
        values = sorted(set(AXES[axis].values if given is None else given))
        points = [base.moved(axis, value) for value in values]
        if blocked := [text for point in points if (text := obstacle(learner, point))]:
            if vary is not None or obstacle(learner, base):
                raise ValueError(blocked[0])
        else:
            places += [(axis, point) for point in points]
    if not places:
        raise ValueError("no axis or no value was chosen")
    return places


def _row(learner: Learner, axis: str, point: Point, need: Need, delta: float) -> dict[str, Any]:
    return {
        "learner": learner.name,
        "axis": axis,
        "value": getattr(point, axis),
        **asdict(point),
        **dict(zip(["bags", "bags_low", "bags_high"], _interval(need.bags), strict=True)),
        **dict(
            zip(["seconds", "seconds_low", "seconds_high"], _interval(need.seconds), strict=True)
        ),
        "bound": paper_bound(learner, point, delta),
        "law": sharp_law(learner, point, delta),
        "note": need.note,
    }


def _exponent(
    learner: Learner, points: pd.DataFrame, needs: list[Need], quantity: str
) -> dict[str, Any]:
    """The least-squares slope on log-log scales, of the estimates and of each set of draws."""
    axis, used = points.axis.iloc[0], ((points.value > 0) & (points.note == "")).to_numpy()
    draws = np.array([getattr(need, quantity) for need in needs])
    x, of_bags = points.value.to_numpy(float)[used], quantity == "bags"
    return {
        "learner": learner.name,
        "axis": axis,
        "quantity": quantity,
        **dict(zip(["exponent", "low", "high"], _interval(_slopes(x, draws[used])), strict=True)),
        "points": len(x),
        "paper": paper_exponent(learner, axis) if of_bags else math.nan,
        "law": _slopes(x, points[["law"]].to_numpy()[used])[0] if of_bags else math.nan,
    }


def _slopes(x: Floats, columns: Floats) -> Floats:
    if len(x) < 2:
        return np.full(columns.shape[1], np.nan)
    centred = np.log(x) - np.log(x).mean()
    return np.asarray(centred @ np.log(columns) / (centred @ centred), dtype=np.float64)


def _interval(draws: Floats) -> list[float]:
    """The estimate and its 95% limits."""
    return [float(value) for value in (draws[0], *np.quantile(draws[1:], [0.025, 0.975]))]
