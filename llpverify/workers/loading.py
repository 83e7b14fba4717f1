"""Loading a user's own code, given as a file or as the name of a module."""

import ast
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, suppress
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from llpverify.errors import InputError

__path__: list[str] = []


class _FileFinder:
    """Makes each user's file a submodule of this one, under a name that spells out its path.

    Pickle sends a function by its module's name. The processes of a user's own pool can import
    this one however they were started, and it cannot collide with another module.
    """

    @staticmethod
    def name(file: Path) -> str:
        """The name has a digest of the content too, so that an edited file loads afresh."""
        content = hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        return f"{__name__}.file_{content}_{bytes(file).hex()}"

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith(f"{__name__}.file_"):
            return None
        return spec_from_file_location(name, os.fsdecode(bytes.fromhex(name.rpartition("_")[2])))


sys.meta_path.append(_FileFinder())


def load_module(source: str) -> ModuleType:
    """Import ``FILE.py`` or ``MODULE``. Its neighbours, or the current folder, become importable.

    That folder is searched last, so it cannot replace a module that llpverify needs. If the code
    imports a neighbour whose name is taken, such as ``theory``, it is refused. No bytecode is left
    in the folder. Whatever the import raises becomes an ``InputError`` that names the source.
    """
    file = Path(source).resolve()
    is_file = source.endswith(".py") or Path(source).name != source
    if is_file and not (file.is_file() and file.suffix == ".py"):
        cause = "a Python file must end in .py" if file.is_file() else "there is no such file"
        raise InputError(f"cannot load {source}: {cause}")
    name, folder = (_FileFinder.name(file), file.parent) if is_file else (source, Path.cwd())
    if is_file and name in sys.modules:
        return sys.modules[name]
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        _refuse_hidden_neighbours([*_imports(file)] if is_file else [name.split(".")[0]], folder)
        with chdir(Path.cwd()):  # A module that changes folder must not move the caller's paths.
            return import_module(name)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {source}: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = before


def _refuse_hidden_neighbours(names: list[str], folder: Path) -> None:
    """Follow the imports through the folder, and raise at a name that would find another module."""
    seen = {"llpverify", "__main__"}
    while names:
        if (name := names.pop()) in seen:
            continue
        seen.add(name)
        if not (theirs := PathFinder.find_spec(name, [str(folder)])):
            continue
        found = find_spec(name)
        origin = found.origin if found else None
        files = [f for p in theirs.submodule_search_locations or [] for f in Path(p).rglob("*.py")]
        if theirs.origin:
            is_hidden = not origin or Path(origin).resolve() != Path(theirs.origin).resolve()
            files += [Path(theirs.origin)] if theirs.origin.endswith(".py") else []
        else:  # A folder without __init__.py gives way to any module, but ours would be a surprise.
            is_hidden = name == "theory" and bool(files)
            files = [] if origin else files
        if is_hidden:
            raise ImportError(
                f"the name {name!r} would import {origin or 'another package'}, "
                f"and not your {theirs.origin or folder / name}. Give yours another name"
            )
        names += [imported for file in set(files) for imported in _imports(file)]


def _imports(file: Path) -> Iterator[str]:
    """The top-level names that a file imports, also inside functions.

    ``modulefinder`` does this too, but fails on a folder without ``__init__.py``.
    """
    with suppress(SyntaxError, ValueError, OSError):  # The import itself will say what is wrong.
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import(names=aliases):
                    yield from (alias.name.partition(".")[0] for alias in aliases)
                case (
                    ast.ImportFrom(module=str(module), level=0)
                    | ast.Call(
                        func=ast.Name("import_module" | "__import__")
                        | ast.Attribute(attr="import_module"),
                        args=[ast.Constant(str(module)), *_],
                    )
                ):
                    yield module.partition(".")[0]
