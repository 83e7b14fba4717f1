"""The figures of docs/evidence.md: mixed counts, and how little the SDP for triples asks."""

import argparse
from collections import Counter

import numpy as np

from llpverify.algorithms.baselines.sdp.program import solve
from llpverify.algorithms.baselines.sdp.relaxation import relax
from llpverify.algorithms.paper import BagStream, learn_spectral
from llpverify.algorithms.paper.spectral import spectral_normal
from llpverify.problems import (
    Bags,
    Halfspace,
    fixed_count_bags,
    iid_bags,
    mixed_count_bags,
    random_problem,
)
from llpverify.scoring import exact_error

COUNTS = {"always 8": [8], "4, 5 or 6": [4, 5, 6], "i.i.d.": None, "0 to 10": range(11)}


def mixed_counts(repeats):
    for name, counts in COUNTS.items():
        errors, methods = [], Counter()
        for seed in range(repeats):
            rng = np.random.default_rng(seed)
            problem = random_problem("centred", 10, rng)
            if counts is None:
                sample = iid_bags(problem, 2000, 10, rng)
            else:
                weights = np.bincount(counts, minlength=11) / len(counts)
                sample = mixed_count_bags(problem, 2000, 10, weights, rng)
            bags = Bags.from_array(sample.rows, sample.counts)
            ours, diagnosis = learn_spectral(bags, rng, fit_intercept=False)
            method = diagnosis.method
            top = Halfspace(spectral_normal(BagStream.of(sample.rows, 1), rng))
            errors.append([exact_error(problem, top, up_to_flip=True), exact_error(problem, ours)])
            methods[method] += 1
        top, ours = 100 * np.mean(errors, axis=0)
        print(f"{name}: top eigenvector {top:.1f}%, SpectralClassifier {ours:.1f}%", dict(methods))


def vacuous_triples(repeats):
    for d in (10, 50):
        feasible = 0
        for seed in range(repeats):
            rng = np.random.default_rng(seed)
            rows = fixed_count_bags(random_problem("centred", d, rng), 200, 3, 1, rng).rows
            root = solve(relax(Bags.from_array(rows, 1), fit_intercept=False)).root
            feasible += np.array_equal(root, np.eye(d))
        print(f"200 triples, d = {d}: the identity is feasible in {feasible} of {repeats}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    repeats = 1 if parser.parse_args().smoke else 25
    mixed_counts(repeats)
    vacuous_triples(repeats)
