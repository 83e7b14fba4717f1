"""The engine, bound to this paper's claims. Strategies are in ``strategies``."""

from llpverify.claims.suite import PAPER
from llpverify.engine.asymptotics import exponent_of, pac_guarantee, quantile_of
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
from llpverify.engine.harness import Harness, assert_holds
from llpverify.engine.measurements import Estimate, function_of_means, mean_of, rate_of
from llpverify.engine.proofs import prove
from llpverify.engine.runner import Interrupted

verify = Harness(PAPER).verify
select = Harness(PAPER).select
assert_claim = Harness(PAPER).assert_claim

__all__ = [
    "Checks",
    "Claim",
    "Estimate",
    "Function",
    "Interrupted",
    "Proof",
    "Trial",
    "assert_claim",
    "assert_holds",
    "at_least",
    "at_most",
    "claim",
    "equal",
    "exponent_of",
    "function_of_means",
    "mean_of",
    "pac_guarantee",
    "provable",
    "prove",
    "quantile_of",
    "rate_of",
    "select",
    "untestable",
    "verify",
]
