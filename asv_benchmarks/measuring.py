"""Drive asv on a folder of code, with the libraries that are already installed.

asv's own commands install every dependency again, ask about the machine, and keep the answers
in the home folder. Its runner needs none of that.
"""

import itertools
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from asv import runner
from asv.benchmarks import Benchmarks
from asv.config import Config
from asv.environment import ExistingEnvironment
from commits import PACKAGES
from judging import Reading

HERE = Path(__file__).resolve().parent
LAUNCH = "forkserver" if sys.platform == "linux" else "spawn"


class Case(NamedTuple):
    """One of asv's benchmarks at one combination of its parameters."""

    benchmark: dict[str, Any]
    number: int
    values: tuple[str, ...]

    @property
    def name(self) -> str:
        """As asv writes it, so that ``--bench`` means the same here as there."""
        return str(self.benchmark["name"]) + (f"({', '.join(self.values)})" if self.values else "")

    @property
    def sizes(self) -> set[int]:
        """The places of its m, q and d on their axes: {0} if all are at their smallest."""
        names, axes = self.benchmark["param_names"], self.benchmark["params"]
        parameters = zip(names, axes, self.values, strict=True)
        return {axis.index(value) for name, axis, value in parameters if name in ("m", "q", "d")}

    @property
    def is_seeded(self) -> bool:
        return self.name.startswith("seeded.")

    @property
    def is_routine(self) -> bool:
        """The gate leaves out whole commands, mixed sizes, and the memory of the smallest."""
        if self.name.startswith("commands.") or len(self.sizes) > 1:
            return False
        return self.benchmark["unit"] != "bytes" or self.sizes != {0}


def configuration() -> Any:
    conf = Config.load(HERE / "asv.conf.json")
    for path in ("repo", "benchmark_dir", "env_dir", "results_dir", "html_dir"):
        setattr(conf, path, os.path.normpath(HERE / getattr(conf, path)))
    return conf


def environment(code: Path) -> Any:
    """This Python, with ``code`` ahead of the installed project."""
    conf = configuration()
    variables = conf.matrix["env_nobuild"] | {"ASV_PYTHONPATH": str(code)}
    tagged = {("nobuild", name): value for name, value in variables.items()}
    return ExistingEnvironment(conf, sys.executable, {}, tagged)


def build(code: Path, name: str) -> None:
    """Compile and import the packages. Code that fails here is broken, which is no regression."""
    folders = [str(code / package) for package in PACKAGES]
    for step in (["-m", "compileall", "-q", *folders], ["-c", f"import {', '.join(PACKAGES)}"]):
        done = subprocess.run(
            [sys.executable, *step], cwd=code, capture_output=True, text=True, timeout=60
        )
        if done.returncode:
            raise ValueError(f"{name} does not build:\n{(done.stdout + done.stderr).strip()}")


def discover(pattern: str = "") -> Any:
    """asv's list of the benchmarks in this checkout whose names match."""
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    conf = configuration()
    conf.branches = []
    found = Benchmarks.discover(conf, None, [environment(HERE.parent)], [None], regex=pattern)
    if not found:
        raise ValueError(f"no benchmark matches {pattern!r}")
    return found


def cases(pattern: str = "") -> list[Case]:
    every = [
        Case(benchmark, number, values)
        for benchmark in discover(pattern).values()
        for number, values in enumerate(itertools.product(*benchmark["params"]))
    ]
    return [case for case in every if re.search(pattern, case.name)]


class Bench:
    """Measures cases on one folder of code, each in a process of its own."""

    def __init__(self, spawner: Any, code: Path, name: str) -> None:
        self._spawner, self._code, self._name = spawner, code, name

    def read(self, case: Case, **attributes: object) -> Reading:
        """``attributes`` override the benchmark's. Of several samples, the least is the value."""
        timeout = case.benchmark.get("timeout", self._spawner.env._default_benchmark_timeout)
        benchmark = case.benchmark | {"timeout": timeout}
        found = runner.run_benchmark(benchmark, self._spawner, False, {case.number}, attributes)
        value, samples = found.result[case.number], found.samples[case.number]
        if value is None:
            return Reading(state="failed", detail=found.stderr or f"exit code {found.errcode}")
        if math.isnan(value):
            return Reading(state="skipped", detail=found.stderr or "the result was NaN")
        return Reading(min(samples or [value]))

    def preload(self) -> None:
        build(self._code, self._name)
        loaded, output = self._spawner.preimport()
        if not loaded:
            raise ValueError(f"{self._name} crashed or hung while it was imported: {output}")


@contextmanager
def bench(code: Path, name: str) -> Iterator[Bench]:
    spawner = runner.get_spawner(environment(code), str(HERE / "benchmarks"), LAUNCH)
    with closing(spawner):
        yield Bench(spawner, code, name)
