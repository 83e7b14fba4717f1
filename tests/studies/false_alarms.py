"""Run the catalogue on many seeds, and count the verdicts that were not expected.

Each process takes whole seeds, so that imports and compilation are paid once. Counterexamples are
not shrunk, which changes no verdict.
"""

import argparse

from joblib import Parallel, delayed


def surprises(names, level, seed):
    """The number of verdicts, and a line for each that was not expected or was too coarse."""
    from llpverify.engine import search
    from llpverify.engine.settings import COARSEST, LEVELS
    from llpverify.verification import verify

    search.SHRINKS = dict.fromkeys(search.SHRINKS, 0)
    results = [r for r in verify(names, level=level, seed=seed).results if r.verdict != "skipped"]
    lines = [
        f"{r.id} is {r.verdict}: {r.counterexample or r.reason}"
        for r in results
        if not r.as_expected
    ]
    lines += [
        f"{r.id} resolves only {e.detectable:.3g} in {e.name}"
        for r in results
        for e in r.evidence
        if r.verdict == "holds"
        and e.statistical
        and e.detectable > COARSEST[e.unit] * LEVELS[level].resolution[e.unit] + 1e-9
    ]
    return seed, len(results), lines


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("claims", nargs="*", help="by default all")
parser.add_argument("--first", type=int, default=1, help="the first seed")
parser.add_argument("--seeds", type=int, default=100)
parser.add_argument("--level", default="quick")
parser.add_argument("--jobs", type=int, default=-1, help="by default one a core")
parser.add_argument("--smoke", action="store_true")
options = parser.parse_args()
if options.smoke:
    options.claims, options.seeds, options.jobs = ["eta"], 2, 1

seeds = range(options.first, options.first + options.seeds)
tasks = (delayed(surprises)(options.claims, options.level, seed) for seed in seeds)
verdicts = unexpected = 0
for seed, count, lines in Parallel(options.jobs, return_as="generator")(tasks):
    verdicts, unexpected = verdicts + count, unexpected + len(lines)
    for line in [*lines, f"{unexpected} unexpected in {verdicts} verdicts so far"]:
        print(f"seed {seed}: {line}", flush=True)
raise SystemExit(unexpected > 0)
