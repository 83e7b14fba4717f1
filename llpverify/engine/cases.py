"""The cases that a Hypothesis strategy can draw, as a space in which an optimiser can move.

Hypothesis's own generator mixes in constants from whichever modules are imported, so its cases
would differ between workers, and its ``target`` needs hundreds of cases before it climbs. So this
is an "alternative backend", as its manual calls one. Every strategy asks the backend for a series
of numbers, each within bounds, and those numbers are the coordinates.
"""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import repeat
from math import inf, isfinite
from typing import Any, NamedTuple

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from numpy.random import Generator, default_rng

type Case = dict[str, Any]
type Height = tuple[float, ...]
type Chooser = Callable[[int, Choice], float]
"""Picks the number at a place in the series. It is given the bounds and the simplest value."""

FAR = 1e6
"""Where random draws end on a side that has no bound. The optimiser may go further."""

FINEST = 1e-5
"""The least step of the optimiser along a float, as a share of its size."""


class Choice(NamedTuple):
    """A number that a strategy asked for. A coin has a ``chance`` to be 1."""

    value: float
    low: float
    high: float
    is_whole: bool
    chance: float | None = None


class Position(NamedTuple):
    """A case, and the choices that give it."""

    case: Case
    choices: tuple[Choice, ...]


class CaseSpace:
    """Draws, varies and shrinks the cases of one strategy."""

    def __init__(self, strategy: st.SearchStrategy[Case]) -> None:
        self._test = _as_test(strategy, lambda case: _JOB.get().receive(case))

    def edges(self) -> list[Position]:
        """Where formulas tend to fail: the numbers nearest to 0, and the ends of the ranges."""
        return self._decode([lambda place, choice: choice.value, _end("low"), _end("high")])

    def draw(self, rng: Generator, count: int) -> list[Position]:
        """Random cases. There are fewer if a filter rejects some."""
        return self._decode(repeat(partial(_at_random, rng), count))

    def climb(self, start: Position, height: Callable[[Case], Height]) -> Iterator[Position]:
        """Maximise ``height`` by Hooke and Jeeves's pattern search, and yield each case tried.

        Each choice in turn moves up or down by its own step, which shrinks when neither move gains.
        A level move is taken too, since one parameter may bound another, as q does k. SciPy's
        optimisers cannot be told that the bounds depend on the point.
        """
        best, highest, steps = start, height(start.case), dict[int, float]()

        def attempt(moves: dict[int, float]) -> Iterator[Position]:
            nonlocal best, highest
            values = [choice.value + moves.get(i, 0) for i, choice in enumerate(best.choices)]
            if all(_within(v, c) == c.value for v, c in zip(values, best.choices, strict=True)):
                return
            for moved in self._decode([partial(_as_listed, values)]):
                if key(moved.case) != key(best.case):
                    if (found := height(moved.case)) >= highest:
                        best, highest = moved, found
                    yield moved

        while any(steps.get(place, 1) for place in range(len(best.choices))):
            base = best
            for place in range(len(base.choices)):
                if place >= len(best.choices) or not steps.get(place, 1):
                    continue
                step, origin, level = (
                    steps.get(place) or _first_step(best.choices[place]),
                    best,
                    highest,
                )
                for signed in (step, -step):
                    yield from attempt({place: signed})
                    if best is not origin:
                        break
                steps[place] = (
                    2 * signed if highest > level else _smaller(step, origin.choices[place])
                )
            pairs = list(enumerate(zip(base.choices, best.choices, strict=False)))
            pattern = {
                i: new.value - old.value for i, (old, new) in pairs if new.value != old.value
            }
            for i, (old, new) in pairs:
                if (old.low, old.high) != (
                    new.low,
                    new.high,
                ):  # Its range has moved, so look again.
                    steps.pop(i, None)
            while len(pattern) > 1:
                level = highest
                yield from attempt(pattern)
                pattern = {i: 2 * move for i, move in pattern.items() if highest > level}

    def shrink(self, start: Position, fails: Callable[[Case], bool]) -> None:
        """Let Hypothesis simplify a failing case. The last case to fail is the simplest.

        Where a simpler case needs further draws, as under a filter, Hypothesis makes them with its
        own generator. Then the simplest case, but never the verdict, may depend on the imports.
        """
        with suppress(_Failed):
            self._run(
                _Job([partial(_as_listed, [choice.value for choice in start.choices])], fails)
            )

    def _decode(self, choosers: Iterable[Chooser]) -> list[Position]:
        job = _Job(choosers)
        self._run(job)
        # Hypothesis tries the simplest case itself, and stops there if the strategy has no other.
        return job.found if job.has_started else job.simplest

    def _run(self, job: _Job) -> None:
        with _JOB.set(job), suppress(_Finished, Unsatisfiable):
            self._test()


def key(case: Case) -> str:
    """A case as JSON, which is how it is remembered and replayed."""
    return json.dumps(case, sort_keys=True, default=lambda array: array.tolist())


def parameter_names(strategy: st.SearchStrategy[Case]) -> set[str]:
    """The names in a strategy's cases. If it cannot be drawn from, the search will say why."""
    space, rng = CaseSpace(strategy), default_rng(0)
    with suppress(Exception):
        return {name for drawn in space.draw(rng, 3) or space.draw(rng, 100) for name in drawn.case}
    return set()


def within_a_test(work: Callable[[], None]) -> None:
    """Do some work where a check may call Hypothesis's ``assume``. It must raise no error."""
    _as_test(st.none(), lambda nothing: work(), backend="hypothesis")()


def _at_random(rng: Generator, place: int, choice: Choice) -> float:
    """Mostly uniform. Some draws lie at an end, and some near the simplest value at any scale."""
    if choice.chance is not None:
        return rng.random() < choice.chance
    centre, kind = choice.value, rng.random()
    low, high = _end("low")(place, choice), _end("high")(place, choice)
    if kind < 0.1:
        return (low, high)[rng.integers(2)]
    if kind < 0.25 or not isfinite(choice.high - choice.low):
        end = high if low == centre or (high != centre and rng.random() < 0.5) else low
        reach, least = abs(end - centre), 1 if choice.is_whole else 1e-3 * min(1, abs(end - centre))
        size = least * (reach / least) ** rng.random() if reach else 0
        return centre + (size if end > centre else -size)
    share = rng.random()
    return (1 - share) * low + share * high + choice.is_whole * (share - 0.5)


def _end(side: str) -> Chooser:
    def choose(place: int, choice: Choice) -> float:
        end = 0 if choice.chance is not None else getattr(choice, side)  # A list must stop.
        return end if isfinite(end) else choice.value + (FAR if end > 0 else -FAR)

    return choose


def _as_listed(values: list[float], place: int, choice: Choice) -> float:
    return values[place] if place < len(values) else choice.value


def _within(value: float, choice: Choice) -> float:
    value = value if isfinite(value) else choice.value
    return min(max(round(value) if choice.is_whole else float(value), choice.low), choice.high)


def _first_step(choice: Choice) -> float:
    width = choice.high - choice.low
    step = width / 4 if isfinite(width) else max(1, abs(choice.value) / 2)
    return max(1, round(step)) if choice.is_whole else step


def _smaller(step: float, choice: Choice) -> float:
    """The next step along a choice, or 0 when there is none."""
    if choice.is_whole:
        return round(step / 3) or int(abs(step) > 1)
    size = abs(choice.value) or min(1, choice.high - choice.low)
    return step / 3 if abs(step) > FINEST * size else 0


class _Job:
    """What the backend is to draw, and what came of it."""

    def __init__(
        self, choosers: Iterable[Chooser], fails: Callable[[Case], bool] | None = None
    ) -> None:
        self.waiting, self.fails = deque(choosers), fails
        self.has_started = False
        self.choices: list[Choice] = []
        self.found: list[Position] = []
        self.simplest: list[Position] = []

    def receive(self, case: Case) -> None:
        if not isinstance(case, dict):
            raise TypeError(f"a case must be a dict of parameters, got {case!r}")
        (self.found if self.has_started else self.simplest).append(Position(case, (*self.choices,)))
        if self.fails and self.fails(case):
            raise _Failed


class _Backend(PrimitiveProvider):
    """Answers a strategy's requests from the current job's next chooser."""

    def __init__(self, data: Any, /) -> None:
        super().__init__(data)
        self._job, self._spans = _JOB.get(), list[int]()

    @contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        if not self._job.waiting:
            raise _Finished
        self._chooser = self._job.waiting.popleft()
        self._job.has_started, self._job.choices = True, []
        yield

    def span_start(self, label: int, /) -> None:
        self._spans.append(len(self._job.choices))

    def span_end(self, discard: bool, /) -> None:
        """What a filter rejected is forgotten, so that each choice keeps its place."""
        start = self._spans.pop()
        if discard:
            del self._job.choices[start:]

    def draw_boolean(self, p: float = 0.5) -> bool:
        return bool(self._choose(int(p >= 1), int(p > 0), True, p if 0 < p < 1 else None))

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **hints: Any
    ) -> int:
        low, high = (
            -inf if min_value is None else min_value,
            inf if max_value is None else max_value,
        )
        return int(self._choose(low, high, True))

    def draw_float(
        self,
        *,
        min_value: float = -inf,
        max_value: float = inf,
        smallest_nonzero_magnitude: float,
        allow_nan: bool = True,
    ) -> float:
        value = float(self._choose(min_value, max_value, False))
        return 0 * value if abs(value) < smallest_nonzero_magnitude else value

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 2**32) -> str:
        return "".join(chr(intervals[i]) for i in self._series(len(intervals), min_size, max_size))

    def draw_bytes(self, min_size: int = 0, max_size: int = 2**32) -> bytes:
        return bytes(self._series(256, min_size, max_size))

    def _series(self, kinds: int, shortest: int, longest: int) -> list[int]:
        length = self.draw_integer(shortest, min(longest, shortest + 20)) if kinds else 0
        return [self.draw_integer(0, kinds - 1) for _ in range(length)]

    def _choose(
        self, low: float, high: float, is_whole: bool, chance: float | None = None
    ) -> float:
        choice = Choice(min(max(0, low), high), low, high, is_whole, chance)
        value = _within(self._chooser(len(self._job.choices), choice), choice)
        self._job.choices.append(choice._replace(value=value))
        return value


class _Failed(Exception):
    """Tells Hypothesis that a case still fails."""


class _Finished(BaseException):
    """Ends Hypothesis's run, without its taking this for a failure."""


def _as_test[T](
    strategy: st.SearchStrategy[T], body: Callable[[T], None], backend: str = "llpverify"
) -> Callable[[], None]:
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        backend=backend,
        phases=[Phase.generate, Phase.shrink],
        max_examples=10**6,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.seed(0)
    @hypothesis.given(strategy)
    def test(drawn: T) -> None:
        body(drawn)

    return test


_JOB = ContextVar[_Job]("job")
AVAILABLE_PROVIDERS["llpverify"] = _Backend
