"""The learner's error on the paper's grid, beside its baselines (docs/evidence.md).

The part "peer" needs `pip install --no-deps llp-learn==1.6.0`, and runs only when named.
"""

import argparse
import time
import warnings
from itertools import product

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from llpverify import reference
from llpverify.algorithms.likelihood import learn_likelihood
from llpverify.experiments.tables import DIMENSIONS, SHAPES
from llpverify.problems import (
    Bags,
    Halfspace,
    fixed_count_bags,
    flipped_bags,
    iid_bags,
    random_problem,
)
from llpverify.scoring import exact_error

FAMILIES = ("centred", "general")

# The families, the shapes, and whether the plane has an offset.
FEW = {
    "the grid": (FAMILIES, SHAPES, True),
    "centred, unbalanced": (["centred"], SHAPES[1::2], True),
    "centred, unbalanced, no offset": (["centred"], SHAPES[1::2], False),
    "centred, i.i.d. bags of 10 and 50": (["centred"], [(10, None), (50, None)], True),
}


class Case:
    """One data set; ``k=None`` gives i.i.d. bags. Each method returns a learner's exact error."""

    def __init__(self, seed, family, d, q, k, m, offset=True):
        self.rng = rng = np.random.default_rng([*seed, FAMILIES.index(family), d, q, k or 0, m])
        self.problem, self.offset = random_problem(family, d, rng, offset=offset), offset
        self.q, self.k, self.m = q, k, m
        self.sample = (
            fixed_count_bags(self.problem, m, q, k, rng) if k else iid_bags(self.problem, m, q, rng)
        )
        self.bags = Bags.from_array(self.sample.rows, self.sample.counts)

    def error(self, normal, offset):
        flip = self.k is not None and 2 * self.k == self.q
        return exact_error(self.problem, Halfspace(normal, offset), up_to_flip=flip)

    def learner(self):
        halfspace, self.diagnosis = learn_likelihood(self.bags, self.rng, fit_intercept=self.offset)
        return self.error(*halfspace)

    def algorithm_4(self):
        return self.error(*reference.learn_general(self.sample.rows, self.k, self.rng))

    def supervised(self):
        model = LogisticRegression(
            alpha=1e-7, solver="newton-cholesky", tol=1e-8, fit_intercept=self.offset
        ).fit(self.bags.rows, self.sample.labels.ravel())
        return self.error(model.coef_[0], model.intercept_[0])

    def alter_svm(self):
        from llp_learn.alter import alterSVM

        peer = alterSVM(num_exec=1, C_p=100, random_state=0)
        ids = np.repeat(np.arange(self.m), self.q)
        peer.fit(self.bags.rows, ids, self.sample.counts / self.q)
        return self.error(peer.model.coef_[0], peer.model.intercept_[0])


def geometric(values):
    return np.exp(np.log(values).mean(axis=0))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def timed(method):
    started = time.process_time()
    return method(), time.process_time() - started


def grid(seed, smoke):
    """Geometric mean error in percent at m = 2000."""
    row("d", "(q, k)", "Algorithm 4", "learner", "supervised")
    cells = []
    for d, (q, k) in product(*(([10], SHAPES[:2]) if smoke else (DIMENSIONS, SHAPES))):
        runs = product(FAMILIES, range(1 if smoke else 5))
        cases = (Case([seed, repeat], family, d, q, k, 2000) for family, repeat in runs)
        cells.append(
            100 * geometric([(c.algorithm_4(), c.learner(), c.supervised()) for c in cases])
        )
        row(d, (q, k), *(f"{error:.2g}" for error in cells[-1]))
    paper, ours, full = geometric(cells)
    row("all", "", *(f"{error:.2g}" for error in (paper, ours, full)))
    print(f"Algorithm 4 / learner = {paper / ours:.1f}, learner / supervised = {ours / full:.2f}")


def basins(seed, smoke):
    """At m = 500, a wrong sign or basin shows as an error far above 5%."""
    runs = product(range(10), FAMILIES, DIMENSIONS, SHAPES)
    errors = [
        Case([seed, repeat], family, d, q, k, 500).learner()
        for repeat, family, d, (q, k) in list(runs)[: 3 if smoke else None]
    ]
    print(f"{len(errors)} runs at m = 500: the worst error is {max(errors):.1%}")


def few(seed, smoke):
    """The median error over the supervised median, as a geometric mean over cells (worst cell)."""
    multiples = (5,) if smoke else (2, 3, 5)
    row("bags", *(f"m = {multiple}d" for multiple in multiples))
    for name, (families, shapes, offset) in FEW.items():
        texts = []
        for multiple in multiples:
            ratios = []
            for d, (q, k) in product([10] if smoke else DIMENSIONS, shapes):
                repeats = range(1 if smoke else (60 if d == 10 else 24) // len(families))
                cases = (
                    Case([seed, repeat], family, d, q, k, int(multiple * d), offset)
                    for family, repeat in product(families, repeats)
                )
                mixed = (c for c in cases if 0 < c.sample.labels.mean() < 1)
                ours, full = np.median([(c.learner(), c.supervised()) for c in mixed], axis=0)
                ratios.append(ours / full)
            texts.append(f"{geometric(ratios):.2f} ({max(ratios):.3g})")
        row(name, *texts)


def flips(seed, smoke):
    """Mean error with flipped labels: d = 10, m = 2000, both families, the shapes up to q = 10."""
    row("flips", "Algorithm 2", "learner through the origin", "learner with an intercept")
    for flip in [0.1] if smoke else [0.1, 0.25]:
        runs = []
        for family, (q, k), repeat in product(
            FAMILIES, SHAPES[: 1 if smoke else 4], range(1 if smoke else 8)
        ):
            rng = np.random.default_rng([seed, repeat, q, k])
            problem = random_problem(family, 10, rng)
            rows = flipped_bags(problem, 2000, q, k, flip, rng).rows
            planes = [Halfspace(reference.learn_centered(rows, k, rng))] + [
                learn_likelihood(Bags.from_array(rows, k), rng, fit_intercept=each).halfspace
                for each in (False, True)
            ]
            runs.append([exact_error(problem, each, up_to_flip=2 * k == q) for each in planes])
        row(flip, *(f"{error:.1%}" for error in np.mean(runs, axis=0)))


def sparse_rows(seed, smoke):
    """One-hot rows: four columns of 500 categories each, in bags of 50."""
    rng, n, levels = np.random.default_rng(seed), *((1000, 5) if smoke else (10**6, 500))
    columns = rng.integers(levels, size=(n, 4), dtype=np.int32) + levels * np.arange(
        4, dtype=np.int32
    )
    X = csr_array((np.ones(4 * n), columns.ravel(), np.arange(0, 4 * n + 1, 4, dtype=np.int32)))
    log_odds = X @ rng.normal(0, 0.75, X.shape[1])
    counts = (rng.random(n) < expit(log_odds)).reshape(-1, 50).sum(axis=1)
    bags = Bags(X, np.full(n // 50, 50), counts * 1.0)
    learned, seconds = timed(lambda: learn_likelihood(bags, rng))
    agreement = np.corrcoef(X @ learned.halfspace.normal, log_odds)[0, 1]
    print(f"{seconds:.1f} CPU seconds; correlation with the true log-odds {agreement:.2f}")


def speed(seed, smoke):
    """CPU seconds, each with about 1 ms for the scoring."""
    row("rows", "d", "q", "learner", "supervised")
    sizes = [(10**5, 50, 50)] + [
        (n, 10, q) for q in (1, 2, 10, 1000, 10**4) for n in (10**5, 10**6) if n >= 100 * q
    ]
    for n, d, q in [(1000, 10, 10)] if smoke else sizes:
        cases = (Case([seed, r], "general", d, q, q * 7 // 10 or None, n // q) for r in range(3))
        seconds = np.median([(timed(c.learner)[1], timed(c.supervised)[1]) for c in cases], axis=0)
        row(n, d, q, *seconds.round(2))


def peer(seed, smoke):
    """Error in percent and CPU seconds at m = 2000, on the cells that alter-SVM finishes soon."""
    row("(q, k)", "learner", "seconds", "alter-SVM", "seconds")
    cells = []
    for q, k in SHAPES[: 1 if smoke else 4]:
        cases = (Case([seed, r], family, 10, q, k, 2000) for family, r in product(FAMILIES, (0, 1)))
        runs = [(*timed(c.learner), *timed(c.alter_svm)) for c in cases]
        cells.append(geometric(runs) * [100, 1, 100, 1])
        row((q, k), *(f"{value:.2g}" for value in cells[-1]))
    row("all", *(f"{value:.2g}" for value in geometric(cells)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (grid, basins, few, flips, speed, sparse_rows, peer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, action="append")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--smoke", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)  # The baselines', on separable rows.
    Case([0], "general", 2, 3, 1, 50).learner()  # Compiling is no part of a timed fit.
    for name in arguments.part or list(parts)[:-1]:
        print(parts[name].__doc__)
        parts[name](arguments.seed, arguments.smoke)
