"""Accuracy on real data, by repeated 5-fold cross-validation (docs/learner.md)."""

import argparse
import warnings
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from statsmodels.datasets import anes96, modechoice

from llpverify import LLPClassifier
from llpverify.estimators.base import UndeterminedWarning


def data_sets():
    """Features, labels, the units that folds keep whole, and bag ids or the size of random bags."""
    X, y = load_breast_cancer(return_X_y=True)
    yield "breast cancer, random bags of 8", X, y, np.arange(len(y)), 8
    X, y = load_digits(return_X_y=True)
    yield "digits 5-9, random bags of 8", X, y > 4, np.arange(len(y)), 8
    table = anes96.load_pandas().data
    X, y = table.drop(columns=["vote", "popul", "logpopul"]).to_numpy(), table.vote.to_numpy()
    yield "anes96, by popul", X, y, np.arange(len(y)), table.popul.to_numpy()
    table = modechoice.load_pandas().data
    y, traveller = table.pop("choice").to_numpy(), table.pop("individual").to_numpy(int) - 1
    X = pd.get_dummies(table, columns=["mode"]).to_numpy(float)
    yield "modechoice, by traveller", X, y, traveller, traveller
    yield "modechoice, random bags of 4", X, y, traveller, 4


def study(repeats, seed):
    print("| data | learner | supervised | gap ± s.e. | diagnoses |")
    for name, X, y, units, bags in data_sets():
        scores, statuses = np.zeros((repeats, 2)), Counter()
        for repeat in range(repeats):
            rng = np.random.default_rng([seed, repeat])
            folds = rng.permutation(units.max() + 1)[units] % 5
            for test in folds == np.arange(5)[:, None]:
                Z, train = StandardScaler().fit(X[~test]).transform(X), ~test
                ids = bags[train] if np.ndim(bags) else rng.permutation(train.sum()) // bags
                shares = pd.Series(y[train], dtype=float).groupby(ids).transform("mean")
                ours = LLPClassifier().fit(Z[train], shares, bags=ids)
                full = LogisticRegression(max_iter=1000).fit(Z[train], y[train])
                right = [model.predict(Z[test]) == y[test] for model in (ours, full)]
                scores[repeat] += 100 * np.sum(right, axis=1) / len(y)
                statuses[ours.diagnosis_.status] += 1
        (ours, full), error = scores.mean(axis=0), np.diff(scores).std(ddof=1) / repeats**0.5
        gap = f"{full - ours:.2f} ± {error:.2f}"
        print(f"| {name} | {ours:.1f} | {full:.1f} | {gap} | {dict(statuses)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UndeterminedWarning)
    study(2 if arguments.smoke else 20, arguments.seed)
