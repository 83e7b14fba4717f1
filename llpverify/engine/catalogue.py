"""The claims, by the question that they answer and in the paper's order, and ways to name them."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from llpverify.claims import beyond, code, paper
from llpverify.engine.declaration import Claim
from llpverify.engine.results import Topic
from llpverify.engine.settings import MOST_CLAIMS
from llpverify.errors import InputError
from llpverify.plugins import load_module

type Names = str | Claim | Iterable[str | Claim]

OWN_QUESTION = "Are your claims true?"


def select(names: Names = (), claims: str | None = None) -> list[Claim]:
    """Find claims by name, in the order of the catalogue.

    Parameters
    ----------
    names : str or iterable of str
        Each is an id, a glob of ids, a statement ("Lemma B.2" or "B.2"), or an erratum ("F1").
        With no name, all the claims are returned.
    claims : str, optional
        ``FILE.py`` or a module with claims of your own. Names are looked up there first, and with
        no name only its claims are returned.

    Returns
    -------
    list of Claim

    Examples
    --------
    >>> [claim.id for claim in select(["kappa?"])]
    ['kappa1', 'kappa2', 'kappa3']
    """
    return [claim for chosen in arrange(names, claims).values() for claim in chosen]


def arrange(names: Names = (), claims: str | None = None) -> dict[Topic, list[Claim]]:
    """What ``select`` returns, by topic. A ``Claim`` among the names stands for itself."""
    names = as_list(names)
    shelves = [_catalogue()] if claims is None else [_from_source(claims), _catalogue()]
    if not names:
        return shelves[0]
    chosen = {id(claim): claim for name in names for claim in _named(name, shelves)}
    arranged: dict[Topic, list[Claim]] = {}
    for topic, declared in (entry for shelf in shelves for entry in shelf.items()):
        if found := [chosen.pop(id(claim)) for claim in declared if id(claim) in chosen]:
            arranged[topic] = found
    if chosen:
        arranged[Topic(OWN_QUESTION, "Your claims")] = list(chosen.values())
    _check_distinct([claim for found in arranged.values() for claim in found])
    return arranged


def as_list(names: Names) -> list[str | Claim]:
    return [names] if isinstance(names, str | Claim) else list(names)


def declared_in(namespace: dict[str, object]) -> list[Claim]:
    """The claims at the top level of a module, alone or in a list."""
    members = (v for it in namespace.values() for v in (it if isinstance(it, list) else [it]))
    return list({id(member): member for member in members if isinstance(member, Claim)}.values())


def place(statement: str) -> tuple[int, str]:
    """A key for the paper's order: algorithms, then sections and appendices, then the unnumbered.

    >>> sorted(["Lemma E.10", "Lemma E.9", "Theorem 1.3"], key=place)
    ['Theorem 1.3', 'Lemma E.9', 'Lemma E.10']
    """
    number = re.search(r" (\d[\d.]*|[A-Z](\.\d+)*)$", statement)
    if number is None or statement.startswith("Algorithm"):
        rank, text = (0 if number else 2), statement
    else:
        rank, text = 1, number[1]
    return rank, re.sub(r"\d+", lambda digits: digits[0].zfill(4), text)


@cache
def _catalogue() -> dict[Topic, list[Claim]]:
    """A package is a question, and each of its modules a topic. Their docstrings name them."""
    found = {}
    for package in (paper, code, beyond):
        names = [info.name for info in iter_modules(package.__path__, f"{package.__name__}.")]
        modules = [module for module in map(import_module, names) if declared_in(vars(module))]
        for module in sorted(modules, key=_rank):
            found[Topic(_heading(package), _heading(module))] = declared_in(vars(module))
    return found


def _rank(module: ModuleType) -> tuple[tuple[int, str], ...]:
    """The section or appendix in a module's name, if any, and then its middle statement."""
    places = sorted(place(claim.statement.split(", ")[0]) for claim in declared_in(vars(module)))
    middle = places[(len(places) - 1) // 2]
    part = re.search(r"\.(?:section|appendix)_([^_]+)", module.__name__)
    return (place(f" {part[1].upper()}") if part else middle), middle


def _from_source(source: str) -> dict[Topic, list[Claim]]:
    module = load_module(source)
    if not (declared := declared_in(vars(module))):
        raise InputError(f"{source} has no claim at its top level; declare one with @claim")
    _check_distinct(declared)
    return {Topic(OWN_QUESTION, _heading(module) or Path(source).name): declared}


def _heading(module: ModuleType) -> str:
    return (inspect.getdoc(module) or "").partition("\n")[0].rstrip(".")


def _check_distinct(claims: list[Claim]) -> None:
    if len(claims) > MOST_CLAIMS:
        raise InputError(f"one run takes at most {MOST_CLAIMS} claims, got {len(claims)}")
    if repeated := [id for id, times in Counter(claim.id for claim in claims).items() if times > 1]:
        raise InputError(f"two claims have the id {repeated[0]!r}")


def _named(name: str | Claim, shelves: list[dict[Topic, list[Claim]]]) -> list[Claim]:
    if isinstance(name, Claim):
        return [name]
    if not isinstance(name, str):
        raise InputError(f"expected a claim or its name, got {name!r}; did you forget @claim?")
    ids = []
    for shelf in shelves:
        claims = [claim for declared in shelf.values() for claim in declared]
        ids += [claim.id for claim in claims]
        if found := [claim for claim in claims if claim.id == name] or [
            claim for claim in claims if _answers_to(claim, name.strip().casefold())
        ]:
            return found
    near = get_close_matches(name, ids)
    hint = f"did you mean {' or '.join(near)}?" if near else "`llpverify claims` lists them"
    raise InputError(f"no claim is named {name!r}; {hint}")


def _answers_to(claim: Claim, name: str) -> bool:
    places = f"{claim.statement}, {claim.erratum}".casefold()
    is_place = name and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", places)
    return bool(is_place) or fnmatchcase(claim.id.casefold(), name)
