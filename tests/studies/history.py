"""What ``llpverify history`` sees, what it marks by mistake, and what it costs.

changes: three learners each get a repository, whose commits in turn change a comment, draw other
random numbers, add 5% to the error, undo that, take 1.3 times the time, and undo that.
speed: the CPU seconds for ten such commits of the first learner, with the default options.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.experiments.history import inside
from llpverify.experiments.learners import find_learner

SOURCE = """
import time
import numpy as np
from scipy.special import expit
from sklearn.linear_model import RidgeCV
from sklearn.tree import DecisionTreeRegressor

class Learner:  # {comment}
    random_state = 0

    def fit(self, X, y, bags):
        started = time.process_time()
        rng = np.random.default_rng([self.random_state, {stream}])
        keep = (rng.random(bags.max() + 1) < 0.9)[bags]
        X, y, bags = X[keep], y[keep], np.unique(bags[keep], return_inverse=True)[1]
        centre, scale, sizes = X.mean(axis=0), X.std(axis=0) + 1e-9, np.bincount(bags)
        X, shares = (X - centre) / scale, np.bincount(bags, y) / sizes
{body}
        self.rule = lambda rows: score((rows - centre) / scale) > 0
        ended = time.process_time()
        while time.process_time() < ended + {slower} * (ended - started):
            pass

    def predict(self, X):
        return self.rule(X) ^ (np.random.default_rng(self.random_state).random(len(X)) < {flips})
"""
LEARNERS = {
    "ridge on the bags' means": (
        "heavy-tailed random:8",
        """
        means = np.transpose([np.bincount(bags, column) / sizes for column in X.T])
        w = RidgeCV().fit(means, shares).coef_
        cut = np.quantile(X @ w, 1 - y.mean())
        score = lambda rows: rows @ w - cut""",
    ),
    "gradient descent": (
        "breast-cancer skewed:8",
        """
        w, b = rng.normal(0, 0.1, X.shape[1]), 0.0
        for _ in range(100):
            p = expit(X @ w + b)
            slope = (np.bincount(bags, p) / sizes - shares)[bags] * p * (1 - p)
            w, b = w - 8 * slope @ X / len(X), b - 8 * slope.mean()
        score = lambda rows: rows @ w + b""",
    ),
    "a tree on the shares": (
        "noisy:4 skewed:4",
        """
        tree = DecisionTreeRegressor(max_depth=4, random_state=0).fit(X, y)
        score = lambda rows: tree.predict(rows) - y.mean()""",
    ),
}
CYCLE = ["comment", "random numbers", "5% more error", "error undone", "1.3x time", "time undone"]


def flips_for_five_percent(body, data, rule):
    """Flipping a share p of the predictions turns an error e into e + p (1 - 2e)."""
    code = {}
    exec(SOURCE.format(body=body, comment="", stream=0, slower=0, flips=0), code)
    learner, (cell,) = find_learner(code["Learner"]), make_scenarios([data], [rule], None, {})
    error = np.mean([inside.error(learner, cell, repeat, 99) for repeat in range(200)])
    return 0.05 * error / (1 - 2 * error)


def measure(body, flips, commits, options):
    """The rows of history.csv, and the CPU seconds of the command and its workers."""
    with TemporaryDirectory() as folder:
        git = ["git", "-C", folder, "-c", "user.name=Study", "-c", "user.email=a@example.invalid"]
        subprocess.run([*git, "init", "-q"], check=True)
        (file := Path(folder, "src", "mine", "__init__.py")).parent.mkdir(parents=True)
        stream = 0
        for number in range(commits):
            kind = CYCLE[(number - 1) % len(CYCLE)]
            stream += kind in CYCLE[1:4]
            faults = {"flips": flips * (kind == CYCLE[2]), "slower": 0.3 * (kind == CYCLE[4])}
            file.write_text(SOURCE.format(body=body, comment=number, stream=stream, **faults))
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "-c", "commit.gpgsign=false", "commit", "-qm", kind], check=True)
        words = ["-m", "llpverify", "history", "--learner", "mine:Learner", "--out", "out"]
        before = sum(os.times()[2:4])
        subprocess.run([sys.executable, *words, *options], cwd=folder, check=False)
        return pd.read_csv(Path(folder, "out", "history.csv")), sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["changes", "speed"])
    parser.add_argument("--cycles", type=int, default=2, help="of six commits, for each learner")
    parser.add_argument("--smoke", action="store_true")
    given, counts = parser.parse_args(), Counter()
    if given.part != "changes":
        commits, options = (2, ["--repeats", "2"]) if given.smoke else (10, [])
        _, seconds = measure(next(iter(LEARNERS.values()))[1], 0.005, commits, options)
        print(f"{commits} commits took {seconds:.0f} CPU seconds.")
    if given.part != "speed" and not given.smoke:
        for cell, body in LEARNERS.values():
            data, rule = cell.split()
            flips, options = flips_for_five_percent(body, *cell.split()), [data, "--bags", rule]
            rows = measure(body, flips, 6 * given.cycles + 1, ["--data", *options])[0]
            print(rows.groupby(["subject", "metric"]).relative.agg(["min", "max"]).round(3))
            counts.update(
                rows[rows.change.notna()].value_counts(["subject", "metric", "change"]).to_dict()
            )
        print(pd.Series(counts).unstack(fill_value=0).to_string())


if __name__ == "__main__":
    main()
