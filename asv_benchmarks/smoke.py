"""Run each benchmark once, at its smallest size, on the checkout as it is.

Exits 1 if one fails or skips: the checkout is never older than a feature.
"""

import argparse
from pathlib import Path

from driver import Asv, run_script

from llpverify.experiments.history.git import Repository


def main(repository: Repository, folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", metavar="REGEX", default="", help="only the matching cases")
    pattern = parser.parse_args().bench
    asv = Asv(folder)
    asv.variables["LLPVERIFY_SETS"] = "2"
    cases = [case for case in asv.cases(pattern) if case.sizes <= {0}]
    if not pattern:  # These take minutes, and the tests run their commands.
        cases = [case for case in cases if "setup_cache_key" not in case.benchmark]
    if not cases:
        raise ValueError(f"no benchmark at its smallest size matches {pattern!r}")
    once = "--attribute=repeat=1", "--attribute=warmup_time=0"
    found, output = asv.measure(repository.commit("HEAD"), repository.root, cases, *once)
    readings = zip(cases, found, strict=True)
    broken = [f"{r.state.upper()} {case.name}" for case, r in readings if r.state != "measured"]
    if broken:
        print(output, *broken, sep="\n")
    print(f"{len(cases) - len(broken)} of {len(cases)} cases ran.")
    return 1 if broken else 0


if __name__ == "__main__":
    run_script(main)
