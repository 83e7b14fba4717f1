"""What a run finds. Plain data: the reports only lay it out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from llpverify.engine.comparisons import Relation, Unit
from llpverify.engine.declaration import Case, Form, Proof, Verdict
from llpverify.engine.settings import Settings
from llpverify.engine.suite import Erratum, Topic


class Entry(NamedTuple):
    """One entry of a comparison."""

    predicted: float
    measured: float
    standard_error: float


@dataclass
class Evidence:
    """One named comparison over all the cases. Shares are relative to the comparison's scale.

    ``detectable`` is the violation that would have been caught in every entry, with 99% power or
    beyond rounding. ``tightness`` is how close an inequality came, 1 being equality, at the case
    ``tightest``. ``steps`` counts the cases that the optimiser tried in search of a closer one, and
    is 0 where no parameter is free. ``points`` is a sample of the entries, for a plot.
    """

    name: str
    relation: Relation
    statistical: bool
    entries: int = 0
    detectable: float = 0.0
    tightness: float | None = None
    tightest: Case | None = None
    steps: int = 0
    points: list[Entry] = field(default_factory=list)
    unit: Unit = "share"


@dataclass(frozen=True)
class Figure:
    """Something that a check measured at one case and did not judge, such as a ratio of errors."""

    name: str
    value: float
    standard_error: float
    parameters: Case


@dataclass(frozen=True)
class Counterexample:
    """A case that breaks a claim, and the command that runs it again.

    Either a comparison failed, with the values from the data that confirmed it, or ``function``
    broke its interface. ``finding`` says which, in words.
    """

    parameters: Case
    finding: str
    replay: str
    function: str | None = None
    comparison: str | None = None
    relation: Relation | None = None
    measured: float | None = None
    predicted: float | None = None
    standard_error: float | None = None
    p_value: float | None = None


@dataclass(frozen=True)
class Result:
    """The verdict on one claim. Its fields are those of the JSON, which the manual describes."""

    id: str
    statement: str
    expected: Verdict
    verdict: Verdict
    title: str
    text: str
    formula: str
    form: Form
    erratum: str
    uses: tuple[str, ...]
    reason: str = ""
    cases: int = 0
    seconds: float = field(default=0.0, compare=False)
    evidence: tuple[Evidence, ...] = ()
    counterexample: Counterexample | None = None
    tried: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The least and the greatest value of each parameter that was really tried."""
    only_at: str = ""
    """If the claim holds on the ordinary range, the extreme that refutes it: "|ℓ| = 30"."""
    imprecise_at: Case | None = None
    """An ordinary case that passed only with the allowance for float32."""
    figures: tuple[Figure, ...] = ()
    remarks: tuple[str, ...] = ()
    finished: bool = True
    """False if Ctrl-C or a hang elsewhere kept the claim, or its extremes, from being run."""
    deferred: bool = False
    """Whether the claim was skipped only because of the run's level or range."""
    proofs: tuple[Proof, ...] = ()
    proved: bool = False
    """Whether the claim holds by proof, or its refutation has a certificate."""

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected

    @property
    def detectable(self) -> float | None:
        """The smallest discrepancy that each statistical comparison would have caught."""
        return max((e.detectable for e in self.evidence if e.statistical), default=None)

    @property
    def steps(self) -> int:
        """The cases that the optimiser tried in search of the inequalities' worst cases."""
        return sum(e.steps for e in self.evidence)

    @property
    def tightness(self) -> float | None:
        """How close the closest inequality came."""
        return max((e.tightness for e in self.evidence if e.tightness is not None), default=None)


@dataclass(frozen=True)
class Run:
    """What ``verify`` found, and what it came from.

    Attributes
    ----------
    passed : bool
        Whether every claim was finished and got its expected verdict.
    results : list of Result
        One a claim, in the order of the catalogue. ``topics`` has the same in groups.
    functions : tuple of str
        The functions that were found in the implementation.
    interrupted : bool
        Whether Ctrl-C stopped the run.
    """

    settings: Settings
    topics: dict[Topic, list[Result]]
    versions: dict[str, str]
    seconds: float = field(compare=False)
    functions: tuple[str, ...] = ()
    interrupted: bool = False

    @property
    def results(self) -> list[Result]:
        return [result for results in self.topics.values() for result in results]

    def erratum_of(self, result: Result) -> Erratum | None:
        return self.settings.suite.erratum_of(result.erratum, result.id)

    @property
    def passed(self) -> bool:
        return not self.interrupted and all(r.as_expected and r.finished for r in self.results)
