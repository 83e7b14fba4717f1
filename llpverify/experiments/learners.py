"""The learners of an experiment: the built-in ones by name, and a user's own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper import BagStream, learn_mean, learn_spectral
from llpverify.experiments.cells import DataSet
from llpverify.experiments.fingerprint import user_code
from llpverify.plugins import load_module
from llpverify.problems import Halfspace

Learn: TypeAlias = Callable[[DataSet, Generator], Halfspace]


@dataclass(frozen=True, eq=False)
class Learner:
    """``load()`` imports the learner and returns it, so that no trial's time includes an import.

    ``code`` is the digest of a user's code, or None if it is unknown and no trial may be kept.
    ``effort`` is the rough cost of a row, in units of drawing it; it only serves the time left.
    """

    name: str
    label: str
    load: Callable[[], Learn]
    code: str | None = ""
    algorithm: int | None = None
    pooled: bool = True
    effort: float = 5.0
    most_bags: int = 10**6


def _paper(algorithm: int, pooled: bool) -> Learner:
    return Learner(
        f"algorithm{algorithm}" + ("" if pooled else "-printed"),
        f"A{algorithm} {'pooled' if pooled else 'printed'}",
        partial(partial, _streamed, algorithm, pooled),
        algorithm=algorithm,
        pooled=pooled,
        effort=0.5,
    )


def _streamed(algorithm: int, pooled: bool, data: DataSet, rng: Generator) -> Halfspace:
    cell, learn = data.cell, learn_mean if algorithm == 3 else learn_spectral
    batches = data.batches if data.is_large else lambda: [data.array]
    bags = BagStream(batches, (cell.m, cell.q, cell.d), cell.k)
    return learn(bags, rng, fit_intercept=algorithm == 4, pooled=pooled).halfspace


def _on_any_bags(module: str, function: str) -> Learn:
    learn = getattr(import_module(f"llpverify.algorithms.{module}"), function)

    def adapted(data: DataSet, rng: Generator) -> Halfspace:
        halfspace: Halfspace = learn(data.bags, rng, fit_intercept=data.cell.offset).halfspace
        return halfspace

    return adapted


BUILT_IN = {
    learner.name: learner
    for learner in [
        *(_paper(algorithm, pooled) for algorithm in (2, 3, 4) for pooled in (False, True)),
        Learner(
            "random",
            "Random",
            partial(_on_any_bags, "baselines.random_search", "learn_random"),
            effort=1,
            most_bags=10**4,
        ),
        Learner(
            "sdp",
            "SDP",
            partial(_on_any_bags, "baselines.sdp", "learn_sdp"),
            effort=500,
            most_bags=2000,
        ),
        Learner("llp", "LLPClassifier", partial(_on_any_bags, "likelihood", "learn_likelihood")),
    ]
}


def find_learner(given: Any) -> Learner:
    """A built-in name, ``FILE.py:NAME``, ``MODULE:NAME``, or the function or estimator itself.

    A function is called as ``function(bags, k, rng)``, like ``reference.learn_general``, and
    returns a normal or (normal, offset). An estimator is fitted like ``LLPClassifier``.
    """
    if isinstance(given, Learner):
        return given
    if not isinstance(given, str):
        name = getattr(given, "__name__", repr(given))
        _adapt(given, name)
        return Learner(name, name, partial(_adapt, given, name), code=None)
    if given.lower() in BUILT_IN:
        return BUILT_IN[given.lower()]
    source, _, name = given.rpartition(":")
    if not source or not name.isidentifier():
        raise ValueError(
            f"unknown learner {given!r}: give FILE.py:NAME, MODULE:NAME, or one of "
            + ", ".join(BUILT_IN)
        )
    _adapt(_attribute(source, name), given)
    source = str(Path(source).resolve()) if source.endswith(".py") else source
    code = user_code(source)
    return Learner(given, given, partial(_load_checked, source, name, code), code)


def _attribute(source: str, name: str) -> Any:
    module = load_module(source)
    if not hasattr(module, name):
        raise ValueError(f"{source} defines nothing called {name}")
    return getattr(module, name)


def _load_checked(source: str, name: str, code: str) -> Learn:
    own = _attribute(source, name)
    if user_code(source) != code:
        raise ValueError(
            f"{source}, or something that it imports, differs between the start of the sweep and "
            "a worker. Restart any Dask workers, and run the sweep again"
        )
    return _adapt(own, name)


def _adapt(own: Any, name: str) -> Learn:
    """A user's learner gets a copy of the bags, since other learners share them."""
    if hasattr(own, "fit"):
        return partial(_fit, own)
    if not callable(own):
        raise ValueError(f"{name} is neither a function (bags, k, rng) nor an estimator")
    return partial(_call, own)


def _call(function: Callable[..., Any], data: DataSet, rng: Generator) -> Halfspace:
    result = function(data.array.copy(), data.cell.k, rng)
    is_pair = isinstance(result, tuple | list) and len(result) == 2 and np.ndim(result[0]) > 0
    return Halfspace(*result) if is_pair else Halfspace(result)


def _fit(estimator: Any, data: DataSet, rng: Generator) -> Halfspace:
    from sklearn.base import clone

    model = estimator() if isinstance(estimator, type) else clone(estimator, safe=False)
    if hasattr(model, "random_state"):
        model.random_state = int(rng.integers(2**31))
    cell, rows = data.cell, data.bags.rows.copy()
    model.fit(rows, np.full(len(rows), cell.k / cell.q), bags=np.arange(len(rows)) // cell.q)
    return Halfspace(np.ravel(model.coef_), np.asarray(model.intercept_).item())
