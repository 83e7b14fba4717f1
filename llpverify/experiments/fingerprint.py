"""Digests of the code that a trial runs, so that trials of different code never meet.

A file is read once in a process, as Python imports it once: the digest describes what is loaded.
"""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec
from pathlib import Path

import llpverify
import theory

LIBRARIES = ["cvxpy", "numba", "numpy", "scikit-learn", "scipy", "scs"]

_UPPER_LAYERS = {"cli", "reports", "tabular", "verification"}
"""No trial can import these, so a change in them keeps the finished trials."""


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def own_code() -> str:
    """The source of this project, and the versions of the libraries that it computes with."""
    package, formulas = Path(llpverify.__file__).parent, Path(theory.__file__).parent
    files = [f for f in _files(package) if f.relative_to(package).parts[0] not in _UPPER_LAYERS]
    return _digest([*map(_read, files + _files(formulas)), str(library_versions()).encode()])


def user_code(source: str) -> str:
    """``FILE.py`` or ``MODULE``, with all that it imports, at the top or inside a function.

    Installed packages count by their version, and other modules by their text.
    """
    if source.endswith(".py"):  # load_module reloads an edited file, but not what it imports.
        text = Path(source).read_bytes()
        return _digest([text, *_closure(_imports(text))])
    return _digest(_closure([source.partition(".")[0]]))


def _closure(names: list[str]) -> Iterator[bytes]:
    seen = {"llpverify", "theory", "__main__", *sys.stdlib_module_names}
    for name in names:
        spec = None if name in seen else find_spec(name)
        seen.add(name)
        if spec is None:
            continue
        places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]
        if {"site-packages", "dist-packages"} & set(places[0].parts) and name in _installed():
            yield str([version(owner) for owner in sorted(_installed()[name])]).encode()
            continue
        for file in (file for place in places for file in _files(place)):
            yield _read(file)
            names += _imports(_read(file))


def _imports(text: bytes) -> list[str]:
    """The top-level names that this source imports. What does not parse imports nothing."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return []
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [str(n.module) for n in nodes if isinstance(n, ast.ImportFrom) and n.level == 0]
    return [name.partition(".")[0] for name in names]


def _files(place: Path) -> list[Path]:
    return [place] if place.is_file() else sorted(place.rglob("*.py"))


def _digest(parts: Iterable[bytes]) -> str:
    whole = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(whole).hexdigest()[:16]


_read = cache(Path.read_bytes)
_installed = cache(packages_distributions)
