"""The ranges of a statement's parameters, as a box, and the search of that box."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import inf

import sympy as sp

from llpverify.engine.proofs.algebra import Expr, Factor, Undecided, fraction
from llpverify.engine.proofs.signs import DERIVATIVES, Box, Interval, Signs, exact_end, signs
from llpverify.errors import InputError

type Facts = dict[Factor, Signs]
type Point = dict[str, Expr]

FEW_BOXES, MOST_BOXES = 4, 400
_INTERVAL = re.compile(r"([(\[])(.+),(.+)([)\]])")


class Domain:
    """A range whose ends are no plain numbers is written in terms of a coordinate of its own."""

    def __init__(self, ranges: Mapping[str, object]) -> None:
        self.values: Point = {}
        self.sets: dict[Expr, Expr] = {}
        self.whole: dict[Expr, Expr] = {}
        self.coordinates: dict[Expr, Expr] = {}
        self.box: dict[Expr, Interval] = {}
        for name, text in ranges.items():
            try:
                if isinstance(text, tuple | list):
                    raise TypeError("it does not say which ends are open")
                self.values[name] = self._declare(sp.Symbol(name), str(text).strip())
            except (ValueError, TypeError, AttributeError) as error:
                advice = 'write "[0, 1]", "(0, inf)", "1..q-1" or a number'
                raise InputError(f"{name}={text!r} is no range ({error}); {advice}") from None

    def _declare(self, x: Expr, text: str) -> Expr:
        if ".." in text:
            self.whole[x] = sp.Dummy(integer=True)
            text = f"[{text.replace('..', ',')}]"
        if not (match := _INTERVAL.fullmatch(text)):
            if (value := self._number(text)).is_finite is False:
                raise ValueError("it is infinite")
            return value
        low, high = self._number(match[2]), self._number(match[3])
        self.sets[x] = low, high, match[1] == "(" or low == -sp.oo, match[4] == ")" or high == sp.oo
        open_low, open_high = self.sets[x][2:]
        if (
            not (high - low).free_symbols
            and sp.Interval(0, high - low, open_low, open_high).is_empty
        ):
            raise ValueError("it is empty")
        if all(end.is_Rational or end in (sp.oo, -sp.oo) for end in (low, high)):
            self.box[x] = Interval(exact_end(low), exact_end(high), open_low, open_high)
            return x
        u, low, high = sp.Symbol(f"{x}'"), *(end.xreplace(self.coordinates) for end in (low, high))
        if low == -sp.oo:
            self.coordinates[x], self.box[u] = high + u, Interval(-inf, 0, True, open_high)
        else:
            width, end = (1, inf) if high == sp.oo else (high - low, 1)
            self.coordinates[x], self.box[u] = (
                low + width * u,
                Interval(0, end, open_low, open_high),
            )
        return x

    def _number(self, text: str) -> Expr:
        e = sp.sympify(text, {"inf": sp.oo, **self.values}, rational=True)
        if unknown := e.free_symbols - self.sets.keys():
            raise ValueError(f"{min(map(str, unknown))} is not an earlier parameter")
        return e

    def is_whole(self, e: Expr) -> bool:
        return bool(e.xreplace(self.whole).is_integer)

    def point(self, at: Box) -> Point | None:
        """The parameters at a point of the box, if they lie in their ranges after rounding."""
        place, found = {u: sp.Rational(side.low) for u, side in at.items()}, dict[Expr, Expr]()
        for x, (low, high, *is_open) in self.sets.items():
            value = x.xreplace(self.coordinates).xreplace(place)
            found[x] = sp.floor(value + sp.S.Half) if x in self.whole else value
            inside = sp.Interval(low.xreplace(found), high.xreplace(found), *is_open)
            if inside.contains(found[x]) is not sp.true:
                return None
        return {name: value.xreplace(found) for name, value in self.values.items()}


def narrowed(box: Box, facts: Facts) -> Box:
    """The box, less what the facts of the form x < c and x > c cut off."""
    box = dict(box)
    for f, allowed in facts.items():
        if len(f.atoms) == 1 and (x := f.atoms[0]).is_Symbol and f.poly.total_degree() == 1:
            root, side, is_open = -fraction(f.poly[(0,)]), box[x], 0 not in allowed
            if -1 not in allowed and (root, is_open) > (side.low, side.open_low):
                side = side._replace(low=root, open_low=is_open)
            if 1 not in allowed and (-root, is_open) > (-side.high, side.open_high):
                side = side._replace(high=root, open_high=is_open)
            box[x] = side
    return box


def points(box: Box, facts: Facts, thorough: bool = True) -> Iterator[Box]:
    """Points that may meet the facts, by bisection. It ends once it has shown that none does."""
    variables = sorted({x for f in facts for x in f.variables}, key=str)
    queue = deque([(box, 0)])

    def is_possible(box: Box, derivatives: int) -> bool:
        return all(signs(f, box, derivatives) & facts[f] for f in reversed(facts))

    for _ in range(MOST_BOXES if thorough else FEW_BOXES):
        box, depth = queue.popleft()
        if is_possible(box, 0):
            middle = {x: _middle(side) for x, side in box.items()}
            lowest = {x: side.low for x, side in box.items() if side.low > -inf}
            highest = {x: side.high for x, side in box.items() if side.high < inf}
            for at in middle, middle | lowest, middle | highest:
                point = {x: Interval(value, value, False, False) for x, value in at.items()}
                if is_possible(point, 0):
                    yield point
            if not thorough or is_possible(box, DERIVATIVES):
                if not (wide := [x for x in variables if box[x].low < box[x].high]):
                    raise Undecided("two sides agree to 150 digits, but not visibly exactly")
                x = wide[depth % len(wide)]
                queue.append(
                    ({**box, x: box[x]._replace(high=middle[x], open_high=False)}, depth + 1)
                )
                queue.append(({**box, x: box[x]._replace(low=middle[x], open_low=True)}, depth + 1))
        if not queue:
            return
    raise Undecided(f"{MOST_BOXES} boxes gave neither a proof nor a counterexample")


def _middle(side: Interval) -> Fraction:
    """Towards infinity the steps grow fast, until the numbers have a thousand digits."""
    if side.is_bounded:
        return Fraction(side.low + side.high, 2)
    if (side.low, side.high) == (-inf, inf):
        return Fraction(0)
    end, outwards = (side.low, 1) if side.high == inf else (side.high, -1)
    if abs(end) > 10**1000:
        raise Undecided("it is not decided far in a tail")
    return Fraction(end + outwards * (1 if abs(end) < 2 else abs(end) * (abs(end) - 1)))
