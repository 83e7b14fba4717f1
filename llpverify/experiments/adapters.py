"""The kinds of function and estimator that can be a learner, each behind the same call."""

import inspect
import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from llpverify.arrays import Bools
from llpverify.errors import InputError
from llpverify.experiments.fingerprint import code_at, digest, imported_code
from llpverify.experiments.fitted import Fitted
from llpverify.problems import Bags, Halfspace
from llpverify.workers.loading import load_module
from llpverify.workers.pool import Loss, Pool

IMPORT_SECONDS = 120
"""How long the import of a learner may take."""


class TrainingData(Protocol):
    """What an adapter may read. Only the supervised fit reads the rows' ``labels``."""

    @property
    def bags(self) -> Bags: ...

    @property
    def fit_intercept(self) -> bool: ...

    @property
    def labels(self) -> Bools: ...


type Train = Callable[[TrainingData, Generator], Fitted]


def survey(source: str, name: str) -> tuple[Callable[[], Train], str, bool]:
    """Import a user's learner in a worker: how to load it, its digest, and ``takes_an_array``."""
    source = str(Path(source).resolve()) if source.endswith(".py") else source
    with Pool(1, lambda function: IMPORT_SECONDS) as pool:
        ((_, found),) = pool.run({"": partial(_survey, source, name)})
    if isinstance(found, Loss):
        raise InputError(f"cannot load {source}: the import {found.what}")
    return found


def _survey(source: str, name: str) -> tuple[Callable[[], Train], str, bool]:
    own, file = _imported(source, name)
    adapt(own, f"{Path(source).name}:{name}")  # Refuses what is not a learner.
    code = digest([str([file, code_at(file), sorted(imported_code().items())]).encode()])
    return partial(_load, source, name, code_at(file)), code, takes_an_array(own)


def _load(source: str, name: str, text: str) -> Train:
    own, file = _imported(source, name)
    if code_at(file) != text:
        raise InputError(f"{source} differs between the start of the sweep and a worker")
    return adapt(own, name)


def _imported(source: str, name: str) -> tuple[Any, str]:
    module = load_module(source)
    if not hasattr(module, name):
        raise InputError(f"{source} defines nothing called {name}")
    return getattr(module, name), str(vars(module).get("__file__"))


def adapt(own: Any, name: str) -> Train:
    """A user's learner behind the common call, or an error that says why it is not a learner.

    It gets a copy of the bags, since the other learners share them.
    """
    if hasattr(own, "fit"):
        _bags_keyword(own, name)
        return partial(_fit_estimator, own)
    if not callable(own):
        raise InputError(f"{name} is neither a function (bags, k, rng) nor an estimator")
    return partial(_call_on_array if takes_an_array(own) else _call_on_copy, own)


def takes_an_array(own: Any) -> bool:
    """Whether this is a function ``(bags, k, rng)``, and not ``(bags, rng, *, fit_intercept)``."""
    if hasattr(own, "fit"):
        return False
    parameters = inspect.signature(own).parameters
    return "fit_intercept" not in parameters or list(parameters).index("fit_intercept") > 2


def call_on_bags(
    learn: Callable[..., Any], data: TrainingData, rng: Generator, *, log_odds: bool
) -> Fitted:
    """Call a function that keeps the contract of ``llpverify.algorithms.contract``."""
    answer = learn(data.bags, rng, fit_intercept=data.fit_intercept)
    return Fitted.from_halfspace(_halfspace(answer), data.bags.rows.shape[1], log_odds=log_odds)


def _call_on_copy(learn: Callable[..., Any], data: TrainingData, rng: Generator) -> Fitted:
    return call_on_bags(
        lambda bags, *given, **named: learn(deepcopy(bags), *given, **named),
        data,
        rng,
        log_odds=False,
    )


def _call_on_array(learn: Callable[..., Any], data: TrainingData, rng: Generator) -> Fitted:
    bags = data.bags
    array = bags.rows.reshape(len(bags), -1, bags.rows.shape[1]).copy()
    answer = learn(array, round(bags.counts[0]), rng)
    return Fitted.from_halfspace(_halfspace(answer), array.shape[2])


def _halfspace(answer: Any) -> Halfspace:
    """From a ``Learned``, a pair (normal, offset), or a normal alone."""
    answer = getattr(answer, "halfspace", answer)
    is_pair = isinstance(answer, tuple | list) and len(answer) == 2 and np.ndim(answer[0]) > 0
    return Halfspace(*answer) if is_pair else Halfspace(answer)


def _fit_estimator(estimator: Any, data: TrainingData, rng: Generator) -> Fitted:
    from sklearn.base import clone

    from llpverify.estimators.base import UndeterminedWarning

    model = estimator() if isinstance(estimator, type) else clone(estimator, safe=False)
    seed, bags = int(rng.integers(2**31)), data.bags
    parts = model.get_params().values() if hasattr(model, "get_params") else ()
    for part in (model, *parts):
        if hasattr(part, "random_state"):
            part.random_state = seed
    shares = np.repeat(bags.counts / bags.sizes, bags.sizes)
    ids = np.repeat(np.arange(len(bags)), bags.sizes)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UndeterminedWarning)  # The trial measures the truth.
        model.fit(bags.rows.copy(), shares, **{_bags_keyword(model, "the estimator"): ids})
    return Fitted.from_estimator(model, bags.rows[:1000])


def _bags_keyword(estimator: Any, name: str) -> str:
    """The keyword that carries the bags' ids. A pipeline hands them to its last step."""
    from sklearn import get_config
    from sklearn.pipeline import Pipeline

    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        step, last = estimator.steps[-1]
        return f"{step}__{_bags_keyword(last, name)}"
    if not _takes_bags(estimator):
        raise InputError(f"{name} cannot learn from bags: it needs a method fit(X, y, bags=ids)")
    return "bags"


def _takes_bags(estimator: Any) -> bool:
    """scikit-learn's own ``fit`` methods take any keyword, but only to hand it to their parts."""
    parameters = inspect.signature(estimator.fit).parameters.values()
    if any(p.name == "bags" for p in parameters):
        return True
    if not any(p.kind is p.VAR_KEYWORD for p in parameters):
        return False
    if not estimator.fit.__module__.startswith("sklearn."):
        return True
    parts = () if isinstance(estimator, type) else estimator.get_params().values()
    return any(hasattr(part, "fit") and _takes_bags(part) for part in parts)
