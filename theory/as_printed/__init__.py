"""The paper's own forms, wherever an erratum replaces them.

``docs/errata.md`` explains each. The corrected forms are in ``theory`` itself.
"""

from theory.as_printed import sample_sizes
from theory.as_printed.constants import kappa3
from theory.as_printed.generalisation import common_type_share, instance_error_bound
from theory.as_printed.mixtures import mixture_rho
from theory.as_printed.tails import mean_bound

__all__ = [
    "common_type_share",
    "instance_error_bound",
    "kappa3",
    "mean_bound",
    "mixture_rho",
    "sample_sizes",
]
