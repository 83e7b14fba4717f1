"""The oracles."""

from functools import partial

import numpy as np

from .support import SIZES, Call, Cost, feature, grid, positives, sample


class SampleBags(Cost):
    param_names, params = grid(**SIZES)

    def prepare(self, m: int, q: int, d: int) -> Call:
        problem, rng = sample(1, q, d).problem, np.random.default_rng(0)
        sample_bags = feature("llpverify.reference", "sample_bags")
        given = problem.mean, problem.cov, problem.normal, problem.offset
        return partial(sample_bags, *given, m, q, positives(q), rng)


class Oracles(Cost):
    """``SampleBags`` covers the oracle with a fixed count."""

    param_names, params = grid(oracle=["mixed_count_bags", "flipped_bags", "iid_bags"], **SIZES)

    def prepare(self, oracle: str, m: int, q: int, d: int) -> Call:
        problem, rng = sample(1, q, d).problem, np.random.default_rng(0)
        labels: dict[str, tuple[object, ...]] = {
            "mixed_count_bags": (np.full(q + 1, 1 / (q + 1)),),
            "flipped_bags": (positives(q), 0.1),
            "iid_bags": (),
        }
        return partial(feature("llpverify.problems", oracle), problem, m, q, *labels[oracle], rng)
