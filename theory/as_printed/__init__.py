"""Forms that are WRONG as the paper has them, kept so that they can be refuted.

``docs/errata.md`` explains each. The right forms are in ``theory`` itself.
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
