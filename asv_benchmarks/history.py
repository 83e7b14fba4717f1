"""Measure a range of commits with asv, and publish the dashboard of all results so far.

A benchmark that already has its result is not measured again. Exits 1 if a benchmark failed.
"""

import argparse
import platform
from pathlib import Path

from driver import HERE, Asv, build, has_project, run_script

from llpverify.experiments.history.git import Repository, evenly


def main(repository: Repository, folder: Path) -> int:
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
    line = [
        commit for commit in repository.span(given.span).line if has_project(repository, commit)
    ]
    if not line:
        raise ValueError(f"{given.span} holds no commit of the project")
    kept = {f"{name}_dir": str(HERE / ".asv" / name) for name in ("results", "html")}
    asv, failed = Asv(folder, given.machine, **kept), 0
    asv.cases(given.bench)
    for commit in (line[place] for place in evenly(len(line), given.steps)):
        try:
            code, options = build(repository, commit, folder), [f"--bench={given.bench}"]
            failed |= asv.run(commit, code, *options, "--skip-existing-successful", show=True)[0]
        except ValueError as error:
            print(error)
            failed = 1
    is_behind = line[-1].hash in repository.git("rev-list", "--first-parent", "HEAD")
    asv.settings["branches"] = ["HEAD"] if is_behind else ["HEAD", line[-1].hash]
    if asv.call("publish", "--no-pull", show=True)[0]:
        raise ValueError("asv could not publish the dashboard")
    print(f"To see it: python -m http.server --bind 127.0.0.1 --directory {kept['html_dir']}")
    return 1 if failed else 0


if __name__ == "__main__":
    run_script(main)
