"""This paper, as the engine sees it."""

import re
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from llpverify.claims import _own_theory  # noqa: F401
from llpverify.claims.errata import read_errata
from llpverify.claims.implementation import ALGORITHMS, FORMULAS, guard
from llpverify.claims.strategies import MOST_CONDITION, MOST_ELL, MOST_SHIFT
from llpverify.engine.catalogue import declared_in, heading, place
from llpverify.engine.suite import Headline, Shelf, Span, Suite, Topic


@cache
def _catalogue() -> Shelf:
    """A package is a question, and each of its modules a topic. Their docstrings name them."""
    found = {}
    for package in (import_module(f"llpverify.claims.{q}") for q in ("paper", "code", "beyond")):
        names = [info.name for info in iter_modules(package.__path__, f"{package.__name__}.")]
        modules = [module for module in map(import_module, names) if declared_in(vars(module))]
        for module in sorted(modules, key=_rank):
            found[Topic(heading(package), heading(module))] = declared_in(vars(module))
    return found


def _rank(module: ModuleType) -> tuple[tuple[int, str], ...]:
    """The section or appendix in a module's name, if any, and then its middle statement."""
    places = sorted(place(claim.statement.split(", ")[0]) for claim in declared_in(vars(module)))
    middle = places[(len(places) - 1) // 2]
    part = re.search(r"\.(?:section|appendix)_([^_]+)", module.__name__)
    return (place(f" {part[1].upper()}") if part else middle), middle


PAPER = Suite(
    title="PAC Learning Linear Thresholds from Label Proportions",
    claims=_catalogue,
    errata=read_errata,
    headline=Headline(
        claims=("theorem-1.3", "theorem-1.4", "theorem-1.5"),
        title="The three theorems, with their algorithms as printed",
        note="Asked is the theorem's m, with 1 for the constant of its O(). Needed is measured.",
        sizes=("d", "q", "m"),
    ),
    functions=dict.fromkeys(ALGORITHMS, "llpverify.reference") | dict.fromkeys(FORMULAS, "theory"),
    guard=guard,
    ordinary={
        "ell": Span(0, MOST_ELL, "|ℓ| = {}"),
        "condition": Span(0, MOST_CONDITION, "condition {}"),
        "shift": Span(0, MOST_SHIFT, "a mean {} standard deviations from the origin"),
        "smallest": Span(0.01, 100, "λmin = {}"),
    },
    standards=("auto", "printed", "pooled"),
    packages=("numba", "cvxpy"),
)
