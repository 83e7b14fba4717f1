"""How often `compare --baseline` passes a harmless change of seed, and 15% more error.

Each run has its own --seed, so runs share no data set of synthetic rows, no split and no random
number. In a run a learner is fitted twice on the default comparison, with other random numbers.
The second version is judged as it is, and with its accuracy alone spoilt in three ways, each sized
to raise the learner's mean error over all runs by 15%. Times are left out.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from llpverify.experiments.compare import find_regressions
from llpverify.experiments.compare.regressions import repeats_to_decide
from llpverify.experiments.compare.scenarios import DEFAULT_DATA, make_scenarios
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.fitted import Fitted
from llpverify.threads import one_blas_thread


def standardised(learn, data, rng):
    """``learn`` gets scaled rows with a column of ones, and gives a function for log-odds."""
    bags = data.bags
    mean, scale = bags.rows.mean(axis=0), bags.rows.std(axis=0) + 0.01

    def design(rows):
        return np.c_[(rows - mean) / scale, np.ones(len(rows))]

    odds = learn(design(bags.rows), bags, rng)

    def margins(rows):
        return odds(design(rows))

    return Fitted(lambda rows: margins(rows) > 0, margins, lambda rows: expit(margins(rows)), None)


def ridge(x, y, penalty):
    return np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ y)


def minibatch(x, bags, rng):
    """Proportion matching by momentum, from a random start, on a third of the bags a step."""
    weights, velocity = 0.01 * rng.standard_normal(x.shape[1]), 0
    for step in range(40):
        chances = expit(x @ weights)
        misses = (bags.sums(chances) - bags.counts) * (rng.random(len(bags)) < 1 / 3)
        gradient = x.T @ (np.repeat(misses, bags.sizes) * chances * (1 - chances)) / len(x)
        velocity = 0.8 * velocity - gradient
        weights += 8 * (1 - step / 40) * velocity
    return lambda rows: rows @ weights


def bootstrap(x, bags, rng):
    """The mean of ten ridge regressions on resampled bags' means."""
    means, shares = bags.sums(x) / bags.sizes[:, None], bags.counts / bags.sizes - 0.5
    draws = rng.integers(len(bags), size=(10, len(bags)))
    weights = np.mean([ridge(means[draw], shares[draw], 0.3) for draw in draws], axis=0)
    return lambda rows: 6 * rows @ weights


def random_features(x, bags, rng):
    """Ridge regression on the bags' means of the features and of 16 random hidden units."""
    hidden = rng.standard_normal((x.shape[1], 16)) / np.sqrt(x.shape[1])

    def wide(rows):
        return np.c_[rows, np.maximum(rows @ hidden, 0)]

    weights = ridge(bags.sums(wide(x)) / bags.sizes[:, None], bags.counts / bags.sizes - 0.5, 1)
    return lambda rows: 6 * wide(rows) @ weights


def subsample(x, bags, rng):
    """Ridge regression from a random four fifths of the rows to their bags' shares."""
    shares, kept = np.repeat(bags.counts / bags.sizes, bags.sizes), rng.random(len(x)) < 0.8
    weights = ridge(x[kept], (shares[kept] - shares.mean()) / shares.std(), 100)
    return lambda rows: 6 * rows @ weights


LEARNERS = {
    learn.__name__: partial(standardised, learn)
    for learn in (minibatch, bootstrap, random_features, subsample)
}


def measure(learners, seed, repeats, data=DEFAULT_DATA):
    rows = []
    for scenario in make_scenarios(data, (), None, {}):
        for repeat in repeats:
            split = scenario.draw(repeat, seed)
            place = {**scenario._asdict(), "repeat": repeat, "seed": seed}
            for name, train in learners.items():
                for version in range(2):
                    scores = split.score(train(split, split.generator(f"{name} {version}")))
                    rows.append({**place, "learner": name, "version": version, **scores})
    return pd.DataFrame(rows)


def spoilt(scores, rng):
    """Each kind of harm, with the accuracies that it gives."""
    error = 1 - scores.accuracy
    rise, cells = 0.15 * error.mean(), error.groupby([scores.data, scores.bags]).transform("mean")
    is_hard = cells >= cells.quantile(0.75)
    to_chance = (0.5 - error).clip(0)
    yield "harmless", scores.accuracy
    yield "everywhere", 1 - 1.15 * error
    yield "hard cells", scores.accuracy - is_hard * rise / is_hard.mean()
    yield (
        "collapses",
        scores.accuracy - to_chance * (rng.random(len(error)) < rise / to_chance.mean()),
    )


def advice(before, after):
    """What saving says, from second fits on two repeats as on the default comparison."""
    again = {f"{name}_again": after[name].where(after.repeat < 2).to_numpy() for name in METRICS}
    return repeats_to_decide(before.assign(**again))


def judge(scores):
    outcomes, rng = [], np.random.default_rng(0)
    for name, own in scores.assign(failure="", seconds=1.0, yardstick=1.0).groupby("learner"):
        before, after = own[own.version == 0], own[own.version == 1]
        asked = {
            seed: advice(run, after[after.seed == seed]) for seed, run in before.groupby("seed")
        }
        print(f"{name}: saving asks for {sorted(asked.values())} repeats")
        for harm, accuracy in spoilt(after, rng):
            for seed, run in after.assign(accuracy=accuracy).groupby("seed"):
                (test,) = find_regressions(before[before.seed == seed], run)
                outcomes.append([harm, name, asked[seed] <= run.repeat.nunique(), test.verdict])
    table = pd.DataFrame(outcomes, columns=["change", "learner", "enough", "verdict"])
    print(pd.crosstab([table.change, table.learner], table.verdict).to_string())
    print(pd.crosstab([table.change, table.enough], table.verdict).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--runs", type=int, default=25, help="for each of the four learners")
    parser.add_argument("--learner", nargs="+", choices=LEARNERS, default=list(LEARNERS))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder for the scores, to judge them again")
    arguments = parser.parse_args()
    learners = {name: LEARNERS[name] for name in arguments.learner}
    data, runs = (["iris"], 1) if arguments.smoke else (DEFAULT_DATA, arguments.runs)
    scores = []
    for seed in range(1, runs + 1):
        file = arguments.keep and arguments.keep / f"{seed}.csv"
        if file and file.exists():
            scores.append(pd.read_csv(file))
            continue
        with one_blas_thread():
            scores.append(measure(learners, seed, range(arguments.repeats), data))
        if file:
            scores[-1].to_csv(file, index=False)
    judge(pd.concat(scores, ignore_index=True))
