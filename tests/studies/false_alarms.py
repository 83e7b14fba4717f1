"""Run the quick level on many seeds, and count the verdicts that were not expected."""

import argparse

from llpverify.verification import verify

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("claims", nargs="*")
parser.add_argument("--first", type=int, default=1)
parser.add_argument("--seeds", type=int, default=100)
parser.add_argument("--jobs", type=int)
parser.add_argument("--smoke", action="store_true")
options = parser.parse_args()
if options.smoke:
    options.claims, options.seeds, options.jobs = ["eta"], 2, 1

verdicts = surprises = 0
for seed in range(options.first, options.first + options.seeds):
    for result in verify(options.claims, seed=seed, jobs=options.jobs).results:
        verdicts += result.verdict != "skipped"
        if not result.as_expected:
            surprises += 1
            print(seed, result.id, result.verdict, result.counterexample or result.reason)
    print(f"seed {seed}: {surprises} unexpected in {verdicts} verdicts so far", flush=True)
raise SystemExit(surprises > 0)
