"""Measured sample complexity and running time, with fitted exponents."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any

import pandas as pd
from numpy.random import Generator

from llpverify.algorithms.paper import UndrawnBags, learn_mean, learn_spectral
from llpverify.arrays import whole
from llpverify.errors import InputError
from llpverify.experiments.axes import (
    AXES,
    BASE,
    Point,
    paper_bound,
    paper_exponent,
    search_size,
    sharp_law,
)
from llpverify.experiments.cells import SCORES, Cell
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.frames import provenance, trial_frame
from llpverify.experiments.learners import Learner, find_learners
from llpverify.experiments.sample_size import Goal, SampleSize, measure, slope
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.problems.undrawn import MOST_BAG_SIZE, Oracle

LEARNERS = ("algorithm4", "llp")
MOST_REPEATS = 10**5
MOST_BAGS = 10**10


@dataclass(frozen=True, eq=False)
class Scaling:
    """The result of ``scaling``. Columns that end in ``low`` and ``high`` are 95% limits.

    ``points`` has a row for each learner, axis and value, with the ``bags`` needed and the
    ``seconds``. ``exponents`` has one for each learner, axis and quantity.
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

    The ``options`` are those of ``scaling``, which also gives a confidence interval.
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

    ``learners`` are as ``find_learner`` takes them. ``vary`` maps "error", "dim", "bag_size", "ell"
    or "condition" to its values, or to None for the usual ones; by default each learner gets every
    axis that applies to it. An error above the target may have the chance ``delta``. Each size gets
    ``repeats`` data sets, by default 5/δ, and the search gives up at ``max_bags``.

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

    @cache  # The base point lies on several axes, and is measured once.
    def plan(learner: Learner, point: Point) -> tuple[Goal, float]:
        goal = Goal(
            learner, point.cell, point.error, delta, repeats, most or learner.most_bags, seed
        )
        law = sharp_law(learner, point, delta)
        if learner.pooled or point.bag_size > MOST_BAG_SIZE:
            return goal, law
        return _undrawn(goal, search_size(learner, point, delta, law), most or MOST_BAGS), law

    goals, laws = zip(*(plan(learner, point) for learner, _, point in places), strict=True)
    needs, results = measure(goals, runner)
    points = pd.DataFrame(
        _row(*place, need, law, delta) for place, need, law in zip(places, needs, laws, strict=True)
    )
    exponents = [
        {"learner": learner.name, "axis": axis, "quantity": quantity}
        | fit_exponent(part, quantity, paper_exponent(learner, str(axis)))
        for learner in chosen
        for axis, part in points[points.learner == learner.name].groupby("axis", sort=False)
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


class _UndrawnCell(Cell):
    @property
    def values(self) -> float:
        return 1e5  # Whatever m is.


def _undrawn(goal: Goal, s: int, most: int) -> Goal:
    """A printed algorithm needs more bags than can be drawn, so its moments are sampled."""
    train = partial(_train_undrawn, goal.learner.algorithm, s)
    learner = replace(
        goal.learner, name=f"{goal.learner.name} (undrawn, s = {s})", load=lambda: train
    )
    return replace(
        goal, learner=learner, cell=_UndrawnCell(*goal.cell), most_bags=most, timed=goal.learner
    )


def _train_undrawn(algorithm: int | None, s: int, data: Any, rng: Generator) -> Fitted:
    cell = data.cell
    bags = UndrawnBags(Oracle(data.problem, cell.q, cell.k), cell.m, min(s, cell.m), rng)
    learn = learn_mean if algorithm == 3 else learn_spectral
    answer = learn(bags, rng, fit_intercept=algorithm == 4, pooled=False).halfspace
    return Fitted.from_halfspace(answer, cell.d)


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
    learner: Learner, axis: str, point: Point, need: SampleSize, law: float, delta: float
) -> dict[str, Any]:
    return {
        "learner": learner.name,
        "axis": axis,
        "value": getattr(point, axis),
        **asdict(point),
        **dict(zip(_columns("bags"), need.bags, strict=True)),
        **dict(zip(_columns("seconds"), need.seconds, strict=True)),
        "bound": paper_bound(learner, point, delta),
        "law": law,
        "note": need.note,
    }


def _columns(quantity: str) -> list[str]:
    return [quantity, f"{quantity}_low", f"{quantity}_high"]


def fit_exponent(points: pd.DataFrame, quantity: str, paper: float) -> dict[str, float]:
    """The slope through one learner's points on one axis, beside the paper's and the law's."""
    used = points[(points.value > 0) & points[quantity].notna()]
    x, of_bags = used.value.to_numpy(float), quantity == "bags"
    fit = slope(x, used[_columns(quantity)].to_numpy(float))
    return {
        **dict(zip(["exponent", "low", "high"], fit, strict=True)),
        "points": len(x),
        "paper": paper if of_bags else math.nan,
        "law": slope(x, used[["law"] * 3].to_numpy(float)).estimate if of_bags else math.nan,
    }
