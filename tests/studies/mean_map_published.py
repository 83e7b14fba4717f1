"""Our mean map against the published one, on Franco et al.'s `simple` bags (docs/evidence.md).

FOLDER holds adult.parquet and the adult-simple-*.parquet files of the repository
gaabrielfranco/llp-variants-datasets-benchmarks (CC0). Its published.csv has the means of their 30
runs, in the columns dataset, model, split_method and f1_test.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from llpverify.algorithms.baselines.field import learn_mean_map
from llpverify.problems.bagging import BagRule
from llpverify.problems.labelled import LabelledRows
from llpverify.problems.real import load_real


def published_sets(folder):
    """The data, and their mean map's F1 under whichever of their tuning schemes did best."""
    table = pd.read_parquet(folder / "adult.parquet")
    labels, rows = table.pop("y").to_numpy(bool), table.to_numpy(float)
    runs = pd.read_csv(folder / "published.csv").query("model == 'mm'")
    for name, best in runs[runs.dataset.str.contains("simple")].groupby("dataset").f1_test:
        ids = pd.read_parquet(folder / f"{name}.parquet").bag.to_numpy()
        yield name, LabelledRows(rows, labels, {"bag": ids}), best.max()


def smoke_sets():
    data, ids = BagRule.parse("skewed:60").apply(load_real("digits"), np.random.default_rng(0))
    yield "digits", LabelledRows(data.rows, data.labels, {"bag": ids}), np.nan


def study(sets, seed):
    rng, scores = np.random.default_rng(seed), []
    for name, data, published in sets:
        is_test = rng.permutation(len(data)) < len(data) / 4
        train, test = data.take(~is_test), data.take(is_test)
        halfspace = learn_mean_map(train.bags(train.groups["bag"]), rng).halfspace
        scores.append([f1_score(test.labels, halfspace.labels(test.rows)), published])
        print(f"{name}: F1 {scores[-1][0]:.3f}, published {published:.3f}", flush=True)
    print("mean: F1 {:.3f}, published {:.3f}".format(*np.mean(scores, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    given.add_argument("--smoke", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    study(smoke_sets() if arguments.smoke else published_sets(arguments.folder), arguments.seed)
