"""Measured sample complexity and running time, with fitted exponents."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from llpverify.errors import InputError
from llpverify.experiments.axes import AXES, BASE, Point, paper_bound, paper_exponent, sharp_law
from llpverify.experiments.cells import SCORES
from llpverify.experiments.frames import provenance, trial_frame
from llpverify.experiments.learners import Learner, find_learners
from llpverify.experiments.sample_size import Goal, SampleSize, measure, slope
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.problems.arrays import whole

LEARNERS = ("algorithm4", "llp")
MOST_REPEATS = 10**5
MOST_BAGS = 10**10


@dataclass(frozen=True, eq=False)
class Scaling:
    """The result of ``scaling``. Columns that end in ``low`` and ``high`` are 95% limits.

    Attributes
    ----------
    settings : dict
        The arguments, the digest of the code, and the libraries' versions.
    points : DataFrame
        A row for each learner, axis and value, with the ``bags`` needed and the ``seconds``.
    exponents : DataFrame
        A row for each learner, axis and quantity ("bags" or "seconds").
    trials : DataFrame
        A row for each trial.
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
    """The fewest bags with which a learner reaches ``point.error`` with probability 1 - δ.

    Parameters
    ----------
    learner : str, function or estimator
        As ``find_learner`` takes it.
    point : Point
        The target error, and the problems on which to reach it.
    **options
        Those of ``scaling``, which also gives a confidence interval.

    Returns
    -------
    float

    Raises
    ------
    ValueError
        If the search ends without an answer.

    Examples
    --------
    >>> 10 < bags_needed("algorithm3", Point(error=0.1, dim=3)) < 200
    True
    """
    found = scaling([learner], {"error": [point.error]}, base=point, **options).points.iloc[0]
    if found.note:
        raise InputError(f"error {point.error:g} with {found.learner}: {found.note}")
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
    """Move one setting at a time from ``base``, find the bags needed, and fit the exponents.

    Parameters
    ----------
    learners : sequence
        Learners as ``find_learner`` takes them.
    vary : mapping, optional
        From "error", "dim", "bag_size", "ell" or "condition" to its values, or to None for the
        usual ones. By default each learner gets every axis that applies to it.
    base : Point
        The settings that are not being moved.
    delta : float, default=0.1
        The chance that is allowed for an error above the target.
    repeats : int, optional
        The data sets at each number of bags; by default 5/δ.
    max_bags : int, optional
        Where the search gives up, unless the learner's own limit comes first.
    seed : int, default=0
    runner : Runner
        By default the trials run in this process, and none is kept.

    Returns
    -------
    Scaling

    Examples
    --------
    >>> found = scaling(["algorithm3"], {"error": [0.05, 0.2]}, base=Point(dim=3))
    >>> round(found.exponent("error"))
    -2
    """
    if not 5 / MOST_REPEATS <= delta <= 0.5:
        raise InputError(f"delta must be in {5 / MOST_REPEATS:g}..0.5, got {delta:g}")
    repeats = math.ceil(5 / delta) if repeats is None else repeats
    repeats = whole(f"repeats (for delta = {delta:g})", repeats, math.ceil(1 / delta), MOST_REPEATS)
    seed = whole("seed", seed, 0)
    most = None if max_bags is None else whole("max_bags", max_bags, 2, MOST_BAGS)
    chosen = find_learners(learners)
    if not chosen:
        raise InputError("no learner was chosen")
    if vary is not None:  # Every learner reads the values, which may come from an iterator.
        vary = {axis: None if values is None else list(values) for axis, values in vary.items()}
    places = [(learner, *place) for learner in chosen for place in _places(learner, base, vary)]
    goals = [
        Goal(learner, point.cell, point.error, delta, repeats, most or learner.most_bags, seed)
        for learner, _, point in places
    ]
    needs, results = measure(goals, runner)
    points = pd.DataFrame(
        _row(*place, need, delta) for place, need in zip(places, needs, strict=True)
    )
    exponents = [
        _exponent(learner, part, quantity)
        for learner in chosen
        for _, part in points[points.learner == learner.name].groupby("axis", sort=False)
        for quantity in ("bags", "seconds")
    ]
    settings = provenance(
        chosen,
        learners=[learner.name for learner in chosen],
        axes=points.axis.unique().tolist(),
        base=asdict(base),
        delta=delta,
        repeats=repeats,
        max_bags=most,
        seed=seed,
    )
    return Scaling(settings, points, pd.DataFrame(exponents), trial_frame(results, SCORES))


def _places(
    learner: Learner, base: Point, vary: Mapping[str, Iterable[float] | None] | None
) -> list[tuple[str, Point]]:
    places = []
    for axis, given in (dict.fromkeys(AXES) if vary is None else vary).items():
        if axis not in AXES:
            raise InputError(f"cannot vary {axis!r}: the axes are {', '.join(AXES)}")
        values = sorted(set(AXES[axis].values if given is None else given))
        points = [base.moved(axis, value) for value in values]
        if blocked := [text for point in points if (text := _refusal(learner, point))]:
            if vary is not None or _refusal(learner, base):
                raise InputError(blocked[0])
        else:
            places += [(axis, point) for point in points]
    if not places:
        raise InputError("no axis or no value was chosen")
    return places


def _refusal(learner: Learner, point: Point) -> str:
    """Why the learner cannot take even two bags at this point, or "" if it can."""
    return learner.refusal(point.cell._replace(m=2).workload)


def _row(
    learner: Learner, axis: str, point: Point, need: SampleSize, delta: float
) -> dict[str, Any]:
    return {
        "learner": learner.name,
        "axis": axis,
        "value": getattr(point, axis),
        **asdict(point),
        **dict(zip(_columns("bags"), need.bags, strict=True)),
        **dict(zip(_columns("seconds"), need.seconds, strict=True)),
        "bound": paper_bound(learner, point, delta),
        "law": sharp_law(learner, point, delta),
        "note": need.note,
    }


def _columns(quantity: str) -> list[str]:
    return [quantity, f"{quantity}_low", f"{quantity}_high"]


def _exponent(learner: Learner, points: pd.DataFrame, quantity: str) -> dict[str, Any]:
    axis, used = points.axis.iloc[0], points[(points.value > 0) & (points.note == "")]
    x, of_bags = used.value.to_numpy(float), quantity == "bags"
    fit = slope(x, used[_columns(quantity)].to_numpy(float))
    return {
        "learner": learner.name,
        "axis": axis,
        "quantity": quantity,
        **dict(zip(["exponent", "low", "high"], fit, strict=True)),
        "points": len(x),
        "paper": paper_exponent(learner, axis) if of_bags else math.nan,
        "law": slope(x, used[["law"] * 3].to_numpy(float)).estimate if of_bags else math.nan,
    }
