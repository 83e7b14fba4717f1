"""How far a reported count may be from the number of positive rows."""

from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood.counts import CountLikelihood
from llpverify.problems.arrays import Floats, Ints


class Noise(NamedTuple):
    """Three faults of counts. A bag of one row has none: its noise is the logistic curve's."""

    added: float = 0.0  # The variance of noise added to the count, as for privacy.
    scaled: float = 0.0  # The variance of noise in the proportion: rounding, or a group effect.
    wild: float = 0.0  # The share of counts that have nothing to do with their bags.

    def variance(self, sizes: Ints) -> Floats:
        if not (self.added or self.scaled):
            return np.zeros(len(sizes))
        return np.asarray(np.array([self.added, self.scaled]) @ _shapes(sizes))

    def mix(self, log: Floats, sizes: Ints) -> tuple[Floats, Floats]:
        """Each count's log-probability with wild counts allowed, and the chance that it is tame."""
        if not self.wild:
            return log, np.ones(len(log))
        tame = log + np.log1p(-self.wild)
        total = np.logaddexp(tame, np.log(self.wild / (sizes + 1)))
        return np.where(sizes > 1, total, log), np.where(sizes > 1, np.exp(tame - total), 1.0)

    def improved(
        self, sizes: Ints, counts: CountLikelihood, tame: Floats, leverage: Floats
    ) -> "Noise":
        """A scoring step for the variances, and an EM step for the wild share.

        The fit has absorbed the share ``leverage`` of each bag's noise, so that is given back, as
        in restricted maximum likelihood.
        """
        groups = sizes > 1
        if not groups.any():
            return self
        total = counts.variance
        information = tame / (total + 2 * total**2 + 1e-3)
        slope = tame * (counts.by_noise.clip(max=1e3) + leverage * total / (2 * total**2 + 1e-3))
        shapes, root = _shapes(sizes), np.sqrt(information + 1e-300)
        added, scaled = _nonnegative_fit(shapes * root, self.variance(sizes) * root + slope / root)
        # No variance falls by more than a factor of four in a step, lest every count look wild.
        added, scaled = max(added, self.added / 4), min(max(scaled, self.scaled / 4), 0.25)
        return Noise(added, scaled, min(float(np.mean(1 - tame[groups])), 0.5))


def _shapes(sizes: Ints) -> Floats:
    return np.array([sizes > 1, sizes * (sizes - 1.0)])


def _nonnegative_fit(shapes: Floats, target: Floats) -> tuple[float, float]:
    """Least squares on two shapes. If they are alike, as when all bags have one size, the first."""
    gram, product = shapes @ shapes.T, shapes @ target
    if gram[0, 1] ** 2 >= (1 - 1e-9) * gram[0, 0] * gram[1, 1]:
        return max(product[0], 0.0) / (gram[0, 0] + 1e-300), 0.0
    both, alone = np.linalg.solve(gram, product), product.clip(0) / np.diag(gram)
    best = both if both.min() >= 0 else alone * (np.arange(2) == np.argmax(alone * product))
    return float(best[0]), float(best[1])
