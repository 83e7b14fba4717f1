"""Measure a range of commits with asv, and publish the dashboard of all results so far.

A benchmark that already has its result is not measured again. Exits 1 if a benchmark failed.
"""

import argparse
import platform
from pathlib import Path

import commits
from driver import HERE, Asv
from scripts import run_script


def history(span: str, steps: int, pattern: str, machine: str, folder: Path) -> int:
    listed = commits.git("rev-list", "--first-parent", "--end-of-options", span, "--")
    chosen = [commit for commit in listed.decode().split() if commits.has_project(commit)]
    if not chosen:
        raise ValueError(f"{span} holds no commit of the project")
    behind_head = chosen[0].encode() in commits.git("rev-list", "--first-parent", "HEAD")
    kept = {f"{name}_dir": str(HERE / ".asv" / name) for name in ("results", "html")}
    branches = ["HEAD"] if behind_head else ["HEAD", chosen[0]]
    asv = Asv(folder, folder, machine, branches=branches, **kept)
    asv.cases(pattern)
    (folder / "commits").write_text("\n".join(chosen))
    options = f"--steps={steps}", f"--bench={pattern}", "--skip-existing-successful"
    failed, _ = asv.measure("run", "HASHFILE:commits", *options, show=True)
    if asv.call("publish", "--no-pull", show=True)[0]:
        raise ValueError("asv could not publish the dashboard")
    print(f"To see it: python -m http.server --bind 127.0.0.1 --directory {kept['html_dir']}")
    return 1 if failed else 0


def main(folder: Path) -> int:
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
    return history(given.span, given.steps, given.bench, given.machine, folder)


if __name__ == "__main__":
    run_script(main)
