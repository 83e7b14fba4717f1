"""The sharp error law: the error that Algorithms 2, 3 and 4 and ``LLPClassifier`` really have.

It is our own, and ``docs/bags.md`` derives it. The error is Pr[f ≠ h] under the Gaussian, up
to the complement for balanced bags. It depends on neither Σ nor μ, except through ℓ.
"""

from theory.sharp.law import (
    angle_variance,
    bags_needed,
    error_reached,
    failure_probability,
    mean_error,
)
from theory.sharp.planning import Plan, plan

__all__ = [
    "Plan",
    "angle_variance",
    "bags_needed",
    "error_reached",
    "failure_probability",
    "mean_error",
    "plan",
]
