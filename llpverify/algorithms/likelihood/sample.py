"""Bags whose rows are only a sample: stand-ins for their unseen people.

The mean of n rows is a noisy measure of their bag's mean, and would flatten every slope. So the
unseen people are placed about the mean's best linear predictor, which shrinks it by its reliability
B(B + W/n)⁻¹. B and W are the covariances between and within bags (regression calibration).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.features import dense, golden, heads_of, moments
from llpverify.algorithms.whitening import whitening
from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.problems import Bags

MOST_VALUES = 2 * 10**8
"""The stand-ins are dense, and so many values take 1.6 GB."""


class Sample(NamedTuple):
    """What sampling leaves unknown, along axes on which B and W are both diagonal."""

    loadings: Floats  # These times a normal give its part along each axis.
    misses: Floats  # By bag and axis: the variance of the bag's true mean about the predicted one.
    reliabilities: Floats
    errors: Floats  # The standard errors of those.

    @property
    def relative_misses(self) -> Floats:
        return np.asarray(self.misses.sum(axis=1) / (self.misses.sum() / len(self.misses) + 1e-300))

    def variance(self, normal: Floats) -> float:
        """That of a bag's true mean margin about the predicted one, averaged over the bags."""
        return float(self.misses.mean(axis=0) @ (self.loadings @ normal) ** 2)

    def relative_error(self, normal: Floats) -> float:
        """That of the reliability along a normal, and so of the slope."""
        parts = (self.loadings @ normal) ** 2
        return float(parts @ self.errors / (parts @ self.reliabilities + 1e-300))


def completed(bags: Bags) -> tuple[Bags, Bools | slice, Sample | None]:
    """The whole bags, which of their rows are the given ones, and what is left unknown."""
    if bags.populations is None or (bags.populations <= bags.people * (1 + 1e-6)).all():
        return bags, slice(None), None
    heads, n, m, k = heads_of(bags), bags.people + (bags.people == 0), len(bags), T.STAND_INS
    if m * k * bags.rows.shape[1] > MOST_VALUES:
        raise InputError(
            f"with sampled rows, the bags times the features may be at most {MOST_VALUES // k:,}"
        )
    unseen = (bags.populations - n).clip(0) * (bags.people > 0)
    owner = np.repeat(np.arange(m), bags.sizes)
    means = dense(sparse.csr_array((heads / n[owner], (owner, np.arange(len(heads))))) @ bags.rows)
    mean, covariance = moments(bags.rows, heads, means[n.argmax()])
    axes = whitening(covariance, mean)
    places = (means - mean) @ axes
    shares, rotation = np.linalg.eigh(places.T * bags.people @ places / heads.sum())
    axes, places = axes @ rotation, places @ rotation
    loadings = (covariance @ axes).T

    # One-way analysis of variance. If no bag has two people, all variance is between the bags.
    freedom, usual = np.maximum([m - 1, n.sum() - m], 1), n.sum() - n @ n / n.sum() + 1e-9
    among, within = np.array([shares, 1 - shares]).clip(1e-12) * n.sum() / freedom[:, None]
    between = (among - within).clip(0) * freedom[0] / usual
    trust = between / (between + within / n[:, None])
    misses = (unseen / (n + unseen))[:, None] ** 2 * (1 - trust) * between
    reliabilities = trust.mean(axis=0)
    sample = Sample(loadings, misses, reliabilities, (1 - reliabilities) * sum(2 / freedom) ** 0.5)

    # The stand-ins scatter as people of any bag do, and are then given the covariance W. Chance
    # differences in their spread would pass for signal, and flatten the slopes too.
    picked = np.cumsum(heads).searchsorted(golden(m * k) * heads.sum())
    apart = (dense(bags.rows[picked]) - means[owner[picked]]) @ axes / np.sqrt(within)
    apart = apart.reshape(m, k, -1)
    left, _, right = np.linalg.svd(apart - apart.mean(axis=1, keepdims=True), full_matrices=False)
    apart = left @ right * np.sqrt(max(k, len(within)) * within)
    many = np.diff(np.minimum(np.ceil(np.outer(unseen, np.arange(k + 1) / k)), unseen[:, None]))
    centres = np.einsum("jk,jkd->jd", many / (unseen[:, None] + 1e-300), apart)
    extra = mean + (apart + (trust * places - centres)[:, None]) @ loadings

    order = np.argsort(np.append(owner, np.repeat(np.arange(m), k)), kind="stable")
    parts = [bags.rows, extra.reshape(m * k, -1)]
    rows = sparse.vstack(parts, "csr") if sparse.issparse(bags.rows) else np.vstack(parts)
    factor = 1 + unseen / n
    whole = Bags(rows[order], bags.sizes + k, bags.counts * factor, np.append(heads, many)[order])
    upper = None if bags.upper is None else bags.upper * factor
    return replace(whole, upper=upper, noisy=bags.noisy), order < len(heads), sample
