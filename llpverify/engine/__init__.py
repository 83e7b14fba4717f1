"""Claims, and the engine that decides them. It knows no paper: a ``Suite`` tells it of one."""

from llpverify.engine.comparisons import at_least, at_most, equal
from llpverify.engine.declaration import Checks, Claim, Function, Trial, claim, untestable
from llpverify.engine.measurements import Estimate, function_of_means, mean_of, rate_of

__all__ = [
    "Checks",
    "Claim",
    "Estimate",
    "Function",
    "Trial",
    "at_least",
    "at_most",
    "claim",
    "equal",
    "function_of_means",
    "mean_of",
    "rate_of",
    "untestable",
]
