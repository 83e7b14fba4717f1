"""Digests of code, so that a kept trial is never used after the code behind it has changed.

``joblib.Memory`` watches only the text of the function that it caches, and not what that calls.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import distributions, version
from importlib.util import find_spec
from pathlib import Path

import llpverify
import theory

LIBRARIES = ["cvxpy", "numba", "numpy", "scikit-learn", "scipy", "scs"]

_UPPER_LAYERS = {"cli", "reports", "tabular", "verification", "claims", "engine"}
"""No trial can import these, so a change in them keeps the finished trials."""

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_SITES = ("site-packages", "dist-packages")


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def own_code() -> str:
    """The source of this project, and the versions of the libraries that it computes with."""
    package, formulas = Path(llpverify.__file__).parent, Path(theory.__file__).parent
    files = [f for f in _files(package) if f.relative_to(package).parts[0] not in _UPPER_LAYERS]
    texts = [file.read_bytes() for file in files + _files(formulas)]
    return digest([*texts, str(library_versions()).encode()])


def user_code(source: str) -> str:
    """The text of ``FILE.py``, or the name of ``MODULE``. Its imports have ``module_code``."""
    return digest([Path(source).read_bytes() if source.endswith(".py") else source.encode()])


def installed_code() -> str:
    """All installed packages, by the lists of their files' hashes that the installer left."""
    found = distributions(path=[place for place in sys.path if place.endswith(_SITES)])
    records = {each.read_text("RECORD") or each.version for each in found}
    return digest(record.encode() for record in sorted(records))


def is_installed(file: str) -> bool:
    """Whether a file is of the standard library or of an installed package."""
    return file.startswith(_STANDARD_LIBRARY) or any(site in file for site in _SITES)


def module_code(name: str) -> str:
    """The files that an import of this top-level module or package would find now; "" if none."""
    try:
        spec = find_spec(name)
    except ValueError, ImportError:
        spec = None
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    files = [file for place in places if place for file in _files(Path(place))]
    return digest(_file_digest(file, changed_at(file)) for file in files) if files else ""


def digest(parts: Iterable[bytes]) -> str:
    whole = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(whole).hexdigest()[:16]


def changed_at(file: Path) -> float:
    """A copy may keep an old time of modification, but not an old time of change."""
    status = file.stat()
    return max(status.st_mtime, status.st_ctime)


def _files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place] if place.exists() else []
    code = (file for file in place.rglob("*") if file.name.endswith((".py", *EXTENSION_SUFFIXES)))
    return sorted(filter(Path.is_file, code))


@cache
def _file_digest(file: Path, changed: float) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
