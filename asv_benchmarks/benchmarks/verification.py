"""``verify`` on one claim of each kind. ``commands.Catalogue`` has all of them together."""

from functools import partial
from typing import Any

from .support import Call, Cost, feature, grid


def verifier(claim: str) -> Any:
    """A function that verifies this claim, and takes the keywords of ``verify``."""
    if claim not in {known.id for known in feature("llpverify.verification", "select")()}:
        raise NotImplementedError(f"this commit has no claim {claim}")
    return partial(feature("llpverify.verification", "verify"), [claim], jobs=1)


class Verify(Cost):
    """An exact identity, a sampled moment, and a refutation with its shrinking."""

    param_names, params = grid(claim=["eta", "mean-of-a-bag", "lemma-E.6-printed"])
    timeout = 300  # Tracing the allocations of a proof is slow.

    def prepare(self, claim: str) -> Call:
        return partial(verifier(claim))
