"""The faults found in the paper, sorted by their consequence. ``docs/errata.md`` explains each."""

from typing import Literal, NamedTuple

type Consequence = Literal["false", "factor", "gap", "slip", "reading"]

CONSEQUENCES: dict[Consequence, str] = {
    "false": "False results",
    "factor": "Sample sizes that need a further factor",
    "gap": "Gaps in proofs",
    "slip": "Slips of notation",
    "reading": "True on its natural reading",
}
"""A heading for each consequence, the gravest first. Only the first two change a result."""


class Erratum(NamedTuple):
    """One fault. The letter of its ``id`` is only a name, and F3 has two parts.

    The id of each of its claims begins with one of the ``prefixes``.
    """

    id: str
    consequence: Consequence
    place: str
    summary: str
    prefixes: tuple[str, ...]


ERRATA = (
    Erratum(
        "F1",
        "false",
        "Appendix H",
        "With mixed label sums, Algorithm 2 can miss the normal however many bags it gets",
        ("equation-54-", "lemma-H.2-", "lemma-H.4-"),
    ),
    Erratum(
        "F2",
        "factor",
        "Lemma A.1",
        "Algorithm 3 needs up to q² times more bags, unless the O() may hide q",
        ("lemma-A.1-",),
    ),
    Erratum(
        "F3",
        "factor",
        "Lemma 3.1",
        "Far from the plane, the covariances need ℓ⁴ and not ℓ²",
        ("large-ell-",),
    ),
    Erratum("F4", "gap", "Appendix C.1", "κ3 needs min in place of max", ("ratio-gap-",)),
    Erratum("P1", "gap", "Lemma 2.3", "A step drops the offset", ("drop-the-offset-",)),
    Erratum(
        "P2",
        "gap",
        "Theorem 1.5",
        "The proof gives the class masses the power -4, not -2",
        ("class-mass-power-",),
    ),
    Erratum("P3", "gap", "Theorem D.2", "A union bound is too weak", ("whole-bag-",)),
    Erratum("P4", "gap", "Theorem 2.2", "The deviation is left out", ("proof-of-theorem-2.2",)),
    Erratum("P5", "gap", "Appendix C.1", "ε1 needs the divisor 4, not 2", ("choice-of-eps1-",)),
    Erratum("P6", "gap", "Appendix E", "An inequality points the wrong way", ("small-t-",)),
    Erratum("P7", "gap", "Lemma C.2", "The best candidate is one bag short", ("no-worse-offset-",)),
    Erratum(
        "F3",
        "slip",
        "Lemma 3.1",
        "O(ℓ²) stands for max(1, ℓ²), and any ε for ε ≤ 1",
        ("small-ell-", "any-epsilon-"),
    ),
    Erratum("F5", "slip", "Section 1.4", "Two draws must come from two bags", ("two-draws-",)),
    Erratum("F6", "slip", "Section 1.4", "The offset lacks a minus sign", ("offset-search-",)),
    Erratum("F7", "slip", "Theorem D.2", "The range of k should end at q - 1", ("theorem-D.2-",)),
    Erratum("F8", "slip", "Lemma E.6", "ℓ lacks an absolute value", ("lemma-E.6-",)),
    Erratum("F9", "reading", "Remark 1.1", "The bags must hold both labels", ("remark-1.1-",)),
)
"""In the order of ``CONSEQUENCES``."""


def erratum_of(erratum_id: str, claim_id: str) -> Erratum | None:
    """The entry for a claim, or None if the claim is about no fault in this paper.

    Parameters
    ----------
    erratum_id, claim_id : str
        The ``erratum`` and the ``id`` of a claim or of its result.

    Returns
    -------
    Erratum or None

    Examples
    --------
    >>> erratum_of("F3", "small-ell-printed").consequence
    'slip'
    """
    found = (e for e in ERRATA if e.id == erratum_id and claim_id.startswith(e.prefixes))
    return next(found, None)
