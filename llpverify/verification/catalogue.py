"""Every claim in ``llpverify.verification.claims``, by topic, and ways to name them."""

import inspect
import re
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from llpverify.verification import claims
from llpverify.verification.declaration import Claim


@cache
def topics() -> dict[str, list[Claim]]:
    """A topic is a module, under the first line of its docstring; ``claims.ORDER`` sorts them."""
    names = [module.name for module in walk_packages(claims.__path__, f"{claims.__name__}.")]
    rank = {name: place for place, name in enumerate(claims.ORDER)}
    found = {}
    for name in sorted(names, key=lambda name: rank.get(name.rpartition(".")[2], len(rank))):
        module = import_module(name)
        if declared := _declared(vars(module).values()):
            found[(inspect.getdoc(module) or name).splitlines()[0].rstrip(".")] = declared
    return found


def select(names: Iterable[str] = ()) -> list[Claim]:
    """The claims with these names, or all.

    A name is an id or a glob of ids, a statement ("Lemma B.2" or "B.2"), or an erratum ("F1").
    """
    everything = [claim for declared in topics().values() for claim in declared]
    chosen: set[str] = set()
    for name in [names] if isinstance(names, str) else names:
        found = [claim.id for claim in everything if claim.id == name] or [
            claim.id for claim in everything if _answers_to(claim, name.strip().casefold())
        ]
        if not found:
            near = get_close_matches(name, [claim.id for claim in everything])
            hint = f"did you mean {' or '.join(near)}?" if near else "`llpverify claims` lists them"
            raise ValueError(f"no claim is named {name!r}; {hint}")
        chosen.update(found)
    return [claim for claim in everything if claim.id in chosen or not chosen]


def _declared(values: Iterable[object]) -> list[Claim]:
    members = (v for value in values for v in (value if isinstance(value, list) else [value]))
    return [member for member in members if isinstance(member, Claim)]


def _answers_to(claim: Claim, name: str) -> bool:
    places = f"{claim.statement}, {claim.erratum}".casefold()
    is_place = name and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", places)
    return bool(is_place) or fnmatchcase(claim.id.casefold(), name)
