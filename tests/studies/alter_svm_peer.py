"""Our alter-SVM against llp-learn's, for accuracy and CPU time (docs/evidence.md).

It needs `pip install --no-deps llp-learn==1.6.0`, whose own pins would downgrade NumPy. Both first
run with the same C, Cp and ten starts. Ours also runs as in `compare`, tuned on held-out bags.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from llpverify.algorithms.baselines.field.alter_svm import anneal, learn_alter_svm
from llpverify.problems import Bags, random_problem
from llpverify.problems.bagging import BagRule
from llpverify.problems.labelled import LabelledRows
from llpverify.problems.real import load_real
from llpverify.problems.synthetic import draw_rows

C, CP, STARTS = 1.0, 100.0, 10
CELLS = [
    ("wine", "random:4"),
    ("breast-cancer", "random:16"),
    ("diabetes", "skewed:16"),
    ("noisy", "random:8"),
    ("heavy-tailed", "random:32"),
]


def theirs(bags, rng):
    from llp_learn.alter import alterSVM

    model = alterSVM(C=C, C_p=CP, num_exec=STARTS, random_state=int(rng.integers(2**31)))
    model.fit(bags.rows, np.repeat(np.arange(len(bags)), bags.sizes), bags.counts / bags.sizes)
    return lambda rows: model.predict(rows) > 0


def ours(bags, rng):
    with_ones = Bags(
        np.pad(bags.rows, [(0, 0), (0, 1)], constant_values=1), bags.sizes, bags.counts
    )
    *_, w = anneal(with_ones, rng, np.geomspace(1.5e-4 * C, C, 23), CP, STARTS)  # Their schedule.
    return lambda rows: rows @ w[:-1] + w[-1] > 0


def tuned(bags, rng):
    return learn_alter_svm(bags, rng).halfspace.labels


def split(name, rule, rng):
    if name in ("noisy", "heavy-tailed"):
        data = draw_rows(random_problem("general", 10, rng, offset=True), name, 1000, rng)
    else:
        data = load_real(name)
    data = LabelledRows(StandardScaler().fit_transform(data.rows), data.labels)
    is_test = rng.permutation(len(data)) < len(data) / 4
    train, ids = BagRule.parse(rule).apply(data.take(~is_test), rng)
    return train.bags(ids), data.take(is_test)


def study(learners, cells, repeats, seed):
    rng, runs = np.random.default_rng(seed), []
    tuned(split(*cells[0], rng)[0], rng)  # Loads the compiled code.
    for name, rule in cells:
        for _ in range(repeats):
            bags, test = split(name, rule, rng)
            for learner in learners:
                started = time.process_time()
                predict = learner(bags, rng)
                seconds = time.process_time() - started
                accuracy = np.mean(predict(test.rows) == test.labels)
                runs.append([f"{name} {rule}", learner.__name__, accuracy, seconds])
    runs = pd.DataFrame(runs, columns=["data", "learner", "accuracy", "seconds"])
    print(
        runs.pivot_table(["accuracy", "seconds"], "data", "learner", margins=True)
        .round(3)
        .to_string()
    )
    accuracies = runs.accuracy.to_numpy().reshape(-1, len(learners))
    for learner, gain in zip(learners[1:], (accuracies[:, 1:] - accuracies[:, :1]).T, strict=True):
        error = gain.std(ddof=1) / np.sqrt(len(gain))
        print(f"{learner.__name__} - {learners[0].__name__}: {gain.mean():+.3f} ± {error:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true", help="ours only, on one data set")
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # llp-learn's SVMs often stop at their limit of iterations.
    if arguments.smoke:
        study([ours, tuned], CELLS[:1], 2, arguments.seed)
    else:
        study([theirs, ours, tuned], CELLS, arguments.repeats, arguments.seed)
