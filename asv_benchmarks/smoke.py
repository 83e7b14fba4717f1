"""Run each benchmark once, at its smallest size, on the checkout as it is.

Exits 1 if one fails or skips: the checkout is never older than a feature.
"""

import argparse

from commits import ROOT
from scripts import run_script


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", metavar="REGEX", default="", help="only the matching cases")
    pattern = parser.parse_args().bench

    from measuring import bench, cases

    # A cache's set-up is the whole catalogue of claims, which the tests have run already.
    chosen = [c for c in cases(pattern) if c.sizes <= {0} and "setup_cache_key" not in c.benchmark]
    broken = 0
    with bench(ROOT, "the checkout") as checkout:
        checkout.preload()
        for case in chosen:
            reading = checkout.read(case, repeat=1, warmup_time=0)
            if reading.state != "measured":
                broken += 1
                print(f"{reading.state.upper()} {case.name}\n{reading.detail}")
    print(f"{len(chosen) - broken} of {len(chosen)} cases ran.")
    return 1 if broken or not chosen else 0


if __name__ == "__main__":
    run_script(main)
