"""The one registry of learners, for ``reproduce``, ``scaling`` and ``compare``."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from numpy.random import Generator

from llpverify.algorithms.contract import Learned, counted_chance
from llpverify.algorithms.paper import BagStream, learn_mean, learn_spectral
from llpverify.errors import InputError
from llpverify.experiments import limits
from llpverify.experiments.adapters import (
    Train,
    TrainingData,
    adapt,
    call_on_bags,
    survey,
    takes_an_array,
)
from llpverify.experiments.cells import CellData
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.limits import Workload
from llpverify.problems import Bags


@dataclass(frozen=True, eq=False)
class Learner:
    """An entry of the registry: ``name`` is for the command line, and ``label`` for tables."""

    name: str
    label: str
    load: Callable[[], Train]
    """Imports the learner and returns it, so that no trial's time includes an import."""
    limits: tuple[Callable[[Workload], str], ...] = ()
    code: str | None = ""
    """The digest of a user's code; "" for ours. None if unknown, and then no trial is kept."""
    algorithm: int | None = None
    """Which of the paper's algorithms this is. Only they need not hold all bags in memory."""
    pooled: bool = True
    law: int | Literal["LLPClassifier"] | None = None
    """What ``theory.sharp`` calls the learner, if it has a formula there."""
    effort: float = 5.0
    """The rough cost of a row, in units of drawing it, to estimate the time left."""
    most_bags: int = 10**6
    """Where ``scaling`` gives up by default."""
    given: str = ""
    """What was typed, if that is not ``name``."""
    twice: int = 0
    """So many of the first repeats are fitted and scored again, with other random numbers."""

    def refusal(self, work: Workload) -> str:
        """Why the learner does not apply to such data, or "" if it does."""
        checks = self.limits if self.algorithm else (*self.limits, limits.in_memory)
        return next((f"{self.name} {why}" for limit in checks if (why := limit(work))), "")


def _paper(algorithm: int, pooled: bool) -> Learner:
    needs = {2: [limits.through_origin], 3: [limits.through_origin, limits.informative_mean], 4: []}
    return Learner(
        f"algorithm{algorithm}" + ("" if pooled else "-printed"),
        f"A{algorithm} {'pooled' if pooled else 'printed'}",
        lambda: partial(_train_paper, algorithm, pooled),
        tuple(needs[algorithm]),
        algorithm=algorithm,
        pooled=pooled,
        law=algorithm,
        effort=0.5,
    )


def _train_paper(algorithm: int, pooled: bool, data: TrainingData, rng: Generator) -> Fitted:
    """A cell's bags come a batch at a time, so memory does not grow with their number."""
    bags: Bags | BagStream
    if isinstance(data, CellData):
        cell, batches = data.cell, data.batches if data.is_large else lambda: [data.array]
        bags = BagStream(batches, (cell.m, cell.q, cell.d), cell.k)
    else:
        bags = data.bags
    learn = learn_mean if algorithm == 3 else learn_spectral
    answer = learn(bags, rng, fit_intercept=algorithm == 4, pooled=pooled).halfspace
    return Fitted.from_halfspace(answer, len(answer.normal))


def _load_baseline(function: str, log_odds: bool = False) -> Train:
    learn = resolve_name(f"llpverify.algorithms.baselines.{function}")
    return partial(call_on_bags, learn, log_odds=log_odds)


def _field(name: str, label: str, module: str = "field", effort: float = 20) -> Learner:
    load = partial(_load_baseline, f"{module}:learn_{name.replace('-', '_')}", log_odds=True)
    return Learner(name, label, load, (limits.tuned,), effort=effort)


def _load_llp() -> Train:
    from llpverify.algorithms.likelihood.learn import infer

    def train(data: TrainingData, rng: Generator) -> Fitted:
        found = infer(data.bags, data.fit_intercept)
        fitted = Fitted.from_halfspace(found.learned.halfspace, data.bags.rows.shape[1])
        return fitted._replace(
            probabilities=lambda rows: counted_chance(fitted.margins(rows), found.rows.limits)
        )

    return train


def _load_ceiling(nonlinear: bool) -> Train:
    from llpverify.algorithms.baselines.supervised import learn_nonlinear, learn_supervised

    def train(data: TrainingData, rng: Generator) -> Fitted:
        rows, learn = data.bags.rows, learn_nonlinear if nonlinear else learn_supervised
        answer = learn(rows, data.labels, rng, fit_intercept=data.fit_intercept)
        if isinstance(answer, Learned):
            return Fitted.from_halfspace(answer.halfspace, rows.shape[1], log_odds=True)
        return Fitted.from_estimator(answer, rows[:1000])

    return train


_RANDOM = partial(_load_baseline, "random_search:learn_random")
_SDP = partial(_load_baseline, "sdp:learn_sdp")

BUILT_IN = {
    learner.name: learner
    for learner in [
        *(_paper(algorithm, pooled) for algorithm in (2, 3, 4) for pooled in (False, True)),
        Learner("random", "Random", _RANDOM, effort=1, most_bags=10**4),
        Learner("sdp", "SDP", _SDP, (limits.semidefinite,), effort=500, most_bags=2000),
        Learner("llp", "LLPClassifier", _load_llp, (limits.likelihood,), law="LLPClassifier"),
        _field("naive", "Naive"),
        _field("mean-map", "Mean map"),
        _field("invcal", "InvCal"),
        _field("alter-svm", "alter-SVM", "field.alter_svm", effort=60),
        _field("proportion-matching", "Proportion matching"),
        _field("easyllp", "EasyLLP"),
        _field("square-matching", "Square matching"),
        Learner("supervised", "Supervised", partial(_load_ceiling, False)),
        Learner("supervised-nonlinear", "Non-linear ceiling", partial(_load_ceiling, True)),
    ]
}


def find_learner(given: Any) -> Learner:
    """Look up a built-in learner, or make an entry for a user's own.

    ``given`` is a name in ``BUILT_IN``, ``FILE.py:OBJECT`` or ``MODULE:OBJECT``, each with
    ``NAME=`` in front if wished, or else the function or estimator itself.
    """
    if isinstance(given, Learner):
        return given
    if not isinstance(given, str):
        name = getattr(given, "__name__", " ".join(repr(given).split()))
        name = f"{name} (own)" if name in BUILT_IN else name
        adapt(given, name)  # Refuses what is not a learner.
        return _own(name, partial(adapt, given, name), None, takes_an_array(given))
    name, text = named(given)
    source, _, attribute = text.rpartition(":")
    if text.lower() in BUILT_IN:
        learner = BUILT_IN[text.lower()]
    elif source and attribute.isidentifier():
        learner = _own(text, *survey(source, attribute))
    else:
        raise InputError(
            f"unknown learner {text!r}: give FILE.py:NAME, MODULE:NAME, or one of "
            + ", ".join(BUILT_IN)
        )
    if name in ("", learner.name):
        return learner
    if name in (*BUILT_IN, "all"):
        raise InputError(f"{name} is a built-in name; call {text} something else")
    return replace(learner, name=name, label=name, given=given)


def find_learners(given: Any) -> list[Learner]:
    """``find_learner`` for one learner or a list of them, whose names must differ."""
    several = given if isinstance(given, list | tuple) else [given]
    learners = [find_learner(each) for each in several]
    names = [learner.name for learner in learners]
    if len(set(names)) < len(names):
        raise InputError(f"give learners with different names, got {names}")
    return learners


def label_of(name: str) -> str:
    """What tables and plots call the learner of this name."""
    return BUILT_IN[name].label if name in BUILT_IN else name


def named(given: str) -> tuple[str, str]:
    """NAME and LEARNER. They part at the last "=", unless that is in the path of a file."""
    starts = [0, *(place + 1 for place, letter in enumerate(given) if letter == "=")]
    files = (start for start in starts if Path(given[start:].rpartition(":")[0]).is_file())
    start = next(files, starts[-1])
    return given[:start][:-1].strip(), given[start:].strip()


def _own(name: str, load: Callable[[], Train], code: str | None, on_array: bool) -> Learner:
    return Learner(name, name, load, (limits.one_type,) * on_array, code)
