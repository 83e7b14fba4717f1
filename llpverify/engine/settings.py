"""How hard a run tries, and the false alarms that it may raise."""

from dataclasses import dataclass, field
from typing import NamedTuple

from llpverify.arrays import whole
from llpverify.engine.declaration import FULL_EFFORT
from llpverify.engine.suite import Suite
from llpverify.errors import InputError

FALSE_ALARMS = 1e-6
"""The chance that a whole run refutes any true claim."""

MOST_CLAIMS = 256
"""Each claim gets a fixed share, so that its verdict does not depend on which others run."""


class Level(NamedTuple):
    """Multiples of what a claim declares for the quick level. ``resolution`` is by unit."""

    effort: float
    resolution: dict[str, float]
    random_examples: int
    exact_examples: int


LEVELS = {
    "quick": Level(1, {"share": 1, "exponent": 1}, 1, 1),
    "full": Level(FULL_EFFORT, {"share": 0.3, "exponent": 0.4}, 2, 10),
}

COARSEST = {"share": 0.1, "exponent": 0.25}
"""No claim of the catalogue holds with a coarser resolution at the quick level. A probability is
compared on a scale of 1, so this is 0.1 for a rate. At the full level they are 0.03 and 0.1."""


@dataclass(frozen=True)
class Settings:
    """Everything that a verdict depends on. ``verify`` describes each field."""

    level: str = "quick"
    seed: int = 0
    implementation: str | None = None
    range: str = "all"
    as_good_as: str = "auto"
    claims: str | None = None
    suite: Suite = field(default_factory=Suite, compare=False, repr=False)

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0)
        known = {"level": LEVELS, "range": ("ordinary", "all"), "as_good_as": self.suite.standards}
        for name, choices in known.items():
            if (given := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, got {given!r}")

    @property
    def options(self) -> dict[str, object]:
        """The fields that a user chooses."""
        return {name: value for name, value in vars(self).items() if name != "suite"}
