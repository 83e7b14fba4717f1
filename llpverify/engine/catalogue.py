"""Finding claims by name, in a suite and in a user's file."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType

from llpverify.engine.declaration import Claim
from llpverify.engine.settings import MOST_CLAIMS
from llpverify.engine.suite import Shelf, Suite, Topic
from llpverify.errors import InputError
from llpverify.workers.loading import load_module

type Names = str | Claim | Iterable[str | Claim]

OWN_QUESTION = "Are your claims true?"


def arrange(suite: Suite, names: Names = (), claims: str | None = None) -> Shelf:
    """The named claims by topic. A ``Claim`` among the names stands for itself.

    Names are looked up in the module ``claims`` first. The suite's are loaded only if needed.
    """
    names = as_list(names)
    shelves = [suite.claims] if claims is None else [lambda: _from_source(claims), suite.claims]
    if not names:
        return shelves[0]()
    chosen = {id(claim): claim for name in names for claim in _named(name, shelves)}
    arranged: Shelf = {}
    for shelf in shelves:
        for topic, declared in (shelf() if chosen else {}).items():
            if found := [chosen.pop(id(claim)) for claim in declared if id(claim) in chosen]:
                arranged[topic] = found
    if chosen:
        arranged[Topic(OWN_QUESTION, "Your claims")] = list(chosen.values())
    _check_distinct(flat(arranged))
    return arranged


def flat(shelf: Shelf) -> list[Claim]:
    return [claim for claims in shelf.values() for claim in claims]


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


def _from_source(source: str) -> Shelf:
    module = load_module(source)
    if not (declared := declared_in(vars(module))):
        raise InputError(f"{source} has no claim at its top level; declare one with @claim")
    _check_distinct(declared)
    return {Topic(OWN_QUESTION, heading(module) or Path(source).name): declared}


def heading(module: ModuleType) -> str:
    return (inspect.getdoc(module) or "").partition("\n")[0].rstrip(".")


def _check_distinct(claims: list[Claim]) -> None:
    if len(claims) > MOST_CLAIMS:
        raise InputError(f"one run takes at most {MOST_CLAIMS} claims, got {len(claims)}")
    if repeated := [id for id, times in Counter(claim.id for claim in claims).items() if times > 1]:
        raise InputError(f"two claims have the id {repeated[0]!r}")


def _named(name: str | Claim, shelves: list[Callable[[], Shelf]]) -> list[Claim]:
    if isinstance(name, Claim):
        return [name]
    if not isinstance(name, str):
        raise InputError(f"expected a claim or its name, got {name!r}; did you forget @claim?")
    ids = []
    for shelf in shelves:
        claims = flat(shelf())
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
