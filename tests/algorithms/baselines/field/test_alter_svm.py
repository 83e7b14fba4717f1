from itertools import product

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from llpverify.algorithms.baselines.field import alter_svm
from llpverify.problems import Bags, fixed_count_bags, random_problem
from llpverify.scoring import exact_error


@pytest.mark.parametrize("price", [0.1, 2.0, 6.0, 100.0])
def test_the_labels_are_the_best_of_all_labellings(price):
    rng = np.random.default_rng(0)
    every = np.array(list(product([-1.0, 1.0], repeat=6)))
    for count in range(7):
        margins, old = rng.standard_normal(6), rng.choice([-1.0, 1.0], 6)
        missed = abs((every > 0).sum(axis=1) - count) / 6
        best = np.argmin(np.maximum(0, 1 - every * margins).sum(axis=1) + price * missed)
        found = alter_svm._relabel(margins, old, np.array([0, 6]), np.array([count]), price)
        assert (found[0].tolist(), found[1]) == (every[best].tolist(), missed[best])


def test_with_bags_of_one_row_it_is_an_svm():
    rng = np.random.default_rng(1)
    rows = rng.standard_normal((300, 4))
    labels = rows[:, 0] + rng.standard_normal(300) > 0
    bags = Bags.from_array(rows[:, None], labels)
    *_, ours = alter_svm.anneal(bags, rng, np.geomspace(1e-4, 0.5, 22), 1e5, 1)
    theirs = LinearSVC(C=0.5, loss="hinge", fit_intercept=False, max_iter=10**5).fit(rows, labels)

    def objective(w):
        return w @ w / 2 + 0.5 * np.maximum(0, 1 - (2 * labels - 1) * (rows @ w)).sum()

    assert objective(ours) <= (1 + alter_svm.THOROUGH[1]) * objective(theirs.coef_[0])


def test_it_learns_from_the_papers_bags_which_all_have_one_share():
    rng = np.random.default_rng(2)
    problem = random_problem("general", 4, rng, offset=True)
    bags = Bags.from_array(fixed_count_bags(problem, 300, 3, 1, rng).rows, 1)
    assert exact_error(problem, alter_svm.learn_alter_svm(bags, rng).halfspace) < 0.05
