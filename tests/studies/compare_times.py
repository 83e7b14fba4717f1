"""How often `compare --baseline` passes an unchanged time, and twice the time.

Each run is the smallest usual gate: one cell with five repeats, and fits of 0.3 to 100 ms. All
baselines are timed first, and each later version in a pass of its own. Run it on a busy machine.
"""

import argparse
import time
from itertools import cycle, islice

import pandas as pd
from compare_regressions import LEARNERS

from llpverify.experiments.compare import find_regressions
from llpverify.experiments.compare.running import TIMING_SECONDS
from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.trials import run_trial
from llpverify.threads import one_blas_thread


class Unscored:
    def __init__(self, split):
        self.bags, self.generator, self.drawing_seconds = split.bags, split.generator, 0

    def score(self, fitted):
        return dict.fromkeys(METRICS, 0.5)


def timed(train, times, splits):
    def repeated(data, rng):
        return [train(data, rng) for _ in range(times)]

    results = [
        run_trial(repeated, split, TIMING_SECONDS / 5, repeat == 0)
        for repeat, split in enumerate(splits)
    ]
    rows = [{**r.scores, "seconds": r.seconds, "failure": r.failure} for r in results]
    return pd.DataFrame(rows).assign(data="", bags="", learner="", repeat=range(len(splits)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--runs", type=int, default=60)
    arguments = parser.parse_args()
    runs = 1 if arguments.smoke else arguments.runs
    (scenario,) = make_scenarios(["noisy"], ["random:8"], None, {})
    splits = [Unscored(scenario.draw(repeat, 0)) for repeat in range(5)]
    learners = LEARNERS | {
        "sleeping": lambda data, rng: time.sleep(0.01),
        "slow": lambda data, rng: [LEARNERS["minibatch"](data, rng) for _ in range(60)],
    }
    names = list(islice(cycle(learners), runs))
    with one_blas_thread():
        saved, *later = ([timed(learners[name], n, splits) for name in names] for n in (1, 1, 2))
    for title, versions in zip(["unchanged", "twice the time"], later, strict=True):
        verdicts = [
            find_regressions(*pair)[0].verdict for pair in zip(saved, versions, strict=True)
        ]
        print(pd.crosstab(names, verdicts, rownames=[title], colnames=[""], margins=True))
