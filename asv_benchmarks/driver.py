"""Call asv's commands, and read the files that they write.

Left alone, asv would install every dependency again, ask about the machine, and keep the answers in
the home folder. Here it borrows the installed libraries, needs no network, and has its own home.
"""

import itertools
import json
import math
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from judging import AsvReading

HERE = Path(__file__).resolve().parent


class AsvCase(NamedTuple):
    """A benchmark at one combination of its parameters, which is ``number`` in asv's order."""

    name: str
    benchmark: dict[str, Any]
    number: int
    sizes: frozenset[int]
    """The places of its m, q and d on their axes: {0} if all are at their smallest."""


def choose(cases: list[AsvCase]) -> list[str]:
    """asv's options for just these cases."""
    return [f"--bench=^{re.escape(case.name)}$" for case in cases]


class Asv:
    """asv with ``home`` for its files, and ``code`` for the commits that it installs."""

    def __init__(self, home: Path, code: Path, machine: str = "here", **settings: Any) -> None:
        import_module("asv")  # So that its absence is reported plainly.
        self.home, self.machine = home, machine
        libraries = [path for path in sys.path if path.endswith("-packages")]
        install = [str(HERE / "commits.py"), "{commit}", str(code), *libraries]
        self.settings = json.loads((HERE / "asv.conf.json").read_text("utf-8")) | {
            "repo": str(HERE.parent),
            "benchmark_dir": str(HERE / "benchmarks"),
            "env_dir": str(home / "env"),
            "results_dir": str(home / "results"),
            "build_command": [],
            "uninstall_command": [],
            "install_command": [f"python {shlex.join(install)}"],
            "launch_method": "forkserver" if sys.platform == "linux" else "spawn",
        }
        self.settings |= settings
        self.variables = {
            "XDG_CACHE_HOME": str(Path.home() / ".cache"),
            "GIT_CONFIG_GLOBAL": str(Path.home() / ".gitconfig"),
            **os.environ,
            "HOME": str(home),
            "USERPROFILE": str(home),
            "ASV_PYTHONPATH": os.pathsep.join(libraries),  # There pip finds what asv asks for.
            "PIP_NO_INDEX": "1",
            "PYTHONUTF8": "1",
            "LLPVERIFY_LOSSES": str(home / "losses"),
        }
        home.mkdir(parents=True, exist_ok=True)
        (home / "asv.conf.json").write_text(json.dumps(self.settings), "utf-8")
        self.call("machine", "--yes", f"--machine={machine}")

    def call(self, *words: str, show: bool = False, **variables: str) -> tuple[int, str]:
        """Run a command. Returns its exit code and, unless that is shown, its output."""
        done = subprocess.run(
            [sys.executable, "-m", "asv", *words],
            cwd=self.home,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=None if show else subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        return done.returncode, done.stdout or ""

    def measure(self, *words: str, show: bool = False, **variables: str) -> tuple[int, str]:
        """The same for ``run`` and ``continuous``."""
        if self.settings["launch_method"] == "forkserver":
            variables["LLPVERIFY_PRELOAD"] = "1"
        options = f"--machine={self.machine}", "--show-stderr"
        return self.call(*words, *options, show=show, **variables)

    def cases(self, pattern: str) -> list[AsvCase]:
        """The cases of the checkout's suite whose names match."""
        try:
            wanted = re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
        options = "--python=same", "--bench=just-discover", f"--machine={self.machine}"
        code, output = self.call("run", *options)
        if code:
            raise ValueError(f"asv could not load the suite:\n{output}")
        listed = json.loads(Path(self.settings["results_dir"], "benchmarks.json").read_bytes())
        del listed["version"]
        found = []
        for name, benchmark in listed.items():
            axes = dict(zip(benchmark["param_names"], benchmark["params"], strict=True))
            for number, values in enumerate(itertools.product(*axes.values())):
                case = f"{name}({', '.join(values)})" if values else name
                chosen = dict(zip(axes, values, strict=True))
                sizes = frozenset(axes[size].index(chosen[size]) for size in "mqd" if size in axes)
                if wanted.search(case):
                    found.append(AsvCase(case, benchmark, number, sizes))
        if not found:
            raise ValueError(f"no benchmark matches {pattern!r}")
        return found

    def readings(self, commit: str, cases: list[AsvCase], output: str) -> list[AsvReading]:
        """What the last run measured. ``output`` is that run's, in case it came to nothing."""
        files = list(Path(self.settings["results_dir"], self.machine).glob(f"{commit[:8]}-*.json"))
        if not files:
            raise ValueError(f"asv measured nothing on {commit[:8]}:\n{output}")
        stored = json.loads(files[0].read_bytes())
        readings = []
        for case in cases:
            row = stored["results"].get(case.benchmark["name"], [])
            columns = dict(zip(stored["result_columns"], row, strict=False))
            value, samples = (
                columns[key][case.number] if columns.get(key) else None
                for key in ("result", "samples")
            )
            if value is None or math.isnan(value):
                readings.append(AsvReading(state="failed" if value is None else "skipped"))
            else:
                readings.append(
                    AsvReading(min(samples or [value]), losses=self._losses(commit, case))
                )
        return readings

    def _losses(self, commit: str, case: AsvCase) -> tuple[float, ...]:
        """asv keeps one number, so ``benchmarks.paired`` leaves each data set's loss in a file."""
        file = self.home / "losses" / commit / f"{case.name}.json"
        return tuple(json.loads(file.read_bytes())) if file.exists() else ()
