"""A claim: one statement of the paper, the parameters it ranges over, and its check."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import Any, Literal, TypeAlias

from hypothesis import strategies as st
from numpy.random import Generator

from llpverify.verification.comparisons import Comparison
from llpverify.verification.implementation import FUNCTIONS
from llpverify.verification.measurements import Estimate
from llpverify.verification.ranges import Tried
from llpverify.verification.settings import LEVELS

Case: TypeAlias = dict[str, Any]
Checks: TypeAlias = Iterator[Comparison]
Verdict: TypeAlias = Literal["holds", "refuted", "inconclusive", "skipped"]
Form: TypeAlias = Literal["printed", "reconstructed", "corrected", "ours"]


@dataclass(frozen=True)
class Trial:
    """The randomness and the effort of one run of a check.

    ``instance`` draws the problem, and repeats when a failure is confirmed. ``rng`` draws the
    data, and is fresh each time.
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
    """See ``claim``. Without a check it lists a statement, and ``text`` says why it has none."""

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
    """Declare a check as a claim. Its docstring says in words what is claimed.

    The check yields comparisons. Its arguments are filled by name, from one case that ``over``
    draws (or one of the ``corners``), with ``trial``, and with any function of the implementation.

    ``statement`` is the place in the paper, ``formula`` LaTeX for the report, ``form`` where that
    comes from, and ``examples`` the number of cases drawn at the quick level.
    """
    if expected not in ("holds", "refuted"):
        raise ValueError(f"expected must be 'holds' or 'refuted', got {expected!r}")
    if level not in ("quick", "full"):
        raise ValueError(f"level must be 'quick' or 'full', got {level!r}")
    if examples < 1:
        raise ValueError(f"examples must be at least 1, got {examples!r}")

    def declare(check: Callable[..., Iterable[Comparison]]) -> Claim:
        text = inspect.getdoc(check) or statement
        cases = (over, corners, examples, full_corners, level, as_good_as)
        return Claim(id, statement, text, expected, check, formula, form, erratum, *cases)

    return declare


def untestable(id: str, statement: str, reason: str, *, erratum: str = "") -> Claim:
    """List a statement that no check can decide, with the reason."""
    return Claim(id, statement, reason, "skipped", form="printed", erratum=erratum)
