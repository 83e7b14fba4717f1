"""A claim: one statement, the parameters that it ranges over, its check and its proof."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from numbers import Real
from typing import Any, Literal

from hypothesis import strategies as st
from numpy.random import Generator

from llpverify.engine.cases import Case as Case
from llpverify.engine.cases import parameter_names
from llpverify.engine.comparisons import Comparison
from llpverify.engine.measurements import Estimate
from llpverify.errors import InputError

type Function = Callable[..., Any]
type Checks = Iterator[Comparison]
type Verdict = Literal["holds", "refuted", "inconclusive", "skipped"]
type Form = Literal["printed", "reconstructed", "corrected", "ours"]
type Prover = Callable[[], Iterable[Proof]]

FULL_EFFORT = 10
"""How many times the data of the quick level the full level draws."""


@dataclass(frozen=True)
class Proof:
    """One step that was decided for all parameters at once.

    The ``certificate`` tells a reader how, and ``case`` is the counterexample of a refuted step.
    ``sides`` are the two sides of the comparison that failed there, rounded to floats.
    """

    name: str
    outcome: Literal["proved", "refuted", "undecided"]
    certificate: str
    case: Case | None = None
    sides: tuple[float, ...] = ()


class Tried(dict[str, tuple[float, float]]):
    """The least and the greatest value that each numeric parameter has had."""

    def add(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name != "data_seed" and isinstance(value, Real) and not isinstance(value, bool):
                value = int(float(value)) if value % 1 == 0 else float(value)
                low, high = self.get(name, (value, value))
                self[name] = (min(low, value), max(high, value))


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
    standard : str
        What a user's code is held to: the value of ``--as-good-as``.
    theirs : set of str
        The functions that come from a user's implementation.
    """

    instance: Generator
    rng: Generator
    growth: float = 1.0
    level: str = "quick"
    tried: Tried = field(default_factory=Tried)
    figures: dict[str, Estimate] = field(default_factory=dict)
    standard: str = "auto"
    theirs: frozenset[str] = frozenset()
    remarks: dict[str, None] = field(default_factory=dict)

    def size(self, quick: float, full: float | None = None) -> int:
        """A sample size that grows while a case is undecided.

        It starts from ``quick``, or at the full level from ``full``: by default 10 times as much.
        """
        return ceil(self.growth * (full or FULL_EFFORT * quick if self.level == "full" else quick))

    def note(self, **values: float) -> None:
        """Add values that the check chose itself, such as ``m``, to the range that was tried."""
        self.tried.add(values)

    def remark(self, text: str) -> None:
        """Say in the result how the check judged, such as which standard it applied."""
        self.remarks[text] = None

    def report(self, name: str, figure: Estimate) -> None:
        """Put a measured figure in the result, without judging it."""
        self.figures[name] = figure


@dataclass(frozen=True)
class Claim:
    """A statement with its check or its proof. ``claim`` makes one, and describes the fields.

    With neither, the claim only lists a statement, and ``text`` says why it cannot be decided.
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
    proof: Prover | None = None

    @property
    def title(self) -> str:
        """The first paragraph of the text, on one line."""
        return " ".join(self.text.split("\n\n")[0].split())

    @cached_property
    def uses(self) -> tuple[str, ...]:
        """The functions that the check exercises: the arguments that no case or default fills."""
        wanted = [p.name for p in self._arguments if _is_required(p)]
        wanted = [name for name in wanted if name != "trial"]
        given = {name for case in (*self.corners, *self.full_corners) for name in case}
        if self.over is not None and not given.issuperset(wanted):
            given |= parameter_names(self.over)
        return tuple(name for name in wanted if name not in given)

    @property
    def is_random(self) -> bool:
        return any(argument.name == "trial" for argument in self._arguments)

    @cached_property
    def _arguments(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.check).parameters.values()) if self.check else []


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
    proof: Prover | None = None,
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
    proof : callable, optional
        Yields the steps of a proof. They are decided first, unless a user's code is judged.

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
        cases = (over, corners, examples, full_corners, level, proof)
        return Claim(id, statement, text, expected, check, formula, form, erratum, *cases)

    return declare


def provable(
    id: str,
    statement: str,
    *,
    formula: str = "",
    form: Form = "ours",
    erratum: str = "",
    expected: Literal["holds", "refuted"] = "holds",
) -> Callable[[Prover], Claim]:
    """Declare a function that yields the steps of a proof as a claim, as ``claim`` does a check."""

    def declare(proof: Prover) -> Claim:
        text = inspect.getdoc(proof) or statement
        return Claim(id, statement, text, expected, None, formula, form, erratum, proof=proof)

    return declare


def untestable(id: str, statement: str, reason: str, *, erratum: str = "") -> Claim:
    """List a statement that nothing can decide, with the reason. Its verdict is "skipped"."""
    return Claim(id, statement, reason, "skipped", form="printed", erratum=erratum)


def _is_required(argument: inspect.Parameter) -> bool:
    is_variadic = argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    return argument.default is argument.empty and not is_variadic
