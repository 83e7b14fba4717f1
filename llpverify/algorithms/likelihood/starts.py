"""Where the search begins. The likelihood has many local maxima, so the start decides much.

A plane alone seldom meets every count. A start also says what is to blame for the rest: nothing,
the bags' effects, noise in the totals, or flipped labels. Each explanation has its own prior.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh, hadamard
from scipy.special import expit, logit

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts
from llpverify.algorithms.likelihood.model import ModelFit
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.algorithms.likelihood.solver import levelled
from llpverify.arrays import Floats


class Starts:
    """If the totals are known to be ``noisy``, every explanation has noise."""

    def __init__(self, data: Counts, chance: ModelFit, noisy: bool) -> None:
        self.data, self.basis, self.noisy = data, data.features.basis, noisy
        self.effect = max(chance.scales.effect / 2, T.EFFECT**2 / 4)
        self.spectral = _spectral(data)
        self.given = Scales(1.0, noise=float(noisy), within=T.EFFECT**2 * bool(data.sample))

    def first(self) -> list[ModelFit]:
        """The spectral directions and the mean in both signs, and the regression on bag sums."""
        data, basis = self.data, self.basis
        # The mean is Algorithm 3's direction, which is right for any centred Gaussian.
        directions = self.spectral + [basis.mean] * basis.intercept
        signs = (1,) if data.is_balanced else (1, -1)
        fits = [self._plain(self._along(sign * each)) for each in directions for sign in signs]
        # On large data the likelihood at a start is a good guide, and a step is dear.
        cost = len(data.totals.heads) * basis.width + basis.width**3 // 10
        fits = sorted(fits, key=lambda fit: -fit.terms.log.sum())[: 1 + T.RACE_COST // cost]
        if not (data.has_one_share and fits):
            # From weights near zero, the first step is the weighted regression itself.
            near_zero = self._along(data.scatter[: basis.rank, -1], T.SHARP / 10)
            fits.append(self._plain(near_zero))
            if not data.is_exchangeable:
                fits.append(self._with_effects(near_zero, 1.0))
        return fits

    def against(self, best: ModelFit) -> Iterator[ModelFit]:
        """The opposite sign and each other explanation, where they could beat ``best``."""
        data, normal = self.data, best.weights[: self.basis.rank]
        scale = max(float(np.linalg.norm(normal)), 1.0)
        is_met = -best.terms.log.sum() < 2 * len(best.weights)  # Separable rows cost about half.
        is_plausible = scale < T.SHARP and best.dispersion < 1
        if not data.is_balanced and (data.has_one_share or not (is_met or is_plausible)):
            yield self._plain(self._along(-normal))
        if best.scales.effect:
            yield self._plain(best.weights, scale)
            # A few shares of 0 or 1 in large bags would otherwise hand the race to noise.
            wild = best.terms.log + np.log1p(data.people) < -2 * T.SIGNAL
            if wild.any():
                scales = best.scales._replace(wild=float(wild.mean()) / 2)
                yield ModelFit(data, best.parameters, scales, best.margins)
        elif is_met:
            return
        if data.has_one_share:  # Effects and noise would make the shares differ.
            for direction in [normal, *self.spectral[:1]]:
                yield from self._equal_flips(direction)
            return
        # A blurred plane imitates noise and flips, so those start from a sharper one.
        sharper = max(2 * scale, T.SHARP)
        weights = self._along(normal, sharper) if scale < T.SHARP else 2 * best.weights
        if not (is_plausible or best.scales.effect):
            yield self._with_effects(best.weights, scale)
        if not is_plausible or best.scales.effect:
            yield self._start(weights, sharper, noise=self._noise(weights), wild=0.01)
        yield self._with_flips(weights, sharper)

    def _equal_flips(self, direction: Floats) -> Iterator[ModelFit]:
        """Equal shares say little of the sign, so most rows go to the side of most counts."""
        data, scale = self.data, 2 * T.SHARP
        if self.basis.intercept:
            for sign in (1,) if data.is_balanced else (1, -1):
                weights = self._along(sign * direction, scale, rate=(data.rate + 0.5) / 2)
                yield self._with_flips(weights, scale)
        else:
            weights = scale * _unit(direction)
            agrees = (np.mean(data.features.times(weights) > 0) > 0.5) == (data.rate > 0.5)
            yield self._with_flips(weights if agrees else -weights, scale)

    def _plain(self, weights: Floats, scale: float = T.SHARP) -> ModelFit:
        # With one share, zero weights are a local maximum, and a soft prior would fall into it.
        usual = T.SHARP**2 if self.data.has_one_share else 1.0
        fit = self._start(weights, scale, usual=usual, noise=self.noisy and self._noise(weights))
        return levelled(fit, lack=len(self.data.shares) / 10)

    def _with_effects(self, weights: Floats, scale: float) -> ModelFit:
        rank, bags = self.basis.rank, len(self.data.shares)
        usual = rank / (rank + T.FEW_FEATURES) * max(rank / bags, 1) ** T.WIDE_POWER
        parameters = np.append(weights, np.zeros(self.data.make_up.shape[1]))
        return self._start(parameters, scale, usual=usual, effect=self.effect, context=self.effect)

    def _with_flips(self, weights: Floats, scale: float) -> ModelFit:
        """The limits start at 70% of the widest gap that gives the known rate.

        The usual scale is that of a sharp plane, since a soft one only imitates the plain model.
        """
        rate, vague = self.data.rate, T.SHARP**2
        clean = expit(self.data.features.times(weights)).mean().clip(0.01, 0.99)
        gap = 0.7 * min(rate / clean, (1 - rate) / (1 - clean))
        limits = logit(rate + gap * np.array([-clean, 1 - clean]))
        return self._start(np.append(weights, limits), scale, usual=vague, flips=vague)

    def _start(self, parameters: Floats, scale: float, **parts: float) -> ModelFit:
        return ModelFit(self.data, parameters, self.given._replace(weights=scale**2, **parts))

    def _noise(self, weights: Floats) -> float:
        """About the squared miss of a typical count."""
        (_, heads, low, high), features = self.data.totals, self.data.features
        expected = features.totals(heads * expit(features.times(weights)))
        return float(np.median((expected - expected.clip(low, high)) ** 2) + 0.1)

    def _along(self, direction: Floats, scale: float = T.SHARP, rate: float = 0) -> Floats:
        """The weights whose log-odds have that direction and scale, and about the known rate."""
        basis, weights = self.basis, scale * _unit(direction)
        intercept = logit(rate or self.data.rate) * np.sqrt(1 + np.pi * scale**2 / 8)
        if basis.intercept:
            return np.append(weights, intercept)
        # The nearest log-odds, by least squares, that vanish at the origin.
        return np.asarray(weights + (intercept - weights @ basis.mean) * basis.mean)


def _spectral(data: Counts) -> list[Floats]:
    """The directions in which a bag's sum varies least, given its count.

    That is along the normal, whether the counts are fixed, binomial or over-dispersed. If they are
    fixed, the first direction is Algorithm 2's. With few bags the normal is spread over several
    eigenvectors, so signed sums of them are tried too.
    """
    basis, m = data.features.basis, len(data.shares)
    if m <= basis.rank:  # The low end of the spectrum is all zeros.
        return []
    count = min(basis.rank, 4 if data.are_few else 2)
    vectors = eigh(data.unexplained, subset_by_index=[0, count - 1])[1].T
    if count == 4:
        return [*vectors[:3], *(hadamard(4) * [1.5, 1, 0.8, 0.6]) @ vectors]
    return list(vectors[:2])


def _unit(direction: Floats) -> Floats:
    return direction / (float(np.linalg.norm(direction)) + 1e-300)
