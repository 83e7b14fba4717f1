"""Claims about the paper, and the engine that decides them. Strategies are in ``strategies``."""

from llpverify.verification import _own_theory  # noqa: F401
from llpverify.verification.assertions import assert_claim, assert_holds
from llpverify.verification.catalogue import select
from llpverify.verification.comparisons import at_least, at_most, equal
from llpverify.verification.declaration import Checks, Claim, Trial, claim, untestable
from llpverify.verification.implementation import Function
from llpverify.verification.measurements import Estimate, function_of_means, mean_of, rate_of
from llpverify.verification.runner import Interrupted, verify

__all__ = [
    "Checks",
    "Claim",
    "Estimate",
    "Function",
    "Interrupted",
    "Trial",
    "assert_claim",
    "assert_holds",
    "at_least",
    "at_most",
    "claim",
    "equal",
    "function_of_means",
    "mean_of",
    "rate_of",
    "select",
    "untestable",
    "verify",
]
