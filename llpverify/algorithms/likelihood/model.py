"""The model and its one objective.

A row x is counted as positive with the log-odds

    logit(floor + (ceiling - floor) · σ(w·x + b)) + γ·(its bag's make-up).

The floor is 0 and the ceiling 1, unless labels flip or are missed. The bag's own Gaussian effect
then moves the log-odds of its expected share. The bag's total is its number of positives plus noise
or, rarely, a wild number, and the report is that total or a range that holds it. The parameters are
w, b, γ and the log-odds of the floor and the ceiling. The objective is the evidence.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.special import expit, logit

from llpverify.algorithms.contract import counted_chance
from llpverify.algorithms.likelihood.counts import Terms, Totals, count_likelihood
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.effects import with_effects
from llpverify.algorithms.likelihood.features import evenly
from llpverify.algorithms.likelihood.prior import Scales, log_prior
from llpverify.arrays import Floats

FLAT = 1e-8
"""The precision of the intercept: as good as none, yet the curvature stays invertible."""


class ModelFit:
    """Parameters and scales, set against data."""

    def __init__(
        self,
        data: Counts | Labels,
        parameters: Floats,
        scales: Scales,
        margins: Floats | None = None,
    ) -> None:
        self.data, self.parameters, self.scales = data, parameters, scales
        self.features, self.basis = data.features, data.features.basis
        self.steps, self.pace = 0, np.inf  # How many led here, and what the last one gained.
        width, end = self.basis.width, len(parameters) - 2 * bool(scales.flips)
        self.weights, self.context = parameters[:width], parameters[width:end]
        self.limits = (
            expit(parameters[end:].clip(-15, 15)) if scales.flips else np.array([0.0, 1.0])
        )
        self.margins = self.features.times(self.weights) if margins is None else margins
        self.terms = self._likelihood(self.log_odds(self.margins))

    def log_odds(self, margins: Floats) -> Floats:
        """Of each row being counted as positive, apart from its bag's u."""
        if self.scales.flips:
            margins = as_counted(margins, self.limits)
        if len(self.context):
            margins = margins + np.repeat(self._make_up @ self.context, self.features.sizes)
        return margins

    def _likelihood(self, z: Floats) -> Terms:
        data, scales = self.data, self.scales
        if isinstance(data, Labels):
            p = expit(z)
            spread = data.heads * p * (1 - p)
            log = data.heads * (data.shares * z - np.logaddexp(0, z))
            return Terms(log, 1 / (spread + 1e-12), z[:0], data.heads * (data.shares - p), spread)
        totals, variances = data.totals, np.full(len(data.sizes), scales.effect + 1e-6)
        if data.sample:
            variances += scales.within * data.sample.relative_misses
        kinds: Any = slice(None)
        if not self.basis.rank:  # Without features, bags of one size and report are all alike.
            first, kinds = data.kinds
            totals = Totals._make(each[first] for each in totals)
            z, variances = z[first], variances[first]
        if scales.effect or scales.within:
            terms = with_effects(totals, z, scales.noise, variances)
        else:
            terms = count_likelihood(totals, z, scales.noise)
        terms = Terms._make(each if isinstance(each, float) else each[kinds] for each in terms)
        if not scales.wild:
            return terms
        log = np.logaddexp(terms.log + np.log1p(-scales.wild), self.log_wild)
        tame = -np.expm1(self.log_wild - log)
        residual = terms.residual * np.repeat(tame, totals.sizes)
        return Terms(log, terms.precision * tame, terms.by_noise * tame, residual, *terms[4:])

    @property
    def log_wild(self) -> Floats:
        """The log-probability that each total is wild, and is reported as it was."""
        assert isinstance(self.data, Counts)
        (_, _, low, high), people = self.data.totals, self.data.people
        return np.asarray(np.log(self.scales.wild * (high - low + 1) / (people + 1)))

    @property
    def _make_up(self) -> Floats:
        if isinstance(self.data, Counts) and len(self.context):
            return self.data.make_up
        return np.zeros((len(self.features.sizes), 0))

    def _chain(self, values: Floats) -> tuple[Floats, Floats]:
        """Carry slopes by the log-odds back to the rows' margins and the other parameters."""
        features, others = self.features, self._make_up
        if others.size:
            others = others * features.totals(values)[:, None]
        if self.scales.flips:
            by_margin, by_floor, by_ceiling = self._curve_slopes
            limits = [features.totals(values * each) for each in (by_floor, by_ceiling)]
            values, others = values * by_margin, np.column_stack([others, *limits])
        return values, others

    @cached_property
    def _curve_slopes(self) -> tuple[Floats, Floats, Floats]:
        """The derivatives of a row's log-odds by its margin, and by those of the two limits."""
        (floor, ceiling), clean = self.limits, expit(self.margins)
        chances = counted_chance(self.margins, self.limits)
        above = clean / (chances * (1 - chances))
        below = 1 / (chances * (1 - chances)) - above
        by_margin = (ceiling - floor) * clean * below
        return by_margin, floor * (1 - floor) * below, ceiling * (1 - ceiling) * above

    def gradient(self) -> Floats:
        """Of the log-likelihood."""
        by_margin, others = self._chain(self.terms.residual)
        return np.append(self.features.weighted_sum(by_margin), others.sum(axis=0))

    def slopes(self) -> tuple[Floats, Floats]:
        """The gradient of each bag's expected count in standard deviations, in two parts."""
        root = np.repeat(np.sqrt(self.terms.precision), self.features.sizes)
        return self._chain(self.terms.spread * root)

    @cached_property
    def information(self) -> Floats:
        """Fisher's, in the expected counts. For bags of one row it is the logistic Hessian."""
        return self.features.gram(*self.slopes())

    def precision(self, scales: Scales) -> Floats:
        """The prior's, for each parameter.

        It is a ridge on the standardised features. Between limits that are close, the counts
        hardly fix the intercept, so it needs a prior too.
        """
        return np.concatenate(
            [
                self.basis.variances.sum() / self.basis.variances / scales.weights,
                [0.1 / scales.weights if scales.flips else FLAT] * self.basis.intercept,
                1 / np.full(len(self.context), scales.context),
                1 / np.full(2 * bool(scales.flips), scales.flips),
            ]
        )

    def cholesky(self, precision: Floats) -> Floats:
        """The upper factor of the posterior's precision, which rounding cannot make indefinite."""
        total = self.information + np.diag(precision + 1e-13 * self.information.trace())
        return np.asarray(lapack.dpotrf(total.T, overwrite_a=True)[0])

    @cached_property
    def root(self) -> Floats:
        """root @ root.T is the parameters' posterior covariance, by Laplace's approximation."""
        return self.root_under(self.scales)

    def root_under(self, scales: Scales) -> Floats:
        """The same under another prior."""
        factor = self.cholesky(self.precision(scales))
        return np.asarray(lapack.dtrtri(factor, overwrite_c=True)[0])

    def objective(self, precision: Floats) -> float:
        """The log-likelihood plus the parameters' log-prior."""
        return float(self.terms.log.sum() - precision @ self.parameters**2 / 2)

    @cached_property
    def evidence(self) -> float:
        """The log-probability of the reports and the scales, with the parameters integrated out."""
        precision = self.precision(self.scales)
        occam = np.log(self.root.diagonal() * np.sqrt(precision)).sum()
        # A flat prior on the intercept has the density of one whose standard deviation is 10.
        occam += (self.basis.intercept and not self.scales.flips) * np.log(0.1 / np.sqrt(FLAT))
        return self.objective(precision) + float(occam) + log_prior(self.scales)

    @cached_property
    def leverage(self) -> Floats:
        """The share of each bag's own error that the fit has absorbed.

        Where the bags are very many, it is small, and a sample of them gives its mean.
        """
        by_margin, others = self.slopes()
        m, width = len(others), len(self.parameters)
        matters = np.flatnonzero(self.features.totals(self.terms.spread) > 1e-6)
        chosen = matters[evenly(len(matters), max(10**7 // width**2, 256))]
        slopes = np.hstack([self.features.some_sums(by_margin, chosen), others[chosen]])
        known, leverage = squares(slopes @ self.root), np.zeros(m)
        leverage[matters] = known.sum() / max(len(known), 1)
        leverage[chosen] = known
        return leverage.clip(0, 1 - 1e-6)

    @property
    def dispersion(self) -> float:
        """By how many standard errors the counts miss the fit more than it expects (Pearson)."""
        terms, totals = self.terms, self.features.totals
        known = terms.precision * totals(terms.spread) ** 2 * (1 - self.leverage)
        excess = totals(terms.residual) ** 2 - known
        return float(excess.sum() / np.sqrt(2 * known @ known + 1e-300))

    @cached_property
    def left_out(self) -> Floats:
        """The log-probability of each report, after one Newton step that takes its bag away."""
        terms, totals = self.terms, self.features.totals
        known = terms.precision * totals(terms.spread) ** 2 + 1e-300
        share = self.leverage / (self.data.heads.clip(1) if isinstance(self.data, Labels) else 1)
        moves = totals(terms.residual) / known * share / (1 - share)
        return self._likelihood(
            self.log_odds(self.margins) - np.repeat(moves, self.features.sizes)
        ).log


def as_counted(margins: Floats, limits: Floats) -> Floats:
    """The log-odds of a positive count, if its chance stays between a floor and a ceiling."""
    return np.asarray(logit(counted_chance(margins, limits)))


def squares(vectors: Floats) -> Floats:
    """The squared length of each vector."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))
