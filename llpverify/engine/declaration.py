"""A claim: one statement of the paper, the parameters it ranges over, and its check."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import Any, Literal

from hypothesis import strategies as st
from numpy.random import Generator

from llpverify.claims.ranges import Tried
from llpverify.engine.comparisons import Comparison
from llpverify.engine.measurements import Estimate
from llpverify.engine.settings import LEVELS
from llpverify.errors import InputError

type Case = dict[str, Any]
type Function = Callable[..., Any]
type Checks = Iterator[Comparison]
type Verdict = Literal["holds", "refuted", "inconclusive", "skipped"]
type Form = Literal["printed", "reconstructed", "corrected", "ours"]


@dataclass(frozen=True)
class Trial:
    """The random numbers and the sample sizes for one run of a check, which gets it as ``trial``.

    Attributes
    ----------
    instance : numpy.random.Generator
        Draw the problem from this. It repeats when a case is run again.
    rng : numpy.random.Generator
        Draw the data from this. It is fresh each time.
    growth : float
        How many times the declared amount of data this run should use. ``size`` applies it.
    level : {"quick", "full"}
    tried, figures : dict
        What ``note`` and ``report`` have recorded.

    Examples
    --------
    >>> import numpy as np
    >>> trial = Trial(np.random.default_rng(0), np.random.default_rng(1), level="full")
    >>> trial.size(100), trial.size(100, full=250)
    (1000, 250)
    """

    instance: Generator
    rng: Generator
    growth: float = 1.0
    level: str = "quick"
    tried: Tried = field(default_factory=Tried)
    figures: dict[str, Estimate] = field(default_factory=dict)

    def size(self, quick: float, full: float | None = None) -> int:
        """A sample size that grows while a case is undecided.

        It starts from ``quick``, or at the full level from ``full``: by default 10 times as much.
        """
        usual = quick * LEVELS[self.level].effort
        return ceil(self.growth * (full if full and self.level == "full" else usual))

    def note(self, **values: float) -> None:
        """Add values that the check chose itself, such as ``m``, to the range that was tried."""
        self.tried.add(values)

    def report(self, name: str, figure: Estimate) -> None:
        """Put a measured figure in the result, without judging it."""
        self.figures[name] = figure


@dataclass(frozen=True)
class Claim:
    """A statement with its check. Make one with ``claim``, which describes the other attributes.

    Attributes
    ----------
    text : str
        The claim in words. Its first paragraph is the ``title``.
    check : callable or None
        Without a check the claim only lists a statement, and ``text`` says why it has none.
    id, statement, expected, formula, form, erratum
        What is claimed.
    over, corners, examples, full_corners, level, as_good_as
        Where and when it is tried.

    Examples
    --------
    >>> from llpverify.verification import select
    >>> (lemma,) = select("kappa1")
    >>> lemma.title, lemma.uses
    ('κ1 is the variance that a row of a bag lacks along the normal.', ('kappa1',))
    """

    id: str
    statement: str
    text: str
    expected: Verdict
    check: Callable[..., Iterable[Comparison]] | None = None
    formula: str = ""
    form: Form = "ours"
    erratum: str = ""
    over: st.SearchStrategy[Case] | None = None
    corners: Sequence[Case] = ()
    examples: int = 1
    full_corners: Sequence[Case] = ()
    level: str = "quick"
    as_good_as: str = "printed"

    @property
    def title(self) -> str:
        """The first paragraph of the text, on one line."""
        return " ".join(self.text.split("\n\n")[0].split())

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.check).parameters) if self.check else ()

    @property
    def uses(self) -> tuple[str, ...]:
        """The functions of an implementation that the check exercises."""
        from llpverify.claims.implementation import FUNCTIONS

        return tuple(name for name in self.arguments if name in FUNCTIONS)

    @property
    def is_random(self) -> bool:
        return "trial" in self.arguments


def claim(
    id: str,
    statement: str,
    *,
    formula: str = "",
    form: Form = "ours",
    erratum: str = "",
    over: st.SearchStrategy[Case] | None = None,
    corners: Sequence[Case] = (),
    examples: int = 10,
    expected: Literal["holds", "refuted"] = "holds",
    full_corners: Sequence[Case] = (),
    level: Literal["quick", "full"] = "quick",
    as_good_as: Literal["printed", "pooled"] = "printed",
) -> Callable[[Callable[..., Iterable[Comparison]]], Claim]:
    """Declare a check as a claim. The check's docstring says in words what is claimed.

    A check yields comparisons. Its arguments are filled by name: with the parameters of one case,
    with ``trial``, and with any function of the implementation.

    Parameters
    ----------
    id : str
        The name of the claim on the command line and in reports.
    statement : str
        Where it is stated, such as "Lemma 4.4".
    formula : str, optional
        LaTeX for the report.
    form : {"printed", "reconstructed", "corrected", "ours"}, default="ours"
        Where the formula comes from.
    erratum : str, optional
        The erratum that the claim belongs to, such as "F1".
    over : hypothesis.strategies.SearchStrategy, optional
        Draws a case, which is a dict of parameters.
    corners : sequence of dict, optional
        Cases that are always tried, after the drawn ones.
    examples : int, default=10
        The number of cases drawn at the quick level.
    expected : {"holds", "refuted"}, default="holds"
    full_corners : sequence of dict, optional
        Further cases for the full level.
    level : {"quick", "full"}, default="quick"
        With "full", a quick run lists the claim as not run.
    as_good_as : {"printed", "pooled"}, default="printed"
        With "pooled", a user's code is judged only under ``--as-good-as pooled``. Otherwise the
        corners run just for the figures that the check reports.

    Returns
    -------
    callable
        A decorator that turns the check into a ``Claim``.

    Examples
    --------
    >>> from llpverify.verification import assert_claim, at_most, claim
    >>> from llpverify.verification.strategies import bag_types
    >>> @claim("both-labels", "Definition 1.2", over=bag_types(most=6))
    ... def both_labels(q, k):
    ...     "Some row of a bag is negative."
    ...     yield at_most("k", k, q - 1)
    >>> assert_claim(both_labels).verdict
    'holds'
    """
    if expected not in ("holds", "refuted"):
        raise InputError(f"expected must be 'holds' or 'refuted', got {expected!r}")
    if level not in ("quick", "full"):
        raise InputError(f"level must be 'quick' or 'full', got {level!r}")
    if examples < 1:
        raise InputError(f"examples must be at least 1, got {examples!r}")

    def declare(check: Callable[..., Iterable[Comparison]]) -> Claim:
        text = inspect.getdoc(check) or statement
        cases = (over, corners, examples, full_corners, level, as_good_as)
        return Claim(id, statement, text, expected, check, formula, form, erratum, *cases)

    return declare


def untestable(id: str, statement: str, reason: str, *, erratum: str = "") -> Claim:
    """List a statement that no check can decide. Its verdict is "skipped".

    Parameters
    ----------
    id, statement : str
        As for ``claim``.
    reason : str
        Why it cannot be checked.
    erratum : str, optional

    Returns
    -------
    Claim

    Examples
    --------
    >>> untestable("hardness", "Section 1", "It is about every algorithm.").expected
    'skipped'
    """
    return Claim(id, statement, reason, "skipped", form="printed", erratum=erratum)
