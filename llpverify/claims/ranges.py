"""The ordinary range of the parameters, the extremes beyond it, and the range that was tried."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

MOST_ELL = 2.0
"""The rarer class then has 2.3% of the mass, which rejection sampling can still afford."""

MOST_CONDITION = 100.0
MOST_SHIFT = 10.0
"""The mean, in spreads from the origin. With the condition, it costs a float32 under 4 digits."""

_ORDINARY = {
    "ell": ("|ℓ| = {}", 0, MOST_ELL),
    "condition": ("condition {}", 0, MOST_CONDITION),
    "shift": ("a mean {} spreads from the origin", 0, MOST_SHIFT),
    "smallest": ("λmin = {}", 0.01, 100),
}


def extremes(case: Mapping[str, Any]) -> str:
    """What puts a case outside the ordinary range, in words; nothing if it is inside.

    >>> extremes({"d": 3, "ell": -30, "condition": 1e7})
    '|ℓ| = 30 and condition 1e7'
    >>> extremes({"d": 50, "ell": 1.5})
    ''
    """
    return " and ".join(
        words.format(f"{abs(value):.4g}".replace("e+0", "e").replace("e-0", "e-"))
        for name, (words, low, high) in _ORDINARY.items()
        if _is_number(value := case.get(name, "")) and not low <= abs(value) <= high
    )


class Tried(dict[str, tuple[float, float]]):
    """The least and the greatest value that each numeric parameter has had."""

    def add(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name != "data_seed" and _is_number(value):
                value = int(value) if value % 1 == 0 else float(value)
                low, high = self.get(name, (value, value))
                self[name] = (min(low, value), max(high, value))


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
