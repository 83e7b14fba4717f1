"""The sharp error law of Algorithms 2, 3 and 4. Our own; ``docs/sharp-law.md`` derives it.

The error is Pr[f ≠ h] under the Gaussian, up to the complement for balanced bags. It depends on
neither Σ nor μ, except through ℓ. Algorithms 2 and 3 have ℓ = 0, as in Theorems 1.4 and 1.3.
``pooled=False`` is the estimator as printed. Numerical arguments broadcast.
"""

from theory.sharp.law import angle_variance, bags_needed, failure_probability, mean_error
from theory.sharp.planning import Plan, plan

__all__ = ["Plan", "angle_variance", "bags_needed", "failure_probability", "mean_error", "plan"]
