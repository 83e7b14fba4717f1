"""Decide a statement about running code for all values of its parameters, over the reals.

``tracing`` runs the statement on symbols, down every branch. ``algebra`` factors each comparison,
``signs`` bounds the factors, and ``deciding`` rules out each branch on which the statement fails,
or finds a point on it. SymPy and FLINT are imported when the first proof runs.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from llpverify.engine.declaration import Function, Proof

type Proofs = Iterator[Proof]
type Steps = Iterator[Any]  # Each is a comparison, or an array of them.
type Real = Any
"""What a statement computes with: a ``tracing.Number``, a plain number, or an array of them."""


def prove(
    name: str,
    statement: Callable[..., Any],
    /,
    *,
    replacing: Mapping[Function, Function] | None = None,
    **ranges: str | float,
) -> Proof:
    """Prove an identity or an inequality on a whole range, or find a counterexample.

    Parameters
    ----------
    name : str
        The statement in words, for the report.
    statement : callable
        Returns a comparison, or yields several. It may branch, call other functions, and use
        arithmetic, ``np.pi``, ``sqrt``, ``exp``, ``log``, ``sin``, ``cos``, ``arctan``, ``erf`` and
        ``ndtr``. A float counts as the short decimal or the fraction that it was written as.
    replacing : dict, optional
        For some functions, another to run in their place. The proof assumes that they agree.
    **ranges : str or number
        For each parameter an interval such as ``"(0, inf)"``, whole numbers such as ``"1..q-1"``,
        or one value. An end may use the parameters before it.

    Returns
    -------
    Proof
        For a ``provable`` claim to yield. What the prover cannot decide is "undecided".

    Examples
    --------
    >>> import numpy as np
    >>> prove("tangent", lambda x: np.exp(x) >= 1 + x, x="(-inf, inf)").outcome
    'proved'
    >>> prove("chord", lambda x: np.exp(x) <= 1 + 2 * x, x="[0, inf)").case
    {'x': 2}
    """
    from llpverify.engine.proofs.deciding import decide

    return decide(name, statement, ranges, replacing or {})


def refutation(*steps: Proof) -> Proof:
    """Refute a claim by proving the steps of its opposite. The last one names the finding."""
    if failed := next((step for step in steps if step.outcome != "proved"), None):
        return Proof(failed.name, "undecided", failed.certificate)
    first = "".join(f" This uses: {step.name}. {step.certificate}" for step in steps[:-1])
    case = next((step.case for step in reversed(steps) if step.case), None)
    return Proof(steps[-1].name, "refuted", steps[-1].certificate + first, case, steps[-1].sides)
