"""Loading a user's own code, given as a file or as the name of a module."""

import hashlib
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType


def load_module(source: str) -> ModuleType:
    """Import ``FILE.py`` or ``MODULE``. Its neighbours, or the current folder, become importable.

    That folder is searched last, so a user's ``theory.py`` shadows nothing, and no bytecode is
    left in it. Whatever the import raises becomes a ``ValueError`` that names the source.
    """
    is_file = source.endswith(".py") or Path(source).name != source
    if is_file and not Path(source).is_file():
        raise ValueError(f"cannot load {source}: there is no such file")
    folder = str(Path(source).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return _from_file(Path(source).resolve()) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot load {source}: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = before


def _from_file(path: Path) -> ModuleType:
    """The module is named for the file's place and content, so an edited file loads afresh."""
    name = "_plugin_" + hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError("a Python file must end in .py")
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
