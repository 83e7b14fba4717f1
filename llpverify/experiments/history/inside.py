"""What a commit's worker runs. The learner's code and files must be the commit's own."""

import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from llpverify.errors import InputError
from llpverify.experiments.compare.scenarios import Scenario
from llpverify.experiments.compare.split import BaggedSplit
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.learners import Learner, find_learner
from llpverify.experiments.limits import Workload
from llpverify.experiments.trials import TrialResult, run_trial
from llpverify.workers.activity import IMPORT, calling
from llpverify.workers.loading import load_module

SHARES = (1 / 27, 1 / 9, 1 / 3, 1)
"""A learning curve has the error with these shares of a data set's bags."""

TIMED_SECONDS = 0.01
"""How long a fit and the yardstick take turns for one reading."""

_trials = count()
_read_from_checkout: list[Path] = []


class Place(NamedTuple):
    """``learner`` is SOURCE:NAME as seen from ``folder``, a folder of both checkout and export."""

    learner: str
    checkout: Path
    export: Path
    folder: Path


def attempt(place: Place, task: Callable[..., Any], *arguments: Any) -> Any:
    """The task's value, or as text the reason why the commit cannot be measured."""
    try:
        os.chdir(place.export / place.folder)
        value = task(_enter(place), *arguments)
        _refuse_copies(place, len(sys.modules))
    except (Exception, SystemExit) as error:
        value = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if _read_from_checkout:
        value = (
            f"it reads {_read_from_checkout[0]} from the checkout. Commit the file and use a "
            "relative path; if it is a module, name its folder in PYTHONPATH"
        )
    return value.replace(f"{place.export}{os.sep}", "") if isinstance(value, str) else value


def refusals(learner: Learner, cells: list[Scenario], seed: int) -> list[str]:
    return [learner.refusal(Workload.of(cell.draw(0, seed).bags)) for cell in cells]


def error(learner: Learner, cell: Scenario, repeat: int, seed: int) -> float:
    return _trial(learner, cell.draw(repeat, seed)).scores["error"]


def seconds(learner: Learner, cell: Scenario, repeat: int, seed: int) -> tuple[float, float]:
    """Those of the fit, and those of the yardstick just then."""
    result = _trial(learner, cell.draw(repeat, seed), timed=TIMED_SECONDS)
    return result.seconds, result.scores["yardstick"]


def curve(learner: Learner, cell: Scenario, repeat: int, seed: int) -> list[tuple[int, float]]:
    """Pairs (bags, error). A learner may refuse too few bags, which counts as an error of 1."""
    data, points = cell.draw(repeat, seed), []
    order = data.generator("fewer bags").permutation(len(data.bags))
    for share in SHARES:
        bags = data.bags.select(order < max(share * len(order), 2))
        with warnings.catch_warnings(action="ignore"):  # Few bags rightly cause them.
            result = run_trial(learner.load(), replace(_ErrorOnly(**vars(data)), bags=bags))
        points.append((len(bags), result.scores.get("error", 1.0)))
    return points


class _ErrorOnly(BaggedSplit):
    """The other scores of ``compare`` would take longer than a quick learner's fit."""

    def score(self, fitted: Fitted) -> dict[str, float]:
        wrong = float(np.mean(fitted.labels(self.test.rows.copy()) != self.test.labels))
        return {"error": min(wrong, 1 - wrong) if Workload.of(self.bags).balanced else wrong}


def _trial(learner: Learner, data: BaggedSplit, timed: float = 0.0) -> TrialResult:
    """A timed fit is never a first one, which may have to import or compile."""
    if reason := learner.refusal(Workload.of(data.bags)):
        raise InputError(reason)
    result = run_trial(learner.load(), _ErrorOnly(**vars(data)), timed, next(_trials) == 0)
    if result.failure:
        raise InputError(result.failure)
    return result


@cache
def _enter(place: Place) -> Learner:
    """Put the export in the checkout's place on the import path, and load the learner from it."""
    checkout, export = place.checkout, place.export
    environments = (Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix))
    others = [export, *(folder for folder in environments if checkout in folder.parents)]

    def is_checked_out(path: Path) -> bool:
        is_other = "site-packages" in path.parts or any(map(path.is_relative_to, others))
        return path.is_relative_to(checkout) and not is_other

    def watch(event: str, details: tuple[Any, ...]) -> None:
        # It only takes note, since a learner may catch an error and go on with its defaults.
        if event == "open" and not isinstance(details[0], int) and not details[2] & os.O_WRONLY:
            file = Path(os.fsdecode(details[0])).resolve()
            if is_checked_out(file) and file.is_file():
                _read_from_checkout.append(file)

    editable = [entry for entry in sys.path if is_checked_out(Path(entry).resolve())]
    moved = [export / Path(entry).resolve().relative_to(checkout) for entry in editable]
    first = [*map(str, [Path.cwd(), *moved, Path.cwd() / "src", export, export / "src"])]
    sys.path[:] = first + [entry for entry in sys.path if entry not in editable]
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, first + inherited))
    os.environ["PWD"] = str(Path.cwd())
    sys.addaudithook(watch)
    # glibc adapts to the largest block freed so far, which can double the time of the same code.
    np.empty(30 * 2**20, np.uint8)
    source, _, name = place.learner.rpartition(":")
    with calling(IMPORT):
        module = load_module(source)
    if not Path(module.__file__ or os.sep).is_relative_to(export):
        raise InputError(f"{source} would come from {module.__file__}, and not from the commit")
    if not hasattr(module, name):
        raise InputError(f"{source} defines nothing called {name}")
    return replace(find_learner(getattr(module, name)), name=place.learner)


@cache
def _refuse_copies(place: Place, modules: int) -> None:
    """Raise if a package of the commit was imported from elsewhere. ``modules`` keys the cache.

    A name alone may be a coincidence, so half of the package's imported modules must match.
    """
    files = {name: getattr(m, "__dict__", {}).get("__file__") for name, m in [*sys.modules.items()]}
    own, votes = _module_names(place.export), Counter[str]()
    for name, file in files.items():
        package = name.partition(".")[0]
        if file and not file.startswith(str(place.export)):
            votes[package] += 1 if name in own and package not in sys.stdlib_module_names else -1
    for package in (package for package, vote in votes.items() if vote >= 0):
        raise InputError(
            f"{package} came from {files.get(package)}, and not from the commit. "
            "Name the folder of the checkout that holds it in PYTHONPATH"
        )


@cache
def _module_names(export: Path) -> set[str]:
    names = set()
    for file in export.rglob("*.py"):
        top = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
        names.add(".".join(file.relative_to(top).with_suffix("").parts).removesuffix(".__init__"))
    return names
