"""False alarms and power of `compare --baseline` on the default comparison (docs/compare.md).

Each learner runs in several versions that differ only in their random numbers. Every ordered pair
of versions is then tested as it is, and with the later one's errors made a tenth larger.
"""

import argparse
from dataclasses import replace
from functools import partial
from itertools import permutations

import pandas as pd

from llpverify.experiments.compare import compare, find_regressions
from llpverify.experiments.learners import find_learners
from llpverify.experiments.sweep import Runner


def with_other_numbers(load, version):
    train = load()
    return lambda data, rng: train(data, rng.spawn(version + 1)[version])


def study(names, versions, jobs, **options):
    runs = []
    for version in range(versions):
        learners = [
            replace(each, load=partial(with_other_numbers, each.load, version))
            for each in find_learners(names)
        ]
        runs.append(compare(learners, runner=Runner(jobs=jobs), **options).scores)
    outcomes = []
    for pair, (before, after) in enumerate(permutations(runs, 2)):
        worse = after.assign(accuracy=1 - 1.1 * (1 - after.accuracy))
        tests = zip(find_regressions(before, after), find_regressions(before, worse), strict=True)
        outcomes += [
            [pair, same.learner, bool(same.findings), bool(more.findings), same.detectable]
            for same, more in tests
        ]
    table = pd.DataFrame(outcomes, columns=["pair", "learner", "alarms", "caught", "detectable"])
    totals = {"pair": "size", "alarms": "sum", "caught": "sum", "detectable": "median"}
    print(table.groupby("learner", sort=False).agg(totals).round(3).to_string())
    passed = ~table.groupby("pair").alarms.any()
    print(f"{passed.sum()} of {len(passed)} runs with other random numbers passed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--learner", nargs="+", default=["llp", "proportion-matching", "alter-svm"])
    parser.add_argument("--versions", type=int, default=5)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.smoke:
        study(["naive"], 2, 1, data="wine", bags="random:4")
    else:
        study(arguments.learner, arguments.versions, arguments.jobs, repeats=arguments.repeats)
