"""Digests of code, so that a kept trial is never used after the code behind it has changed.

``joblib.Memory`` watches only the text of the function that it caches, and not what that calls.
"""

import hashlib
import sys
import sysconfig
import time
from collections.abc import Iterable
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import distributions, version
from pathlib import Path

import llpverify
import theory

LIBRARIES = ["cvxpy", "numba", "numpy", "scikit-learn", "scipy", "scs"]

_UPPER_LAYERS = {"cli", "reports", "tabular", "verification", "claims", "engine"}
"""No trial can import these, so a change in them keeps the finished trials."""

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_SITES = ("site-packages", "dist-packages")
_NOT_THEIRS = {"llpverify", "theory", "__main__", "__mp_main__"}
_STARTED = time.time()


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def own_code() -> str:
    """The source of this project, and the versions of the libraries that it computes with."""
    package, formulas = Path(llpverify.__file__).parent, Path(theory.__file__).parent
    files = [f for f in _files(package) if f.relative_to(package).parts[0] not in _UPPER_LAYERS]
    texts = [file.read_bytes() for file in files + _files(formulas)]
    return digest([*texts, str(library_versions()).encode()])


def installed_code() -> str:
    """All installed packages, by the lists of their files' hashes that the installer left."""
    found = distributions(path=[place for place in sys.path if place.endswith(_SITES)])
    records = {each.read_text("RECORD") or each.version for each in found}
    return digest(record.encode() for record in sorted(records))


def imported_code() -> dict[str, str | None]:
    """The place and digest of each module or package that this worker imported, unless installed.

    The digest is None if a file has changed since the worker started, as it may hold the old text.
    """
    found: dict[str, str | None] = {}
    for name, module in sys.modules.copy().items():
        about = {} if "." in name or name in _NOT_THEIRS else getattr(module, "__dict__", {})
        for place in filter(None, about.get("__path__") or [about.get("__file__")]):
            if not (place.startswith(_STANDARD_LIBRARY) or any(site in place for site in _SITES)):
                times = map(_changed_at, _files(Path(place)))
                is_edited = any(_STARTED < at <= time.time() for at in times)
                found[place] = None if is_edited else code_at(place)
    return found


def code_at(place: str) -> str:
    """The digest of a module's file, or of the code in a package's folder."""
    return digest(_file_digest(file, _changed_at(file)) for file in _files(Path(place)))


def digest(parts: Iterable[bytes]) -> str:
    whole = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(whole).hexdigest()[:16]


def _changed_at(file: Path) -> float:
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
