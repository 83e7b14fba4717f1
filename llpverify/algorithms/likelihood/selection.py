"""The search for the best explanation of the counts, and for its rivals."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.features import Basis, Features, evenly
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
    score: float
    signal: float  # The log Bayes factor of ``best`` against ``chance``.


def choose(data: Counts | Labels, noisy: bool) -> Choice:
    if isinstance(data, Labels):  # The objective is convex, so one start is enough.
        scales, start = Scales(T.USUAL_SCALE**2), along(data, np.zeros(data.features.basis.rank), 0)
        best = settle(Fit(data, start, scales))
        blind = Labels(_no_features(len(data.heads)), data.heads, data.shares)
        chance = settle(Fit(blind, logit([data.rate]), scales))
        return Choice(best, [], chance, best.evidence, best.evidence - chance.evidence)
    selection = Selection(data, noisy)
    best, *others = selection.fits
    score = selection.score(best)
    rivals = [fit for fit in others if selection.score(fit) > score - T.SIGNAL]
    return Choice(best, rivals, selection.chance, score, selection.signal)


def _no_features(bags: int) -> Features:
    nothing = Basis(np.zeros(1), np.zeros((1, 0)), np.zeros(0), True, np.zeros(0))
    return Features(np.zeros((bags, 1)), np.ones(bags, np.int64), nothing)


class Selection:
    """A race between fits that differ in their start, and in what they blame for unmet counts."""

    def __init__(self, data: Counts, noisy: bool) -> None:
        self.data, self.noisy, self.rank = data, noisy, data.features.basis.rank
        self.binomial, self.chance = self._blind_fits()

    def score(self, fit: Fit) -> float:
        """The evidence, on a scale that every explanation and every reading shares.

        Bags may have been filled by label, as in the paper. The counts' own spread then says
        nothing against a fit without effects, which is measured against binomial counts.
        """
        scales, data = fit.scales, self.data
        odds = -T.FAULT_PRICE * bool(scales.wild or scales.flips)
        if data.is_exchangeable:
            by_label = self.chance.evidence - self.binomial.evidence
            odds += -T.EFFECT_PRICE if scales.effect else by_label * (not scales.wild)
        elif not scales.effect:
            odds -= T.GROUP_PRICE * len(fit.weights) / len(data.shares) - odds * 2
        return fit.evidence + odds + data.reading.jacobian

    @cached_property
    def fits(self) -> list[Fit]:
        """Those that no other clearly beats, the best first."""
        fits = self._race(self._first_fits())
        return self._race([*fits, *self._second_fits(fits[0])])

    @property
    def signal(self) -> float:
        """The log Bayes factor of the best fit against features that say nothing."""
        return self.score(self.fits[0]) - self.data.reading.jacobian - self.chance.evidence

    def _first_fits(self) -> Iterable[Fit]:
        data, basis, m = self.data, self.data.features.basis, len(self.data.shares)
        pilot = max(T.PILOT_BAGS, T.FEW_BAGS * basis.width, m // 16)
        if m > 2 * pilot:  # Where bags abound, a part of them usually finds the right basin.
            part = Selection(data.select(np.isin(np.arange(m), evenly(m, pilot))), self.noisy)
            if part.signal > 5 * T.SIGNAL:
                self.piloted = True
                return [self._carried(fit) for fit in part.fits]
        self.piloted = False
        directions = spectral(data, few=m < T.FEW_BAGS * basis.width)
        directions += [basis.mean] * basis.intercept  # Algorithm 3, for any centred Gaussian.
        signs = (1,) if data.is_balanced else (1, -1)
        fits = [self._plain(along(data, sign * each)) for each in directions for sign in signs]
        if not data.has_one_share or not (fits and (basis.intercept or data.is_balanced)):
            # From weights near zero, the first step is the weighted regression itself.
            near_zero = along(data, regression(data), T.START_SCALE / 10)
            fits += [self._plain(near_zero), self._with_effects(near_zero, T.USUAL_SCALE)]
        return fits

    def _carried(self, fit: Fit) -> Fit:
        if fit.scales.effect:
            return self._with_effects(fit.weights, fit.scales.weights**0.5)
        shrink = min(1, 10 / (np.linalg.norm(fit.weights[: self.rank]) + 1e-9))
        parameters = fit.parameters.copy()
        parameters[: len(fit.weights)] *= shrink
        return Fit(
            self.data,
            parameters,
            fit.scales._replace(weights=max(fit.scales.weights * shrink**2, 1)),
        )

    def _second_fits(self, best: Fit) -> Iterable[Fit]:
        """The opposite sign and, unless the counts are met, each other explanation."""
        data, normal = self.data, best.weights[: self.rank]
        if not data.is_balanced and not self.piloted:
            yield self._plain(along(data, -normal))
        if best.scales.effect or best.scales.wild or best.scales.flips:
            yield self._plain(best.weights, best.scales.weights**0.5)
        elif -best.terms.log.sum() < 2 * len(best.weights):
            return
        scale = max(float(np.linalg.norm(normal)), T.USUAL_SCALE)
        if not best.scales.effect:
            yield self._with_effects(best.weights, scale)
        # A blurred plane imitates noise and flips, so those start from a sharper one.
        sharper = max(2 * scale, T.START_SCALE)
        weights = along(data, normal, sharper) if scale < T.START_SCALE else 2 * best.weights
        if not best.scales.wild:
            yield Fit(data, weights, Scales(sharper**2, noise=self._noise(weights), wild=0.01))
        if not best.scales.flips:
            limits = logit(data.rate) + np.array([-1.5, 1.5])
            scales = Scales(sharper**2, noise=best.scales.noise * self.noisy, flips=9.0)
            directions = [normal] + spectral(data, few=False)[:1] * data.has_one_share
            for direction in directions:
                for sign in (1, -1) if data.has_one_share and not data.is_balanced else (1,):
                    start = sign * direction * sharper / (np.linalg.norm(direction) + 1e-300)
                    start = np.append(start, [0.0] * data.features.basis.intercept)
                    yield Fit(data, np.append(start, limits), scales)

    def _plain(self, weights: Floats, scale: float = T.START_SCALE) -> Fit:
        scales = Scales(scale**2, noise=self._noise(weights) if self.noisy else 0.0)
        return levelled(Fit(self.data, weights, scales), lack=len(self.data.shares) / 10)

    def _with_effects(self, weights: Floats, scale: float) -> Fit:
        effect = max(self.chance.scales.effect / 2, T.USUAL_EFFECT**2 / 4)
        scales = Scales(scale**2, effect=effect, context=effect, noise=float(self.noisy))
        return Fit(self.data, np.append(weights, np.zeros(self.data.make_up.shape[1])), scales)

    def _noise(self, weights: Floats) -> float:
        """About the squared miss of a typical count."""
        (_, heads, low, high), features = self.data.reading.totals, self.data.features
        expected = features.totals(heads * expit(features.times(weights)))
        return float(np.median((expected - expected.clip(low, high)) ** 2) + 0.1)

    def _blind_fits(self) -> tuple[Fit, Fit]:
        """The fit that ignores the features: with binomial counts, and the best with any spread."""
        reading, m = self.data.reading, len(self.data.shares)
        features = _no_features(m)
        totals = Totals(features.sizes, reading.people.astype(np.int64), *reading.totals[2:])
        blind = Counts(features, reading._replace(totals=totals))
        scales = Scales(T.USUAL_SCALE**2, noise=float(self.noisy))
        binomial = settle(Fit(blind, logit([self.data.rate]), scales))
        terms = binomial.terms
        if terms.residual @ terms.residual < terms.precision @ terms.spread**2:
            return binomial, binomial
        usual = T.USUAL_EFFECT**2
        spread = settle(
            Fit(blind, binomial.parameters, binomial.scales._replace(effect=usual, context=usual))
        )
        return binomial, max(binomial, spread, key=lambda fit: fit.evidence)

    def _race(self, starts: Iterable[Fit]) -> list[Fit]:
        """Step all fits until they settle. One that cannot catch the leader at its pace drops out."""
        fits = list(starts)
        for lap in range(T.MOST_STEPS):
            fits = sorted(
                (fit if is_settled(fit) else step(fit) for fit in fits),
                key=self.score,
                reverse=True,
            )
            if LOG:
                print(
                    lap,
                    len(self.data.shares),
                    " | ".join(
                        f"{'E' * bool(f.scales.effect)}{'N' * bool(f.scales.wild)}{'F' * bool(f.scales.flips)} {self.score(f):.1f} +{f.pace:.2f} s{f.scales.weights**0.5:.1f}"
                        for f in fits
                    ),
                )
            bar, kept = self.score(fits[0]) - T.MARGIN, fits[:1]
            for fit in fits[1:]:
                can_win = lap < 1 or self.score(fit) + T.PATIENCE * fit.pace > bar
                if can_win and not any(_alike(fit, other) for other in kept):
                    kept.append(fit)
            fits = kept
            if all(map(is_settled, fits)):
                break
        return fits


def _alike(first: Fit, second: Fit) -> bool:
    a, b = first.weights, second.weights
    parts = [
        (bool(f.scales.effect), bool(f.scales.wild), bool(f.scales.flips)) for f in (first, second)
    ]
    return parts[0] == parts[1] and bool(a @ b >= 0.99 * np.sqrt((a @ a) * (b @ b)))
