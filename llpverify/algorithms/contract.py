"""What every learner takes and returns: ``learn(bags, rng, *, fit_intercept) -> Learned``."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from numpy.random import Generator
from scipy.special import expit

from llpverify.arrays import Floats
from llpverify.problems import Bags, Halfspace

type Status = Literal["determined", "assumed", "up_to_flip", "undetermined", "unchecked"]


@dataclass(frozen=True)
class Diagnosis:
    """What a learner can say about its own answer, without any row's label.

    The ``status`` says whether the counts settle the classifier, settle it under an assumption
    about the bags' effects, settle all but its sign, or leave it open, and ``message`` why.
    """

    status: Status = "unchecked"
    message: str = ""


class Learned(NamedTuple):
    """A learner's answer."""

    halfspace: Halfspace
    diagnosis: Diagnosis = Diagnosis()


class Learn(Protocol):
    """A learner. Any further options are keywords with defaults."""

    def __call__(self, bags: Bags, rng: Generator, *, fit_intercept: bool = ...) -> Learned: ...


def counted_chance(log_odds: Floats, limits: Floats | tuple[float, float]) -> Floats:
    """The chance of being counted as positive: a logistic curve from a floor to a ceiling."""
    chances: Floats = limits[0] + (limits[1] - limits[0]) * expit(log_odds)
    return chances
