"""The whole learner: read the totals, choose a fit, make it a classifier, and judge that."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from llpverify.algorithms.contract import Learned
from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts, Labels, totals_of
from llpverify.algorithms.likelihood.diagnosis import LikelihoodDiagnosis, diagnose
from llpverify.algorithms.likelihood.features import features_of, heads_of
from llpverify.algorithms.likelihood.plane import classifier
from llpverify.algorithms.likelihood.posterior import Gaussian, RowModel
from llpverify.algorithms.likelihood.sample import MOST_VALUES, completed
from llpverify.algorithms.likelihood.selection import choose
from llpverify.arrays import Bools, generator
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace
from llpverify.threads import one_blas_thread


class Inference(NamedTuple):
    """All that the learner finds."""

    plane: Gaussian  # The log-odds of a row whose bag is unknown.
    rows: RowModel
    diagnosis: LikelihoodDiagnosis

    @property
    def learned(self) -> Learned:
        return Learned(Halfspace(self.plane.mean[:-1], float(self.plane.mean[-1])), self.diagnosis)


def learn_likelihood(
    bags: Bags,
    rng: Generator,
    *,
    fit_intercept: bool = True,
    progress: Callable[[float, float], None] | None = None,
) -> Learned:
    """Learn a halfspace, whose margin is in log-odds, from any mix of bag sizes and totals.

    The result does not depend on ``rng``. ``progress(done, total)`` is called as the work goes on.
    """
    generator(rng)
    return infer(bags, fit_intercept, progress).learned


# NumPy and SciPy each bring a BLAS, and on many small products their threads fight.
@one_blas_thread()
def infer(
    bags: Bags, intercept: bool, progress: Callable[[float, float], None] | None = None
) -> Inference:
    refuse_malformed(bags)
    candidates = [_data(each, intercept) for each in _readings(bags)]
    if not candidates[0].features.basis.rank:
        return _constant(bags, intercept)
    report, laps = progress or (lambda done, total: None), count()

    def on_lap() -> None:  # The number of laps is not known beforehand, but is seldom over 30.
        report(1 - 0.9 ** (next(laps) / len(candidates)), 1)

    on_lap()
    choice, *others = [choose(data, bags.noisy, on_lap) for data in candidates]
    for other in others:  # A share is a density, and a larger bag has more of them to choose from.
        first, second = (each.features.totals(each.heads) for each in candidates)
        finer = np.log((second / first.clip(1))[_unfit(bags)]).sum()
        choice = other if other.score + finer > choice.score else choice
    plane, row_model = classifier(choice.best, bags.noisy)
    diagnosis = diagnose(choice, plane)
    report(1, 1)
    return Inference(plane.in_features(), row_model, diagnosis)


def _readings(bags: Bags) -> list[Bags]:
    """The bags as given and, if the shares do not fit the rows, as samples of large bags."""
    has_room = len(bags) * T.STAND_INS * bags.rows.shape[1] <= MOST_VALUES
    if bags.populations is None and not bags.noisy and has_room and _unfit(bags).any():
        factor = np.ceil(T.LARGE_BAG / bags.people.clip(1))
        return [bags, replace(bags, populations=factor * bags.people)]
    return [bags]


def _unfit(bags: Bags) -> Bools:
    _, heads, low, high = totals_of(bags)
    people = bags.sums(np.asarray(heads, dtype=np.float64))
    return np.asarray((low == high) & (low % 1 > 0) & (people < T.LARGE_BAG))


def _data(bags: Bags, intercept: bool) -> Counts | Labels:
    """If each bag is one row with a known label, nothing is left to infer."""
    features, is_pure = (
        features_of(bags, intercept),
        (bags.counts == 0) | (bags.counts == bags.people),
    )
    is_plain = bags.upper is None and bags.populations is None and not bags.noisy
    if is_plain and (bags.sizes == 1).all() and is_pure.all():
        return Labels(features, heads_of(bags), np.sign(bags.counts))
    bags, _, sample = completed(replace(bags, rows=features.rows))
    features = features_of(bags, intercept) if sample else features
    return Counts(features, totals_of(bags), bags.people, sample)


def _constant(bags: Bags, intercept: bool) -> Inference:
    d, rate = bags.rows.shape[1], (bags.counts.sum().clip(0) + 0.5) / (bags.people.sum() + 1)
    offset = logit(min(rate, 1 - 1e-9)) * intercept
    plane = Gaussian(np.append(np.zeros(d), offset), np.zeros((d + 1, 0)))
    message = "No feature varies, so nothing tells the rows apart."
    rows = RowModel(plane, 1.0, np.array([0.0, 1.0]), 0.0, 0.0)
    return Inference(plane, rows, LikelihoodDiagnosis("undetermined", message))


def refuse_malformed(bags: Bags) -> None:
    """The compiled loops trust these sizes, and would read past the rows if they were wrong."""
    shape, sizes, counts = bags.rows.shape, bags.sizes, bags.counts
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"rows must have shape (n, d) with n, d >= 1, got {shape}")
    if shape[1] > T.MAX_FEATURES:
        raise InputError(
            f"{shape[1]:,} features are past the limit of {T.MAX_FEATURES:,}; "
            "drop some, or merge rare categories"
        )
    if sizes.ndim != 1 or sizes.sum() != shape[0] or (sizes < 1).any() or (sizes % 1).any():
        raise InputError(f"sizes must be positive whole numbers that add up to {shape[0]:,} rows")
    for name in ("counts", "upper", "populations"):
        if (values := getattr(bags, name)) is not None and values.shape != sizes.shape:
            raise InputError(f"{name} must hold one number a bag, got the shape {values.shape}")
    heads = heads_of(bags)
    if heads.shape != shape[:1] or not (heads >= 0).all() or not heads.any():
        raise InputError("heads must hold one number a row, none negative and not all zero")
    most = bags.people if bags.populations is None else np.maximum(bags.people, bags.populations)
    if not most.max() <= T.MAX_PEOPLE:
        raise InputError(f"a bag of {most.max():g} people is past the limit of {T.MAX_PEOPLE:,}")
    upper = counts if bags.upper is None else bags.upper
    reach = T.MAX_PEOPLE if bags.noisy else 1e-9 * bags.people
    possible = (-reach <= counts) & (counts <= upper) & (upper <= bags.people + reach)
    if not possible.all():
        j = int(possible.argmin())
        told = f"{counts[j]:g}" + (f" to {upper[j]:g}" if bags.upper is not None else "")
        raise InputError(f"bag {j} has the count {told}, outside 0..{bags.people[j]:g}")
