"""Algorithms 1 to 4 on plain arrays."""

from functools import partial

import numpy as np

from .support import SIZES, Call, Cost, feature, grid, positives, sample

PAPER = {"learn_mean": "standard", "learn_centered": "centred", "learn_general": "general"}
"""Algorithms 3, 2 and 4, each with the problems of its theorem."""


class EstimateMoments(Cost):
    param_names, params = grid(pooled=[True, False], **SIZES)

    def prepare(self, pooled: bool, m: int, q: int, d: int) -> Call:
        estimate = feature("llpverify.reference", "estimate_moments")
        return partial(estimate, sample(m, q, d).bags, np.random.default_rng(0), pooled=pooled)


class Learners(Cost):
    param_names, params = grid(algorithm=list(PAPER), pooled=[True, False], **SIZES)

    def prepare(self, algorithm: str, pooled: bool, m: int, q: int, d: int) -> Call:
        learn = feature("llpverify.reference", algorithm)
        bags = sample(m, q, d, PAPER[algorithm]).bags
        return partial(learn, bags, positives(q), np.random.default_rng(0), pooled=pooled)
