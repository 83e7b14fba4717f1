"""Claims, and the engine that decides them. It knows no paper: a ``Suite`` tells it of one."""

from llpverify.engine.comparisons import at_least, at_most, equal
from llpverify.engine.declaration import (
    Checks,
    Claim,
    Function,
    Proof,
    Trial,
    claim,
    provable,
    untestable,
)
from llpverify.engine.measurements import Estimate, function_of_means, mean_of, rate_of
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation

__all__ = [
    "Checks",
    "Claim",
    "Estimate",
    "Function",
    "Proof",
    "Proofs",
    "Real",
    "Steps",
    "Trial",
    "at_least",
    "at_most",
    "claim",
    "equal",
    "function_of_means",
    "mean_of",
    "provable",
    "prove",
    "rate_of",
    "refutation",
    "untestable",
]
