"""The code under test: a suite's functions, or a user's in their place, behind the same guards."""

import ast
import traceback
from contextlib import nullcontext
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from llpverify.engine.declaration import Function, Tried
from llpverify.engine.suite import Suite
from llpverify.errors import InputError
from llpverify.workers import activity
from llpverify.workers.loading import load_module


class Fault(Exception):
    """A function of the implementation broke its interface."""

    def __init__(self, function: str, finding: str) -> None:
        super().__init__(f"{function} {finding}")
        self.function = function


class Implementation:
    """The suite's functions by name. Those that the module at ``source`` has are taken from it."""

    def __init__(self, suite: Suite, source: str | None = None) -> None:
        self.suite, self.tried = suite, Tried()
        self.theirs = (
            _found_in(load_module(source), tuple(suite.functions), source) if source else {}
        )

    def __getitem__(self, name: str) -> Function:
        if name not in self.suite.functions:
            raise TypeError(f"its argument {name} is neither a parameter nor a known function")
        return self.suite.guard(name, partial(self._call, name), self.tried)

    def _call(self, name: str, *arguments: Any) -> Any:
        is_theirs = name in self.theirs
        function = self.theirs.get(name) or getattr(import_module(self.suite.functions[name]), name)
        # Ours are spared the cost of a copy: they get views that cannot be written to.
        guard = np.copy if is_theirs else _read_only
        copies = [guard(a) if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            with activity.calling(name) if is_theirs else nullcontext():
                returned = function(*copies)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Fault(name, _raised(error, function)) from error
        for position, (given, copy) in enumerate(zip(arguments, copies, strict=True), 1):
            if is_theirs and copy is not given and not np.array_equal(given, copy):
                raise Fault(name, f"mutated its input: it modified argument {position} in place")
        return returned


@cache
def _found_in(module: ModuleType, known: tuple[str, ...], source: str) -> dict[str, Function]:
    """A misspelt function would go untested, and the run would pass without it."""
    found = {name: getattr(module, name) for name in known if callable(getattr(module, name, None))}
    absent = [name for name in known if name not in found]
    for name in sorted(_never_called(module) - set(known)):
        if near := get_close_matches(name.casefold(), absent, n=1, cutoff=0.8):
            raise InputError(
                f"{source} has {name}, which no claim calls. Did you mean {near[0]}? "
                "If not, start its name with an underscore"
            )
    if not found:
        raise InputError(f"{source} has none of the known functions: {', '.join(known)}")
    return found


def _never_called(module: ModuleType) -> set[str]:
    """The public functions that a module's source names, and that are no helpers of its own."""
    file = Path(getattr(module, "__file__", None) or "")
    named, used = set[str](), set[str]()
    for node in ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else "")):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.FunctionDef(name=name):
                named.add(name)
            case ast.alias():
                named.add(node.asname or node.name)
    return {n for n in named - used if n[0] != "_" and callable(getattr(module, n, None))}


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


def _raised(error: BaseException, function: Function) -> str:
    """The exception, and the last line that it passed in the function's own file."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    where = f" ({Path(file).name}, line {lines[-1]})" if lines else ""
    return f"raised {type(error).__name__}: {error}{where}"
