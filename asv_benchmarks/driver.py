"""What the three scripts share: export commits, call asv's commands, and read asv's files.

Left alone, asv would install every dependency again, ask about the machine, and keep the answers in
the home folder. Here it runs in this environment on an exported commit, and has its own home.
"""

import itertools
import json
import math
import os
import re
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, NoReturn

from judging import AsvReading

HERE = Path(__file__).resolve().parent
PACKAGES = ("llpverify", "theory")

sys.path.insert(0, str(HERE.parent))
from llpverify.experiments.history.git import Commit, Repository  # noqa: E402


def run_script(main: Callable[[Repository, Path], int]) -> NoReturn:
    """Give ``main`` a temporary folder. An error exits with 2, as 1 would mean a regression."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the folder is removed.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        with TemporaryDirectory(prefix="llpverify-", ignore_cleanup_errors=True) as folder:
            sys.exit(main(Repository(HERE), Path(folder)))
    except KeyboardInterrupt:
        problem = "interrupted"
    except ModuleNotFoundError as error:
        problem = f"{error}; install the project with pip install -e . --group dev"
    except (ValueError, OSError) as error:
        problem = str(error)
    except Exception:
        problem = traceback.format_exc()
    print(f"{Path(sys.argv[0]).name}: could not measure: {problem}", file=sys.stderr)
    sys.exit(2)


def has_project(repository: Repository, commit: Commit) -> bool:
    return {f"{package}/__init__.py" for package in PACKAGES} <= {*repository.paths(commit)}


def build(repository: Repository, commit: Commit, folder: Path) -> Path:
    """Export the commit under ``folder``, and see that its packages import."""
    if not has_project(repository, commit):  # Python would quietly import the installed ones.
        raise ValueError(f"commit {commit} lacks one of the packages {', '.join(PACKAGES)}")
    repository.export(commit.hash, code := folder / commit.hash)
    for step in (["-m", "compileall", "-q", *PACKAGES], ["-c", f"import {', '.join(PACKAGES)}"]):
        done = subprocess.run([sys.executable, *step], cwd=code, capture_output=True, timeout=120)
        if done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace").strip()
            raise ValueError(f"commit {commit} does not build:\n{output}")
    return code


class AsvCase(NamedTuple):
    """A benchmark at one combination of its parameters, which is ``number`` in asv's order."""

    name: str
    benchmark: dict[str, Any]
    number: int
    sizes: frozenset[int]
    """The places of its m, q and d on their axes: {0} if all are at their smallest."""


class Asv:
    """asv with ``home`` for its files."""

    def __init__(self, home: Path, machine: str = "here", **settings: Any) -> None:
        import_module("asv")  # So that its absence is reported plainly.
        self.home, self.machine = home, machine
        self.settings = json.loads((HERE / "asv.conf.json").read_text("utf-8")) | {
            "repo": str(HERE.parent),
            "benchmark_dir": str(HERE / "benchmarks"),
            "results_dir": str(home / "results"),
            "launch_method": "forkserver" if sys.platform == "linux" else "spawn",
            **settings,
        }
        self.variables = {
            "XDG_CACHE_HOME": str(Path.home() / ".cache"),
            "GIT_CONFIG_GLOBAL": str(Path.home() / ".gitconfig"),
            **os.environ,
            **self.settings.pop("matrix")["env_nobuild"],
            "HOME": str(home),
            "USERPROFILE": str(home),
            "PYTHONUTF8": "1",
            "LLPVERIFY_LOSSES": str(home / "losses"),
        }
        home.mkdir(parents=True, exist_ok=True)
        self.call("machine", "--yes", f"--machine={machine}")

    def call(self, *words: str, show: bool = False, **variables: str) -> tuple[int, str]:
        """Run a command. Returns its exit code and, unless that is shown, its output."""
        (self.home / "asv.conf.json").write_text(json.dumps(self.settings), "utf-8")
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

    def run(self, commit: Commit, code: Path, *words: str, show: bool = False) -> tuple[int, str]:
        """``asv run`` on the packages in ``code``, with the results filed under ``commit``."""
        self.settings["branches"] = [commit.hash]
        variables = dict.fromkeys(["ASV_PYTHONPATH", "PYTHONPATH"], str(code))
        if self.settings["launch_method"] == "forkserver":
            variables["LLPVERIFY_PRELOAD"] = "1"
        options = "--python=same", f"--set-commit-hash={commit.hash}", f"--machine={self.machine}"
        return self.call("run", *options, "--show-stderr", *words, show=show, **variables)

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

    def measure(
        self, commit: Commit, code: Path, cases: list[AsvCase], *words: str
    ) -> tuple[list[AsvReading], str]:
        """A reading of each case, and asv's output."""
        chosen = [f"--bench=^{re.escape(case.name)}$" for case in cases]
        _, output = self.run(commit, code, *words, *chosen)
        file = next(Path(self.settings["results_dir"], self.machine).glob(f"{commit}-*"), None)
        if not file:
            raise ValueError(f"asv measured nothing on {commit}:\n{output}")
        stored = json.loads(file.read_bytes())
        file.unlink()  # A later run that comes to nothing must not find this one's results.
        return [self._reading(stored, case) for case in cases], output

    def _reading(self, stored: dict[str, Any], case: AsvCase) -> AsvReading:
        """asv keeps one number, so ``benchmarks.paired`` leaves each data set's loss in a file."""
        row = stored["results"].get(case.benchmark["name"], [])
        columns = dict(zip(stored["result_columns"], row, strict=False))
        value, samples = (
            columns[key][case.number] if columns.get(key) else None for key in ("result", "samples")
        )
        if value is None or math.isnan(value):
            return AsvReading(state="failed" if value is None else "skipped")
        file = self.home / "losses" / f"{case.name}.json"
        losses = json.loads(file.read_bytes()) if file.exists() else ()
        return AsvReading(min(samples or [value]), losses=tuple(losses))
