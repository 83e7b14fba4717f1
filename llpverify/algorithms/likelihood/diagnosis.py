"""Whether the counts determine the classifier. Users have no row labels to check it with."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh
from scipy.special import entr, expit, ndtr

from llpverify.algorithms.contract import Diagnosis, Status
from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts
from llpverify.algorithms.likelihood.model import ModelFit, squares
from llpverify.algorithms.likelihood.plane import Plane, rests_on_assumption
from llpverify.algorithms.likelihood.selection import Choice
from llpverify.arrays import Floats


@dataclass(frozen=True)
class LikelihoodDiagnosis(Diagnosis):
    """A ``Diagnosis`` with the figures behind it.

    ``gain`` is how much better than chance a bag's total is predicted without that bag, in nats,
    over ``held_out_bags`` bags. One Newton step stands in for each refit. ``doubt`` is the share of
    rows whose predicted label a draw from the posterior would change.
    """

    gain: float = 0.0
    gain_error: float = 0.0
    held_out_bags: int = 0
    doubt: float = 0.5


def diagnose(choice: Choice, plane: Plane) -> LikelihoodDiagnosis:
    """Judge the plane that is returned, by its own posterior and by the fits that rival it."""
    best, data = choice.best, choice.best.data
    _, rows = best.features.some_rows(4096)
    margins, deviations = rows @ plane.weights, _deviations(plane, rows)
    doubt, mistakes = float(ndtr(-np.abs(margins) / deviations).mean()), _mistakes(best)
    # Where a gap parts the classes, Laplace's approximation overstates the doubt many times over.
    is_exact = mistakes < max(doubt, T.MOST_DOUBT * min(data.rate, 1 - data.rate))
    is_useful = is_exact or bool(best.scales.flips) or _beats_constant(plane, rows)
    doubt = min(doubt, mistakes)
    labels = rows @ best.weights > 0
    apart = [float(np.mean((rows @ rival.weights > 0) != labels)) for rival in choice.rivals]
    different = [share for share in apart if T.MOST_DOUBT < share < 1 - T.MOST_DOUBT]
    has_one_share = isinstance(data, Counts) and data.has_one_share
    is_reversible = _lead(best, _reversed(best)) < T.SURE or max(apart, default=0) > 0.5
    status: Status = "undetermined"
    # One bag costs at most 3.9 nats, as if 2% of each forecast were left to chance.
    gains = np.logaddexp(np.log(0.98) + best.left_out - choice.chance.terms.log, np.log(0.02))
    error = float(gains.std() / np.sqrt(max(len(gains) - 1, 1)))
    if choice.signal < T.SIGNAL:
        reason = (
            "the model is not clearly better than chance. Either the bags are too few "
            f"({len(best.terms.log):,} for {rows.shape[1]:,} weights), or the features say little "
            "about the counts."
        )
    elif different:
        reason = (
            f"another one, which labels {max(different):.0%} of the rows differently, explains "
            "them about as well."
        )
    elif doubt > T.MOST_DOUBT or not is_useful:
        reason = (
            "the features go with the counts, but leave it open "
            + ("how much of that belongs to the rows and not their bags" if best.scales.effect
               else "how much each of them matters")
            + f". About {doubt:.0%} of the predicted labels are in doubt; see the intervals."
        )  # fmt: skip
    elif has_one_share and _is_designed(best):
        reason = (
            "all bags have one proportion, and something besides the label chose their rows, so "
            "the model may have learned that instead. Add bags with other proportions."
        )
    elif is_reversible and not (isinstance(data, Counts) and np.mean(data.shares == 0.5) > 0.5):
        reason = "the opposite labels explain them about as well."
    elif is_reversible:
        status, reason = "up_to_flip", (
            "The counts determine the boundary but not which side is positive, so every label may "
            "be reversed. Add bags whose proportion is far from one half, or check a few rows."
        )  # fmt: skip
    elif rests_on_assumption(best):
        status, reason = "assumed", (
            "The model explains the counts clearly better than chance, but rests on an assumption: "
            "that only a moderate part of the differences between bags is due to the bags "
            "themselves and not to their rows. The totals cannot confirm that."
        )  # fmt: skip
    else:
        status = "determined"
        reason = "The model explains the counts clearly better than chance or any rival."
        if has_one_share:
            reason += (
                " All bags have one proportion, so make sure that nothing but the label holds for "
                "just that share of each bag."
            )
    if status == "undetermined":
        reason = f"The counts do not determine a classifier: {reason}"
    return LikelihoodDiagnosis(status, reason, float(gains.mean()), error, len(gains), doubt)


def _deviations(plane: Plane, rows: Floats) -> Floats:
    """The posterior's standard deviation of each margin, less what only rescales the weights."""
    rescaling = np.linalg.solve(plane.root @ plane.root.T, plane.weights) @ plane.root
    spread = rows @ plane.root
    along = (spread @ rescaling) ** 2 / (rescaling @ rescaling + 1e-300)
    return np.asarray(np.sqrt((squares(spread) - along).clip(1e-300)))


def _mistakes(fit: ModelFit) -> float:
    """A bound on the share of wrong labels, from how surely each left-out count is predicted.

    Mistakes cancel in a bag as in a random walk, so their number is the variance of the miss. None
    in n rows still allows 3/n. A few bags show nothing, and nor does a range.
    """
    if isinstance(fit.data, Counts):
        (_, _, low, high), people = fit.data.totals, fit.data.people
        if fit.data.are_few or (low < high).any():
            return 1.0
    else:
        people = fit.data.heads
    return float((np.expm1(-2 * fit.left_out.clip(-20)).sum() / 2 + 3) / people.sum())


def _beats_constant(plane: Plane, rows: Floats) -> bool:
    """Whether it is clear which rows are above the average, even if the slopes were much flatter.

    With a rare outcome no predicted label is in doubt, however little is known.
    """
    margins, normal = rows @ plane.weights, plane.weights[: plane.basis.rank]
    about = rows - rows.mean(axis=0)
    if ndtr(-np.abs(about @ plane.weights) / _deviations(plane, about)).mean() > T.MOST_DOUBT:
        return False
    error = np.linalg.norm(normal @ plane.root[: len(normal)]) / (normal @ normal + 1e-300)
    middle = np.quantile(margins, 1 - expit(margins).mean() if normal @ normal > 9 else 0.5)
    truth = expit(middle + (margins - middle) * np.exp(-2 * error))
    loss = np.mean(np.logaddexp(0, margins) - truth * margins)
    return bool(loss < entr(truth.mean()) + entr(1 - truth.mean()))


def _lead(first: ModelFit, second: ModelFit) -> float:
    """By how many standard errors the first fit explains the reports better, bag for bag.

    No bag counts for more than 3 nats, so a few wrong counts cannot decide the contest.
    """
    difference = (first.terms.log - second.terms.log).clip(-3, 3)
    return float(difference.sum() / np.sqrt(difference @ difference + 1))


def _reversed(fit: ModelFit) -> ModelFit:
    """The fit that counts each row under the other label."""
    sign = 1 if fit.scales.flips else -1  # Reversed limits already reverse the curve.
    parameters = np.append(sign * fit.weights, -fit.parameters[len(fit.weights) :])
    return ModelFit(fit.data, parameters, fit.scales, sign * fit.margins)


def _is_designed(fit: ModelFit) -> bool:
    """Whether bag sums vary less, or more, than those of independent rows with the fit's labels.

    Equal proportions cannot tell the label from anything else that each bag holds a fixed share
    of. The paper assumes that there is nothing else, and the Marchenko–Pastur law tests that.
    """
    assert isinstance(fit.data, Counts)
    basis, heads = fit.basis, fit.data.totals.heads
    positive, m = heads * expit(fit.log_odds(fit.margins)) / heads.sum(), len(fit.terms.log)
    rate, mean = positive.sum(), basis.mean * (not basis.intercept)
    gap = fit.features.weighted_sum(positive)[: basis.rank] - rate * mean
    # A feature may have no variance once the label is known, so both sides get a ridge.
    common = 0.02 * np.eye(basis.rank) - np.outer(mean, mean)
    within = np.eye(basis.rank) + common - np.outer(gap, gap) / (rate * (1 - rate) + 1e-12)
    between = fit.data.unexplained + common
    # Wrong counts make the sums uneven along the normal, and that is no design.
    across = np.eye(basis.rank) - np.outer(gap, gap) / (gap @ gap + 1e-300)
    least = abs(eigvalsh(between, within)[0]) ** 0.5
    most = abs(eigvalsh(across @ between @ across, within)[-1]) ** 0.5
    return bool(max(1 - least, most - 1) * m**0.5 > basis.rank**0.5 + T.SURE)
