"""Run each benchmark once, at its smallest size, on the checkout as it is.

Exits 1 if one fails or skips: the checkout is never older than a feature.
"""

import argparse
from pathlib import Path

import commits
from driver import Asv, choose
from scripts import run_script


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", metavar="REGEX", default="", help="only the matching cases")
    pattern = parser.parse_args().bench
    asv, head = Asv(folder, folder), commits.resolve("HEAD")
    cases = [case for case in asv.cases(pattern) if case.sizes <= {0}]
    if not pattern:  # These take minutes, and the tests run their commands.
        cases = [case for case in cases if "setup_cache_key" not in case.benchmark]
    if not cases:
        raise ValueError(f"no benchmark at its smallest size matches {pattern!r}")
    once = "--attribute=repeat=1", "--attribute=warmup_time=0"
    options = "--python=same", f"--set-commit-hash={head}", *once, *choose(cases)
    checkout = dict.fromkeys(["ASV_PYTHONPATH", "PYTHONPATH"], str(commits.ROOT))
    _, output = asv.measure("run", *options, show=False, LLPVERIFY_SETS="2", **checkout)
    readings = zip(cases, asv.readings(head, cases, output), strict=True)
    broken = [f"{r.state.upper()} {case.name}" for case, r in readings if r.state != "measured"]
    if broken:
        print(output, *broken, sep="\n")
    print(f"{len(cases) - len(broken)} of {len(cases)} cases ran.")
    return 1 if broken else 0


if __name__ == "__main__":
    run_script(main)
