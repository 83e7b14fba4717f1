"""The search for the best explanation of the counts, and for its rivals.

A plane alone seldom meets every count. The fits that race differ in their start, and in what they
blame for the rest: nothing, the bags' effects, noise in the totals, or flipped labels.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.features import Basis, Features
from llpverify.algorithms.likelihood.model import Fit
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.algorithms.likelihood.solver import is_settled, levelled, settle, step
from llpverify.algorithms.likelihood.starts import along, regression, spectral
from llpverify.problems.arrays import Floats

LOG = False


class Choice(NamedTuple):
    """The best fit, and what it is judged against."""

    best: Fit
    rivals: list[Fit]  # Those that explain the reports about as well.
    chance: Fit  # The best fit that ignores the features.
    score: float  # The log-probability by which choices on other readings of the data compare.
    signal: float  # The log Bayes factor of ``best`` against ``chance``.


def choose(data: Counts | Labels, noisy: bool) -> Choice:
    """If the totals are known to be ``noisy``, every explanation has noise."""
    if isinstance(data, Labels):  # The objective is convex, so one start is enough.
        scales, start = Scales(1.0), along(data, np.zeros(data.features.basis.rank), 0)
        best = settle(Fit(data, start, scales))
        blind = Labels(_no_features(len(data.heads)), data.heads, data.shares)
        chance = settle(Fit(blind, logit([data.rate]), scales))
        return Choice(best, [], chance, best.evidence, best.evidence - chance.evidence)
    race = _Race(data, noisy)
    fits = race.run(race.first_starts())
    best, *others = race.run([*fits, *race.second_starts(fits[0])])
    score = race.score(best)
    rivals = [fit for fit in others if race.score(fit) > score - T.SIGNAL]
    signal = score - race.chance.evidence
    return Choice(best, rivals, race.chance, score + data.reading.jacobian, signal)


class _Race:
    def __init__(self, data: Counts, noisy: bool) -> None:
        self.data, self.noisy, self.basis = data, noisy, data.features.basis
        self.binomial, self.chance = _blind_fits(data, noisy)
        self.spectral = spectral(data, few=len(data.shares) < T.FEW_BAGS * self.basis.width)

    def score(self, fit: Fit) -> float:
        """The evidence, plus the log of the prior odds of the fit's explanation."""
        scales, data = fit.scales, self.data
        odds = -T.FAULT_PRICE * bool(scales.wild or scales.flips) * (not data.has_one_share)
        scarcity = T.GROUP_PRICE * min(T.FEW_BAGS * self.basis.width / len(data.shares), 1)
        odds -= scarcity * bool(odds)
        if not data.is_exchangeable:
            # Natural groups nearly always have effects, and it takes many to show that they do not.
            odds *= T.GROUPED_FAULT_FACTOR
            odds -= (not scales.effect) * scarcity
        elif scales.effect:
            odds -= T.EFFECT_PRICE
        elif not scales.wild:
            # The bags may have been filled by label, as in the paper. The counts' own spread then
            # says nothing against the fit, so it only has to beat binomial counts.
            odds += self.chance.evidence - self.binomial.evidence
        if scales.effect:
            # A sample's mean tells its bag's share better than its rows do, and effects gain by that.
            odds -= T.SAMPLE_PRICE * np.sum(1 - 1 / (1 + data.reading.sampling * data.reading.people))
        if scales.flips and (np.mean(fit.margins > 0) - 0.5) * (data.rate - 0.5) < 0:
            odds -= T.FAULT_PRICE  # Flips seldom turn the minority into the majority.
        return fit.evidence + odds

    def run(self, starts: Iterable[Fit]) -> list[Fit]:
        """The fits that come near the best one, which is first. Only those that may win go on."""
        fits, bar = list(starts), -np.inf

        def may_win(fit: Fit) -> bool:
            if fit.steps < 2:
                return not is_settled(fit)
            return not is_settled(fit) and self.score(fit) + T.PATIENCE * fit.pace >= bar

        for _ in range(T.MOST_STEPS):
            if not any(map(may_win, fits)):
                break
            fits = [step(fit) if may_win(fit) else fit for fit in fits]
            best, *others = sorted(fits, key=self.score, reverse=True)
            if LOG:
                print(" | ".join(f"{'E' * bool(f.scales.effect)}{'N' * bool(f.scales.wild)}{'F' * bool(f.scales.flips)} {self.score(f):.1f} +{f.pace:.2f} s{f.scales.weights**0.5:.1f}" for f in [best, *others]))
            fits, bar = [best], self.score(best)
            for fit in others:
                is_near = may_win(fit) or self.score(fit) > bar - T.SIGNAL
                if is_near and not any(_alike(fit, other) for other in fits):
                    fits.append(fit)
        return fits

    def first_starts(self) -> list[Fit]:
        data, basis = self.data, self.basis
        # The mean is Algorithm 3's direction, which is right for any centred Gaussian.
        directions = self.spectral + [basis.mean] * basis.intercept
        signs = (1,) if data.is_balanced else (1, -1)
        fits = [self._plain(along(data, sign * each)) for each in directions for sign in signs]
        # On large data the likelihood at a start is a good guide, and a step is dear.
        cost = len(data.reading.totals.heads) * basis.width + basis.width**3 // 10
        fits = sorted(fits, key=lambda fit: -fit.terms.log.sum())[: 1 + T.RACE_COST // cost]
        if not (data.has_one_share and fits):
            # From weights near zero, the first step is the regression of counts on sums.
            near_zero = along(data, regression(data), T.START_SCALE / 10)
            fits.append(self._plain(near_zero))
            if not data.is_exchangeable:
                fits.append(self._with_effects(near_zero, 1.0))
        return fits

    def second_starts(self, best: Fit) -> Iterator[Fit]:
        """The opposite sign and, unless a plane alone meets the counts, each other explanation."""
        data, normal = self.data, best.weights[: self.basis.rank]
        scale = max(float(np.linalg.norm(normal)), 1.0)
        is_met = -best.terms.log.sum() < T.MET * len(best.weights)
        is_plausible = scale < T.START_SCALE and _dispersion(best) < T.PLAUSIBLE
        if not data.is_balanced and (data.has_one_share or not (is_met or is_plausible)):
            yield self._plain(along(data, -normal))
        if best.scales.effect:
            yield self._plain(best.weights, scale)
        elif is_met:
            return
        # A blurred plane imitates noise and flips, so those start from a sharper one.
        sharper = max(2 * scale, T.START_SCALE)
        if not data.has_one_share:  # Effects and noise would make the shares differ.
            weights = along(data, normal, sharper) if scale < T.START_SCALE else 2 * best.weights
            if not (is_plausible or best.scales.effect):
                yield self._with_effects(best.weights, scale)
            if not is_plausible or best.scales.effect:
                yield Fit(data, weights, Scales(sharper**2, noise=self._noise(weights), wild=0.01))
            yield self._with_flips(weights, sharper)
            return
        for direction in [normal, *self.spectral[:1]]:
            weights = along(data, direction, 2 * T.START_SCALE, rate=(data.rate + 0.5) / 2 if self.basis.intercept else None)
            is_majority = np.mean(data.features.times(weights) > 0) > 0.5
            for sign in (1, -1) if self.basis.intercept and not data.is_balanced else (1 if is_majority == (data.rate > 0.5) else -1,):
                yield self._with_flips(along(data, sign * direction, 2 * T.START_SCALE, rate=(data.rate + 0.5) / 2 if self.basis.intercept else None), 2 * T.START_SCALE)

    def _plain(self, weights: Floats, scale: float = T.START_SCALE) -> Fit:
        least = T.EQUAL_SHARES_SCALE if self.data.has_one_share else T.PLAIN_SCALE
        scales = Scales(scale**2, least**2, noise=self._noise(weights) if self.noisy else 0.0)
        return levelled(Fit(self.data, weights, scales), lack=len(self.data.shares) / 10)

    def _with_effects(self, weights: Floats, scale: float) -> Fit:
        effect = max(self.chance.scales.effect / 2, T.USUAL_EFFECT**2 / 4)
        scales = Scales(scale**2, T.USUAL_SCALE**2 * min(self.basis.rank / T.FEW_FEATURES, 1) ** 0.5, effect=effect, context=effect, noise=float(self.noisy))
        return Fit(self.data, np.append(weights, np.zeros(self.data.make_up.shape[1])), scales)

    def _with_flips(self, weights: Floats, scale: float) -> Fit:
        """The limits start halfway from the rate to 0 and to 1, as near as the rate allows."""
        rate, clean = self.data.rate, expit(self.data.features.times(weights)).mean().clip(0.01, 0.99)
        gap = 0.7 * min(rate / clean, (1 - rate) / (1 - clean))
        limits = logit(rate + gap * np.array([-clean, 1 - clean]))
        scales = Scales(scale**2, T.START_SCALE**2, noise=float(self.noisy), flips=T.FLIP_SCALE**2)
        return Fit(self.data, np.append(weights, limits), scales)

    def _noise(self, weights: Floats) -> float:
        """About the squared miss of a typical count."""
        (_, heads, low, high), features = self.data.reading.totals, self.data.features
        expected = features.totals(heads * expit(features.times(weights)))
        return float(np.median((expected - expected.clip(low, high)) ** 2) + 0.1)


def _dispersion(fit: Fit) -> float:
    """By how many standard errors the counts miss the fit more than it expects (Pearson's test)."""
    terms, totals = fit.terms, fit.features.totals
    known = terms.precision * totals(terms.spread) ** 2 * (1 - fit.leverage)
    excess = totals(terms.residual) ** 2 - known
    return float(excess.sum() / np.sqrt(2 * known @ known + 1e-300))


def _blind_fits(data: Counts, noisy: bool) -> tuple[Fit, Fit]:
    """The fits that ignore the features: with binomial counts, and the best with any spread."""
    reading, features = data.reading, _no_features(len(data.shares))
    totals = Totals(features.sizes, reading.people.astype(np.int64), *reading.totals[2:])
    blind = Counts(features, reading._replace(totals=totals))
    binomial = settle(Fit(blind, logit([data.rate]), Scales(1.0, noise=float(noisy))))
    usual = T.USUAL_EFFECT**2
    if _dispersion(binomial) < 0:
        return binomial, binomial
    scales = binomial.scales._replace(effect=usual, context=usual)
    spread = settle(Fit(blind, binomial.parameters, scales))
    return binomial, max(binomial, spread, key=lambda fit: fit.evidence)


def _no_features(bags: int) -> Features:
    nothing = Basis(np.zeros(1), np.zeros((1, 0)), np.zeros(0), True, np.zeros(0))
    return Features(np.zeros((bags, 1)), np.ones(bags, np.int64), nothing)


def _alike(first: Fit, second: Fit) -> bool:
    """Whether two fits have the same parts switched on, and nearly the same plane."""
    a, b = first.weights, second.weights
    is_same_model = list(map(bool, first.scales[3:])) == list(map(bool, second.scales[3:]))
    return is_same_model and bool(a @ b >= 0.99 * np.sqrt((a @ a) * (b @ b)))
