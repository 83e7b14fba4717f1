"""The modules of a user's own that this process has imported, and whether they are up to date.

They are read from ``sys.modules``, so an import counts wherever and however it was made.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from typing import NamedTuple

import psutil

from llpverify.experiments.fingerprint import changed_at, is_installed, module_code

_PLUGIN = "llpverify.workers.loading.file_"
"""``load_module`` names a file's module for its content, which the learner's digest covers."""

_NOT_OWN = {"llpverify", "theory", "__main__", "__mp_main__"}


class _Import(NamedTuple):
    package: str
    file: Path
    not_before: float
    by_learner: bool

    def is_edited(self) -> bool:
        return not self.file.exists() or self.not_before < changed_at(self.file) <= time.time()


def _process_start() -> float:
    start: float = psutil.Process().create_time()
    if sys.platform == "linux":  # psutil counts from a time of boot in whole seconds.
        start += time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) - psutil.boot_time()
    return start


class UserModules:
    """Dates the import of each module that is not from an installed package."""

    def __init__(self) -> None:
        self._imports: dict[str, _Import] = {}
        self._seen: set[str] = set()
        self._last_look = _process_start()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Run a user's learner in this, so that its imports are known to be its own."""
        self._look(by_learner=False)
        try:
            yield
        finally:
            self._look(by_learner=True)

    def digests(self) -> dict[str, str | None]:
        """A digest of each top-level package, or None if this process has an old text of it."""
        found = [each for each in self._imports.values() if each.file.exists()]
        edited = {each.package for each in found if each.is_edited()}
        packages = sorted({each.package for each in found})
        return {name: None if name in edited else self._code(name) for name in packages}

    def forget_edited(self) -> None:
        """If a learner's import was edited, have all of them imported afresh.

        Compiled modules cannot be, and what the user imported is left alone.
        """
        self._look(by_learner=False)
        found = self._imports.values()
        fixed = {each.package for each in found if not each.by_learner or each.file.suffix != ".py"}
        packages = {each.package for each in found} - fixed
        if any(each.package in packages and each.is_edited() for each in found):
            for name in list(sys.modules):
                if name.partition(".")[0] in packages or name.startswith(_PLUGIN):
                    del sys.modules[name]
            self._look(by_learner=False)
        invalidate_caches()

    def _code(self, package: str) -> str:
        """A module that no import statement would find has nothing to be checked against later."""
        return module_code(package) or "not on the path"

    def _look(self, *, by_learner: bool) -> None:
        now, modules = time.time(), sys.modules.copy()
        self._imports = {name: found for name, found in self._imports.items() if name in modules}
        for name in modules.keys() - self._seen:
            package = name.partition(".")[0]
            if package not in _NOT_OWN and not package.startswith(_PLUGIN):
                file = getattr(modules[name], "__dict__", {}).get("__file__")
                if isinstance(file, str) and not is_installed(file):
                    self._imports[name] = _Import(package, Path(file), self._last_look, by_learner)
        self._seen, self._last_look = set(modules), now


USER_MODULES = UserModules()
