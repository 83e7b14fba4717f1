"""The choice of a fit: a race by evidence, between several starts and explanations."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.features import Basis, Features
from llpverify.algorithms.likelihood.model import ModelFit
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.algorithms.likelihood.solver import MOST_STEPS, is_settled, settle, step
from llpverify.algorithms.likelihood.starts import Starts


class Choice(NamedTuple):
    """The best fit, and what it is judged against."""

    best: ModelFit
    rivals: list[ModelFit]  # Those that explain the reports about as well.
    chance: ModelFit  # The best fit that ignores the features.
    score: float  # The log-probability by which choices on other readings of the data compare.
    signal: float  # The log Bayes factor of ``best`` against ``chance``.


def choose(data: Counts | Labels, noisy: bool, on_lap: Callable[[], None]) -> Choice:
    if isinstance(data, Labels):  # The objective is convex, so one start is enough.
        best = settle(ModelFit(data, logit(data.rate) * data.features.basis.level, Scales(1.0)))
        blind = Labels(_no_features(len(data.heads)), data.heads, data.shares)
        chance = settle(ModelFit(blind, logit([data.rate]), Scales(1.0)))
        return Choice(best, [], chance, best.evidence, best.evidence - chance.evidence)
    binomial, chance = _blind_fits(data, noisy)

    def score(fit: ModelFit) -> float:
        """The log of the posterior odds of a fit's explanation."""
        if data.is_exchangeable and not (fit.scales.effect or fit.scales.wild or data.sample):
            # The bags may have been filled by label, as in the paper. The counts' own spread then
            # says nothing against the fit, which only has to beat binomial counts.
            return fit.evidence + _log_odds(fit, data) + chance.evidence - binomial.evidence
        return fit.evidence + _log_odds(fit, data)

    if found := _found_on_a_part(data, chance, noisy):
        fits = _race(found, score, on_lap)
    else:
        fits = _explained(Starts(data, chance, noisy), score, on_lap)
    best, *others = fits
    top = score(best)
    rivals = [fit for fit in others if score(fit) > top - T.SIGNAL]
    return Choice(best, rivals, chance, top, top - chance.evidence)


def _log_odds(fit: ModelFit, data: Counts) -> float:
    """The prior on explanations: each surprise needs clear evidence, and a fault twice that."""
    scales = fit.scales
    faults = bool(scales.wild or scales.flips) * (not data.has_one_share)
    # Flips seldom turn the minority into the majority.
    faults += bool(scales.flips and (np.mean(fit.margins > 0) - 0.5) * (data.rate - 0.5) < 0)
    # Bags that differ in make-up nearly always have effects, and noise may not pose as those.
    lacks_effects = not (scales.effect or data.is_exchangeable)
    if lacks_effects and scales.wild and scales.weights < T.SHARP**2:
        return -np.inf
    return -T.SIGNAL * (2 * faults + lacks_effects)


def _explained(
    starts: Starts, score: Callable[[ModelFit], float], on_lap: Callable[[], None]
) -> list[ModelFit]:
    fits = _race(starts.first(), score, on_lap)
    return _race([*fits, *starts.against(fits[0])], score, on_lap)


def _found_on_a_part(data: Counts, chance: ModelFit, noisy: bool) -> list[ModelFit]:
    """On large data, the plain fits from some of the bags, if they win there even at even odds."""
    step = min(2 * len(data.heads) * data.features.basis.width // T.RACE_COST, 16)
    if step < 4 or not data.is_exchangeable or (part := data.some(step)).are_few:
        return []
    fits = _explained(Starts(part, chance, noisy), lambda fit: fit.evidence, lambda: None)
    if (
        any(fits[0].scales.parts)
        or fits[0].evidence < _blind_fits(part, noisy)[1].evidence + T.SIGNAL
    ):
        return []
    return [ModelFit(data, fit.parameters, fit.scales) for fit in fits if not any(fit.scales.parts)]


def _race(
    starts: Iterable[ModelFit], score: Callable[[ModelFit], float], on_lap: Callable[[], None]
) -> list[ModelFit]:
    """The fits that come near the best one, which is first. Only those that may win go on."""
    fits, bar = list(starts), -np.inf

    def may_win(fit: ModelFit) -> bool:
        return not is_settled(fit) and (fit.steps < 2 or score(fit) + T.PATIENCE * fit.pace >= bar)

    for _ in range(MOST_STEPS):
        if not any(map(may_win, fits)):
            break
        fits = [step(fit) if may_win(fit) else fit for fit in fits]
        best, *others = sorted(fits, key=score, reverse=True)
        fits, bar = [best], score(best)
        for fit in others:
            is_near = may_win(fit) or score(fit) > bar - T.SIGNAL
            if is_near and not any(_alike(fit, other) for other in fits):
                fits.append(fit)
        on_lap()
    return fits


def _alike(first: ModelFit, second: ModelFit) -> bool:
    """Whether two fits have the same explanation, and nearly the same plane."""
    a, b = first.weights, second.weights
    is_parallel = bool(a @ b >= 0.99 * np.sqrt((a @ a) * (b @ b)))
    return is_parallel and first.scales.parts == second.scales.parts


def _blind_fits(data: Counts, noisy: bool) -> tuple[ModelFit, ModelFit]:
    """The fits that ignore the features: with binomial counts, and the best with any spread."""
    features = _no_features(len(data.shares))
    totals = Totals(features.sizes, data.people.astype(np.int64), *data.totals[2:])
    blind = Counts(features, totals, data.sizes)
    binomial = settle(ModelFit(blind, logit([data.rate]), Scales(1.0, noise=float(noisy))))
    if binomial.dispersion < 0:
        return binomial, binomial
    scales = binomial.scales._replace(effect=T.EFFECT**2, context=T.EFFECT**2)
    spread = settle(ModelFit(blind, binomial.parameters, scales))
    return binomial, max(binomial, spread, key=lambda fit: fit.evidence)


def _no_features(bags: int) -> Features:
    nothing = Basis(np.zeros(1), np.zeros((1, 0)), np.zeros(0), True, np.zeros(0))
    return Features(np.zeros((bags, 1)), np.ones(bags, np.int64), nothing)
