"""Losses on data sets that are the same for every commit, so that the gate can pair them."""

import json
import os
import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from .support import Benchmark, feature, positives


class Seeded(Benchmark):
    """``seed`` is for the code that is measured. Another seed stands for another random stream."""

    seed = 0
    timeout = 300


class Paired(Seeded):
    most = int(os.environ.get("LLPVERIFY_SETS", 10**6))
    """The smoke run uses few data sets."""

    def losses(self, loss: Callable[[Generator, Generator], float], sets: int) -> list[float]:
        """``loss`` draws its data from the first generator, and learns with the second."""
        rng = np.random.default_rng([self.seed, 1])
        return [loss(np.random.default_rng(index), rng) for index in range(min(sets, self.most))]


def mean_loss(unit: str) -> Callable[[Callable[..., Any]], Callable[..., float]]:
    """Make a ``track_`` benchmark of a method that returns one loss a data set.

    asv gets the mean. The losses go to a file, if the gate has asked for them.
    """

    def decorate(measure: Callable[..., Any]) -> Callable[..., float]:
        @wraps(measure)
        def mean(self: Paired, *parameters: Any) -> float:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # Weak fits rightly warn.
                losses = np.array(measure(self, *parameters), dtype=float)
            if not ((losses >= 0) & (losses < np.inf)).all():
                raise ValueError(f"a loss must be finite and not negative, got {losses.mean()}")
            if "LLPVERIFY_LOSSES" in os.environ:
                name = f"seeded.{type(self).__name__}.{measure.__name__}"
                name += f"({', '.join(map(repr, parameters))})" if parameters else ""
                folder = Path(os.environ["LLPVERIFY_LOSSES"])
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{name}.json").write_text(json.dumps(losses.tolist()))
            return float(losses.mean())

        vars(mean).update(unit=unit)
        return mean

    return decorate


def gaussian_bags(
    m: int, q: int, d: int, family: str, data: Generator, *, independent: bool = False
) -> tuple[Any, Any, Any]:
    """A problem, its bags of shape (m, q, d), and their counts.

    They are not drawn by the commit's oracle, since a change to that would undo the pairing.
    """
    rotation = np.linalg.qr(data.standard_normal((d, d))).Q
    root = rotation if family == "standard" else rotation * data.uniform(1, 3, (d, 1))
    mean, ell = (data.standard_normal(d), data.uniform(-1, 1)) if family == "general" else (0, 0)
    labels = data.permuted(np.tile(np.arange(q) < positives(q), (m, 1)), axis=1)
    if independent:
        labels = data.random((m, q)) < ndtr(-ell)
    z, signs = data.standard_normal((m * q, d)), np.where(labels.ravel(), -1, 1)
    z[:, 0] = signs * ndtri(ndtr(z[:, 0]) * np.where(signs < 0, ndtr(-ell), ndtr(ell)))
    normal, mean = np.linalg.inv(root)[0], np.zeros(d) + mean
    problem = feature("llpverify.problems", "Problem")(
        mean, root @ root.T, normal, -ell - normal @ mean
    )
    return problem, (z @ root.T + mean).reshape(m, q, d), labels.sum(axis=1)


def bag_shares(labels: Any, ids: Any) -> Any:
    """For each row, the share of positives in its bag. ``ids`` count from 0."""
    return np.bincount(ids, labels)[ids] / np.bincount(ids)[ids]
