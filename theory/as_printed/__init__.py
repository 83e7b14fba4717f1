"""Forms that are WRONG as the paper has them, kept so that they can be refuted.

``docs/errata.md`` explains each. The right forms are in ``theory`` itself.
"""

from theory.as_printed.constants import kappa3
from theory.as_printed.mixtures import mixture_rho

__all__ = [
    "kappa3",
    "mixture_rho",
]
