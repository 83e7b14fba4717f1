"""The check on held-out bags. Each trial searches afresh, and sees nothing of their counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.data import is_symmetric
from llpverify.algorithms.likelihood.fit import Model
from llpverify.algorithms.likelihood.forecasts import by_chance, by_fit
from llpverify.algorithms.likelihood.search import FEW_BAGS, allow_noise, search
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Bools

FOLDS = 8
PILOT_BAGS = 400

DECISIVE = 5.0
"""The trials stop once the gain is this many standard errors."""

HOPELESS = 0.25
"""They also stop once a fit is unsure of this share of its labels, or is worse than chance."""

HEDGE = 0.02
"""The share of each forecast that is left to chance, so that one bag costs at most 3.9 nats."""


class Gain(NamedTuple):
    """The log-probability of held-out counts above that under chance, in nats a bag."""

    mean: float = 0.0
    error: float = 0.0
    bags: int = 0

    def exceeds(self, errors: float) -> bool:
        """Whether the gain is that many standard errors, and the likelihood ratio as large.

        The ratio guards a few bags, whose standard error may be small by luck.
        """
        return self.mean > errors * self.error and self.mean * self.bags > errors**2 / 2 + 2


class Check(NamedTuple):
    gain: Gain
    chance: float  # The log-probability of all the counts.
    mistakes: float  # An estimate of the share of held-out rows that were given the wrong label.
    models: list[Model]  # Each trial's winner, and the last one's rivals.


def check_held_out(
    bags: Bags, basis: Basis, rng: Generator, report: Callable[[int], None]
) -> Check:
    """Run up to ``FOLDS`` trials, and ``report`` how many are done."""
    chance, symmetric = by_chance(bags), is_symmetric(bags)
    scores, gain, winners, rivals = np.zeros(0), Gain(), [], []
    mistakes = rows = 3.0  # None in n trials still allows a rate of 3/n.
    for done, (seen, unseen) in enumerate(_splits(bags, rng), 1):
        best, *others = allow_noise(search(bags.select(seen), basis, symmetric))
        winners.append(best.model)
        rivals = [fit.model for fit in others]
        held = bags.select(unseen)
        # Mistakes cancel in a bag as in a random walk, so the squared miss counts them.
        miss = held.sums(held.rows @ best.model.weights > 0) - held.counts
        mistakes, rows = mistakes + float(miss @ miss), rows + len(held.rows)
        ratios = by_fit(best, held) - chance[unseen]
        scores = np.append(scores, np.logaddexp(np.log1p(-HEDGE) + ratios, np.log(HEDGE)))
        if (n := len(scores)) > 1:
            gain = Gain(float(scores.mean()), float(scores.std(ddof=1) / np.sqrt(n)), n)
        report(done)
        if gain.exceeds(DECISIVE):
            break
        # The first trial may be a pilot, whose failure says little.
        if done > 1 and (best.unsettled_share() > HOPELESS or gain.mean < -gain.error):
            break
    return Check(gain, float(chance.sum()), mistakes / rows, winners + rivals)


def _splits(bags: Bags, rng: Generator) -> list[tuple[Bools, Bools]]:
    """Which bags each trial sees, and which it is scored on. No bag is scored twice.

    Where bags abound, the first trial is a pilot on a part of them, and usually decides.
    """
    m = len(bags)
    pilot, place = max(PILOT_BAGS, FEW_BAGS * bags.rows.shape[1], m // 16), rng.permutation(m)
    folds = [place % FOLDS == fold for fold in range(min(m, FOLDS) if m > 1 else 0)]
    trials = [(~fold, fold) for fold in folds]
    return [(~folds[0] & (place < pilot), folds[0]), *trials[1:]] if m > 1.5 * pilot else trials
