"""What there is to learn: Gaussians, halfspaces, bags, and the oracles that draw them."""

from llpverify.problems.bags import Bags
from llpverify.problems.instances import random_problem, shaped_problem
from llpverify.problems.oracles import (
    Sample,
    bags_from,
    fixed_count_bags,
    flipped_bags,
    iid_bags,
    mixed_count_bags,
)
from llpverify.problems.problem import Halfspace, Problem

__all__ = [
    "Bags",
    "Halfspace",
    "Problem",
    "Sample",
    "bags_from",
    "fixed_count_bags",
    "flipped_bags",
    "iid_bags",
    "mixed_count_bags",
    "random_problem",
    "shaped_problem",
]
