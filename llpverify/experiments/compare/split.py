"""One data set of a comparison: bags to learn from, and labelled rows that score the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from llpverify.algorithms.baselines.field.tuning import platt
from llpverify.arrays import Bools, Floats
from llpverify.errors import InputError
from llpverify.experiments.fitted import Fitted
from llpverify.problems import Bags
from llpverify.problems.labelled import LabelledRows

METRICS = ("accuracy", "auc", "log_loss")

LEAST_PROBABILITY = 1e-6
"""One sure mistake costs at most 13.8 nats, so that a mean log-loss stays finite."""


@dataclass(frozen=True, eq=False)
class BaggedSplit:
    """A ``TrialData``. ``labels`` are those of ``bags.rows``, for the supervised fit alone."""

    bags: Bags
    labels: Bools
    test: LabelledRows
    fit_intercept: bool
    generator: Callable[[str], Generator]
    drawing_seconds: float = 0.0

    def score(self, fitted: Fitted) -> dict[str, float]:
        """The ``METRICS`` on the test rows, and the training bags' mean size.

        Bags that are all half positive cannot tell a classifier from its opposite. As in the
        paper, the better of the two is then scored.
        """
        rows, truth = self.test.rows, self.test.labels
        predicted = fitted.labels(rows)
        if (2 * self.bags.counts == self.bags.sizes).all() and np.mean(predicted == truth) < 0.5:
            truth = ~truth
        chances = self._probabilities(fitted)
        of_truth = np.where(truth, chances, 1 - chances).clip(LEAST_PROBABILITY)
        return {
            "accuracy": np.mean(predicted == truth),
            "auc": roc_auc_score(truth, fitted.margins(rows)) if truth.std() else np.nan,
            "log_loss": -np.log(of_truth).mean(),
            "bag_size": self.bags.sizes.mean(),
        }

    def _probabilities(self, fitted: Fitted) -> Floats:
        """A learner that gives none has its margins Platt-scaled on the training bags' counts."""
        own = fitted.probabilities(self.test.rows)
        if own is not None:
            if own.min() < 0 or own.max() > 1:
                raise InputError("predict_proba gave a value outside [0, 1]")
            return own
        margins = fitted.margins(self.bags.rows)
        unit = max(float(margins.std()), float(np.abs(margins).max()) / 1e6) or 1.0
        _, slope, shift = platt(self.bags, margins / unit, shift=self.fit_intercept)
        return np.asarray(expit(slope * fitted.margins(self.test.rows) / unit + shift))
