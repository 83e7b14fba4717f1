"""All that the engine is told about a paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, NamedTuple

from llpverify.engine.declaration import Case, Claim, Function, Tried

type Shelf = dict[Topic, list[Claim]]
type Consequence = Literal["false", "factor", "gap", "slip", "reading"]

CONSEQUENCES: dict[Consequence, str] = {
    "false": "False results",
    "factor": "Sample sizes that need a further factor",
    "gap": "Gaps in proofs",
    "slip": "Slips of notation",
    "reading": "True on its natural reading",
}
"""A heading for each consequence, the gravest first. Only the first two change a result."""


class Topic(NamedTuple):
    """A group of claims: the question that they answer, and what they are about."""

    question: str
    title: str


class Span(NamedTuple):
    """The ordinary sizes of a parameter, and words with a ``{}`` for a value outside them."""

    low: float
    high: float
    words: str


class Erratum(NamedTuple):
    """A fault in the paper, the ids of the claims about it, and its derivation in Markdown."""

    id: str
    consequence: Consequence
    place: str
    summary: str
    claims: tuple[str, ...]
    derivation: str


class Headline(NamedTuple):
    """The ids of the main claims, what their figures mean, and the parameters that matter most."""

    claims: Sequence[str] = ()
    title: str = ""
    note: str = ""
    sizes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Suite:
    """A paper's claims, and the functions that they exercise.

    Attributes
    ----------
    title : str
    claims, errata : callable
        They load the claims by topic, and the errata. Each is called only when it is needed.
    headline : Headline
        What a report opens with.
    functions : mapping
        For each function that a user may replace, the module that has the suite's own.
    guard : callable
        Wraps a function, given with its name, to check its results and note the sizes that it met.
    ordinary : mapping
        The ``Span`` of each parameter that has extremes.
    standards : sequence of str
        What a user's code may be held to. The first is the default, and checks read the choice.
    packages : sequence of str
        Further libraries whose versions a run records.
    """

    title: str = ""
    claims: Callable[[], Shelf] = dict
    errata: Callable[[], Sequence[Erratum]] = tuple
    headline: Headline = field(default_factory=Headline)
    functions: Mapping[str, str] = field(default_factory=dict)
    guard: Callable[[str, Function, Tried], Function] = lambda name, function, tried: function
    ordinary: Mapping[str, Span] = field(default_factory=dict)
    standards: Sequence[str] = ("auto",)
    packages: Sequence[str] = ()

    def extremes(self, case: Case) -> str:
        """What puts a case outside the ordinary range, in words; nothing if it is inside."""
        return " and ".join(
            words.format(f"{abs(value):.4g}".replace("e+0", "e").replace("e-0", "e-"))
            for name, (low, high, words) in self.ordinary.items()
            if isinstance(value := case.get(name), Real) and not low <= abs(float(value)) <= high
        )

    def erratum_of(self, erratum_id: str, claim_id: str) -> Erratum | None:
        """The entry for a claim. Another paper's claim has none, whatever its erratum is called."""
        errata = self.errata() if erratum_id else ()
        return next((e for e in errata if e.id == erratum_id and claim_id in e.claims), None)
