"""Whether the counts determine the classifier. Users have no row labels to check it with."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import ndtr

from llpverify.algorithms.likelihood.fit import Fit
from llpverify.algorithms.likelihood.heldout import Gain
from llpverify.algorithms.likelihood.search import lead

Status: TypeAlias = Literal["determined", "up_to_flip", "undetermined"]

SURE = 3.0
"""The standard errors by which a fit must beat chance, and any rival."""

MOST_DOUBT = 0.15
"""The share of rows on which two classifiers may differ and still count as one."""


@dataclass(frozen=True)
class Diagnosis:
    """``gain`` is how much likelier held-out counts are than by chance, in nats a bag.

    ``doubt`` is the share of rows whose label would change if more bags settled the weights.
    """

    status: Status
    message: str
    gain: float
    gain_error: float
    held_out_bags: int
    doubt: float


def diagnose(fits: list[Fit], gain: Gain) -> Diagnosis:
    best = fits[0]
    rows = best.bags.rows[:: 1 + len(best.bags.rows) // 10_000]
    log_odds = rows @ best.model.weights
    doubt = float(ndtr(-np.abs(log_odds) / np.sqrt(best.doubt(rows) + 1e-300)).mean())
    apart = [
        np.mean((rows @ rival.model.weights > 0) != (log_odds > 0))
        for rival in fits[1:]
        if lead(best.log, rival.log) < SURE
    ]
    status: Status = "undetermined"
    if not gain.exceeds(SURE):
        message = "The model explains held-out counts no better than chance."
    elif doubt > MOST_DOUBT or any(MOST_DOUBT < share < 1 - MOST_DOUBT for share in apart):
        message = "Very different classifiers explain the counts about equally well."
    elif any(share > 0.5 for share in apart):
        status, message = "up_to_flip", "The counts cannot tell which side is positive."
    else:
        status, message = "determined", "The model explains held-out counts better than chance."
    return Diagnosis(status, message, gain.mean, gain.error, gain.bags, doubt)
