"""What each learner can take, so that a run past a limit is refused before any work.

A limit is a function from a ``Workload`` to the reason for refusing it, or to "" if there is none.
"""

from typing import NamedTuple

import numpy as np

from llpverify.problems import Bags

HELD_VALUES = 2**27
"""The most floats (1 GiB) for a learner that needs all of its bags in memory."""


class Workload(NamedTuple):
    """The facts about a data set that decide whether a learner applies to it.

    In bags of ``one_type`` all sizes and whole counts agree. ``offset`` says that the true plane
    may miss the origin, and ``standard`` that the rows come from N(0, I).
    """

    features: int
    bags: int
    rows: int
    largest_bag: int
    one_type: bool
    balanced: bool
    offset: bool = True
    standard: bool = False

    @classmethod
    def of(cls, bags: Bags, *, offset: bool = True, standard: bool = False) -> Workload:
        """The workload of bags that are already drawn."""
        (rows, features), sizes, counts = bags.rows.shape, bags.sizes, bags.counts
        one_type = bool(np.ptp(sizes) == 0 and (counts == np.rint(counts[0])).all())
        balanced = bool((2 * counts == sizes).all())
        return cls(
            features, len(bags), rows, int(sizes.max()), one_type, balanced, offset, standard
        )


def in_memory(work: Workload) -> str:
    values = work.rows * work.features
    return f"holds at most {HELD_VALUES:,} values, got {values:,}" if values > HELD_VALUES else ""


def one_type(work: Workload) -> str:
    return "" if work.one_type else "needs bags that all have the same size and count"


def through_origin(work: Workload) -> str:
    return "learns no offset, so it needs ell = 0 (algorithm4 learns one)" if work.offset else ""


def informative_mean(work: Workload) -> str:
    if not work.standard:
        return "is only for rows from N(0, I), which have condition = 1"
    return "cannot use balanced bags" if work.balanced else ""


def likelihood(work: Workload) -> str:
    from llpverify.algorithms.likelihood.thresholds import MAX_FEATURES

    return _at_most(MAX_FEATURES, "features", work.features)


def tuned(work: Workload) -> str:
    from llpverify.algorithms.baselines.field.tuning import LEAST_BAGS, MOST_FEATURES

    if work.bags < LEAST_BAGS:
        return f"needs at least {LEAST_BAGS} bags to tune itself, got {work.bags}"
    return _at_most(MOST_FEATURES, "features", work.features)


def semidefinite(work: Workload) -> str:
    from llpverify.algorithms.baselines.sdp.relaxation import refusal

    return refusal(work.bags, work.features, work.largest_bag)


def _at_most(limit: int, what: str, value: int) -> str:
    return f"takes at most {limit:,} {what}, got {value:,}" if value > limit else ""
