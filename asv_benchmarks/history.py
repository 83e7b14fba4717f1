"""Measure a range of commits with asv, and publish the dashboard of all results so far.

Commits that already have their results are not measured again. Exits 1 if a benchmark failed.
"""

import argparse
import math
import platform
from pathlib import Path
from typing import Any

import commits
from scripts import run_script


def history(span: str, steps: int, pattern: str, machine: str) -> int:
    from asv.commands.publish import Publish
    from asv.console import log
    from asv.machine import Machine
    from asv.util import pick_n
    from measuring import configuration, discover

    listed = commits.git("rev-list", "--first-parent", "--end-of-options", span, "--")
    chosen = [commit for commit in listed.decode().split() if commits.has_project(commit)]
    if not chosen:
        raise ValueError(f"{span} holds no commit of the project")
    log.enable(False)
    conf, benchmarks, computer = configuration(), discover(pattern), Machine()
    vars(computer).update(Machine.get_defaults(), machine=machine)
    computer.save(conf.results_dir)
    benchmarks.save()
    picked = pick_n(chosen, steps)
    log.set_nitems(len(picked) * len(benchmarks))
    failed = [commit for commit in picked if not record(commit, benchmarks, vars(computer))]
    conf.branches = sorted({"HEAD"} if _is_behind_head(chosen[0]) else {"HEAD", chosen[0]})
    Publish.run(conf, pull=False)
    log.flush()
    print(f"To see it: python -m http.server --bind 127.0.0.1 --directory {conf.html_dir}")
    if failed:
        print(f"Benchmarks failed on {', '.join(commit[:8] for commit in failed)}.")
    return 1 if failed else 0


def record(commit: str, benchmarks: Any, machine: dict[str, str]) -> bool:
    """Measure what the commit has no results for yet, save them, and say whether nothing failed."""
    from asv.console import log
    from asv.results import Results
    from asv.runner import run_benchmarks
    from measuring import LAUNCH, build, configuration, environment

    python, folder = ".".join(platform.python_version_tuple()[:2]), configuration().results_dir
    date = 1000 * int(commits.git("log", "-1", "--format=%ct", commit))
    results = Results(machine | {"python": python}, {}, commit, date, python, f"py{python}", {})
    results.load_data(folder)
    kept = {
        name
        for name in results.get_result_keys(benchmarks)
        if all(map(_is_value, results.get_result_value(name, benchmarks[name]["params"])))
    }
    log.info(f"Commit {commit[:8]}: {len(benchmarks) - len(kept)} benchmarks to measure")
    if len(kept) == len(benchmarks):
        return True
    with commits.exported(commit) as code:
        try:
            build(code, commit[:8])
        except ValueError as error:
            log.error(str(error))
            return False
        missing = benchmarks.filter_out(kept)
        run_benchmarks(missing, environment(code), results, launch_method=LAUNCH)
    results.save(folder)
    return not any(results.errcode.values())


def _is_value(result: float | None) -> bool:
    """None is a failure. NaN is a skip, or a case that ``--bench`` left out."""
    return result is not None and not math.isnan(result)


def _is_behind_head(commit: str) -> bool:
    return commit in commits.git("rev-list", "--first-parent", "HEAD").decode().split()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("span", metavar="RANGE", nargs="?", default="HEAD", help="such as v1..main (all of HEAD)")
    add("--steps", type=int, default=10, metavar="N", help="spread N commits over the range (10)")
    add("--bench", metavar="REGEX", default="", help="only the matching benchmarks")
    add("--machine", metavar="NAME", default=platform.node(), help="its name on the dashboard")
    given = parser.parse_args()
    if given.steps < 1:
        parser.error(f"--steps must be at least 1, got {given.steps}")
    if Path(given.machine).name != given.machine or given.machine in ("", ".."):
        parser.error(f"--machine must be fit to name a folder, got {given.machine!r}")
    return history(given.span, given.steps, given.bench, given.machine)


if __name__ == "__main__":
    run_script(main)
