"""Whether the counts determine the classifier. Users have no row labels to check it with."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from llpverify.algorithms.likelihood.data import has_one_proportion, sample_rows
from llpverify.algorithms.likelihood.design import is_designed
from llpverify.algorithms.likelihood.fit import Fit
from llpverify.algorithms.likelihood.heldout import Check
from llpverify.algorithms.likelihood.search import lead

Status: TypeAlias = Literal["determined", "up_to_flip", "undetermined"]

SURE = 3.0
"""The standard errors by which a fit must beat chance, and any rival."""

MOST_DOUBT = 0.15
"""The share of rows on which two classifiers may differ and still count as one."""


@dataclass(frozen=True)
class Diagnosis:
    """What the counts say of the classifier.

    ``gain`` is the log-probability of ``held_out_bags`` counts above that under chance, in nats a
    bag, and ``gain_error`` its standard error. ``doubt`` estimates the share of rows whose
    predicted label would change with endless bags, if the fit is near the right classifier at all.
    """

    status: Status
    message: str
    gain: float = 0.0
    gain_error: float = 0.0
    held_out_bags: int = 0
    doubt: float = 0.5


def diagnose(fits: list[Fit], check: Check) -> Diagnosis:
    """Judge the first of ``fits`` by the held-out check, its posterior and its rivals."""
    best, bags, gain = fits[0], fits[0].bags, check.gain
    rows, doubt = sample_rows(bags), min(best.unsettled_share(), check.mistakes)
    apart = [
        float(np.mean((rows @ fit.model.weights > 0) != (rows @ best.model.weights > 0)))
        for fit in fits[1:]
        if _is_rival(fit, best, check)
    ]
    different = [share for share in apart if MOST_DOUBT < share < 1 - MOST_DOUBT]
    status: Status = "undetermined"
    if not gain.exceeds(SURE):
        message = (
            "The counts do not determine a classifier: on held-out bags the model is not clearly "
            f"better than chance. Either the bags are too few ({len(bags):,} for "
            f"{rows.shape[1]:,} weights), or the features say little about the counts."
        )
    elif different:
        message = (
            "The counts do not determine a classifier: another one, which labels "
            f"{max(different):.0%} of the rows differently, explains them about as well."
        )
    elif doubt > MOST_DOUBT:
        message = (
            "The counts do not determine a classifier: the model is better than chance, but more "
            f"bags would change about {doubt:.0%} of its labels."
        )
    elif has_one_proportion(bags) and is_designed(best):
        message = (
            "The counts do not determine a classifier: all bags have one proportion, and something "
            "besides the label chose their rows, so the model may have learned that instead. "
            "Add bags with other proportions."
        )
    elif lead(best.log, _flipped(best).log) < SURE or any(share > 0.5 for share in apart):
        status = "up_to_flip"
        message = (
            "The counts determine the boundary but not which side is positive, so every label may "
            "be reversed. Add bags whose proportion is far from one half, or check a few rows."
        )
    else:
        status = "determined"
        message = "The model explains held-out counts clearly better than chance or any rival."
        if has_one_proportion(bags):
            message += (
                " All bags have one proportion, so make sure that nothing but the label holds for "
                "just that share of each bag."
            )
    return Diagnosis(status, message, gain.mean, gain.error, gain.bags, doubt)


def _flipped(fit: Fit) -> Fit:
    """Every label reversed. Only unbalanced bags can tell, and it takes ten, as counts may err."""
    return Fit(fit.bags, fit.model._replace(weights=-fit.model.weights), -fit.log_odds)


def _is_rival(fit: Fit, best: Fit, check: Check) -> bool:
    """Not if it trails clearly, nor if it keeps up only by overfitting, which costs evidence."""
    halfway = (best.evidence + check.chance) / 2
    return lead(best.log, fit.log) < SURE and fit.evidence > min(halfway, best.evidence - 5)
