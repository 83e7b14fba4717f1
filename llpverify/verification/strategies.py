"""Hypothesis strategies for the parameters of a claim."""

from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    gaussians,
    grid,
    label_sum_weights,
    log_grid,
    ordinary_gaussians,
    parameters,
)

__all__ = [
    "bag_types",
    "conditions",
    "dimensions",
    "ells",
    "gaussians",
    "grid",
    "label_sum_weights",
    "log_grid",
    "ordinary_gaussians",
    "parameters",
]
