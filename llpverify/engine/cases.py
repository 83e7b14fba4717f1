"""The cases that a Hypothesis strategy can draw, as a space in which an optimiser can move.

Hypothesis's own generator mixes in constants from whichever modules are imported, so its cases
would differ between workers, and its ``target`` needs hundreds of cases before it climbs. Its
interface for fuzzers has neither fault: it turns a string of bytes into a case and nothing else,
and a small change to a byte is a small change to a parameter. So the bytes are the coordinates.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from unittest import SkipTest

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase
from numpy.random import Generator

type Case = dict[str, Any]

BYTES = 8192
"""The length of a random string. Hypothesis reads no more than this for one case."""

EDGE_BYTES = 256
"""The length of a string of equal bytes. A strategy that rejects the first rejects them all."""


class Position(NamedTuple):
    """A case, the part of it that never varies, its bytes, and how many of them were read."""

    case: Case
    fixed: Case
    code: bytes
    length: int


class CaseSpace:
    """Draws, varies and shrinks the cases of one strategy."""

    def __init__(self, strategy: st.SearchStrategy[Case]) -> None:
        self._strategy = strategy
        self._decoded: list[Case] = []
        self._decoder = self._test(self._decoded.append)

    def edges(self, fixed: Case) -> Iterator[Position | None]:
        """Cases where formulas tend to fail: the numbers nearest to 0, and the ends of the ranges.

        Bytes of 0 give the low end of each range, and bytes of 255 the high end of one of floats.
        """
        if lowest := self._decode(bytes(EDGE_BYTES), fixed):
            yield self._up_to_zero(lowest)
        yield lowest
        yield self._decode(bytes([255]) * EDGE_BYTES, fixed)

    def draw(self, rng: Generator, fixed: Case) -> Position | None:
        """A random case with the ``fixed`` parameters added, or None if a filter rejects it.

        One draw in four has half of its bytes zero, which favours the low end of each range.
        """
        code = rng.integers(256, size=BYTES, dtype="u1")
        if rng.random() < 0.25:
            code *= rng.integers(2, size=BYTES, dtype="u1")
        return self._decode(code.tobytes(), fixed)

    def climb(self, start: Position, height: Callable[[Case], float]) -> Iterator[Position]:
        """Maximise ``height`` by compass search, and yield the best case so far after each try.

        Each byte in turn moves up or down by its own step, which halves when neither move gains.
        A level move is taken too, since one parameter may bound another, as q does k. SciPy's
        optimisers cannot be told that a move left the strategy's range, or changed nothing.
        """
        best, highest, before = start, height(start.case), None
        while highest != before:
            before, steps = highest, deque((place, 128) for place in range(best.length))
            while steps:
                place, step = steps.popleft()
                while step and not (moves := self._moves(best, place, step)):
                    step //= 2
                if not step:
                    continue
                for moved in moves:
                    gain = (found := height(moved.case)) > highest
                    if found >= highest:
                        best, highest = moved, found
                    yield best
                    if best is moved:
                        break
                steps.append((place, step if gain else step // 2))

    def shrink(self, start: Position, fails: Callable[[Case], bool]) -> None:
        """Let Hypothesis simplify a failing case. The last case to fail is the simplest.

        Where a simpler case needs further draws, as under a filter, Hypothesis makes them with its
        own generator. Then the simplest case, but never the verdict, may depend on the imports.
        """

        def check(case: Case) -> None:
            if fails(case | start.fixed):
                raise _Failed

        test = self._test(check)
        with suppress(_Failed):
            test.hypothesis.fuzz_one_input(start.code)  # This saves the case for the next call.
        # Under pytest's --hypothesis-seed it ignores the saved case and skips, leaving it as it is.
        with suppress(_Failed, SkipTest):
            test()

    def _up_to_zero(self, lowest: Position) -> Position:
        """Raise each negative parameter as far as 0, by bisection on the bits."""
        negative = [n for n, v in lowest.case.items() if isinstance(v, int | float) and v < 0]
        best = lowest
        for bit in range(8 * lowest.length if negative else 0):
            code = bytearray(best.code)
            code[bit // 8] |= 128 >> bit % 8
            if (raised := self._decode(bytes(code), best.fixed)) and raised.length == best.length:
                changed = _changed(best.case, raised.case)
                if changed and all(n in negative and raised.case[n] <= 0 for n in changed):
                    best = raised
        return best

    def _moves(self, start: Position, place: int, step: int) -> list[Position]:
        """The other cases that lie one step up and down in one byte.

        A move past the end of a range makes the strategy read further bytes, or carries into the
        byte before. It is dropped if it thereby disturbs a second parameter.
        """
        moves = []
        for signed in (step, -step):
            head = int.from_bytes(start.code[: place + 1]) + signed
            if not 0 <= head < 256 ** (place + 1):
                continue
            code = head.to_bytes(place + 1) + start.code[place + 1 :]
            if moved := self._decode(code, start.fixed):
                if moved.code == start.code:  # The strategy ignores this bit.
                    break
                changed = len(_changed(start.case, moved.case))
                is_inside = moved.length == start.length and 0 <= start.code[place] + signed < 256
                if changed == 1 or (changed and is_inside):
                    moves.append(moved)
        return moves

    def _decode(self, code: bytes, fixed: Case) -> Position | None:
        self._decoded.clear()
        read = self._decoder.hypothesis.fuzz_one_input(code)
        if read is None:
            return None
        if not isinstance(self._decoded[0], dict):
            raise TypeError(f"a case must be a dict of parameters, got {self._decoded[0]!r}")
        return Position(self._decoded[0] | fixed, fixed, read + code[len(read) :], len(read))

    def _test(self, check: Callable[[Case], None]) -> Any:
        # The settings come last, since a seed turns the database off.
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            phases=[Phase.reuse, Phase.shrink],
            database=InMemoryExampleDatabase(),
            deadline=None,
            derandomize=False,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @hypothesis.seed(0)
        @hypothesis.given(self._strategy)
        def test(case: Case) -> None:
            check(case)

        return test


def parameter_names(strategy: st.SearchStrategy[Case]) -> set[str]:
    from numpy.random import default_rng

    space, rng = CaseSpace(strategy), default_rng(0)
    with suppress(Exception):
        return set(next(filter(None, (space.draw(rng, {}) for _ in range(100)))).case)
    return set()


def _changed(before: Case, after: Case) -> list[str]:
    return [name for name, value in after.items() if repr(value) != repr(before.get(name))]


class _Failed(Exception):
    """Tells Hypothesis that a case still fails."""
