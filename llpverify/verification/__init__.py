"""Claims about the paper, and the engine that decides them. Strategies are in ``strategies``."""

from llpverify.claims.implementation import Function
from llpverify.engine.assertions import assert_claim, assert_holds
from llpverify.engine.catalogue import select
from llpverify.engine.comparisons import at_least, at_most, equal
from llpverify.engine.declaration import Checks, Claim, Trial, claim, untestable
from llpverify.engine.measurements import Estimate, function_of_means, mean_of, rate_of
from llpverify.engine.runner import Interrupted, verify
from llpverify.verification import _own_theory  # noqa: F401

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
