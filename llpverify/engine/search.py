"""The search for a counterexample to one claim.

It draws cases, climbs from them towards the worst case of each inequality, and tries the corners.
The judge decides each case, and Hypothesis shrinks the first that fails.
"""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from llpverify.engine.cases import CaseSpace, Height, Position, key, within_a_test
from llpverify.engine.declaration import Case
from llpverify.engine.evidence import Ledger
from llpverify.engine.judge import Judge, Outcome

type Start = tuple[Position, Case]
"""A position, and the part of its case that never varies."""

SHRINKS = {True: 40, False: 400}
"""Cases tried in shrinking a costly and a cheap claim. A count, so that runs repeat."""

DRAWS_PER_CASE = 10
"""How often a strategy may repeat itself, or filter a case out, for each case that is wanted."""

ENOUGH_FOR_EDGES = 5
"""Of this many cases or more, up to three are edge cases. Fewer are all random."""


PATIENCE = 8
"""How many times its steps an exact check may take, to finish the climb that it is on."""


class _Seen(NamedTuple):
    """Whether a case failed, and how close it came on each inequality, by name."""

    failed: tuple[Case, Outcome] | None
    heights: dict[str, Height]
    counts: bool = True


class Search:
    """Leaves the smallest failing case in ``failed``, and a crash of the check in ``error``."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.ledger = judge, Ledger()
        self.failed: tuple[Case, Outcome] | None = None
        self.error, self._steps = "", 0
        self._seen: dict[str, _Seen] = {}
        self._space = CaseSpace(st.just({}) if judge.claim.over is None else judge.claim.over)

    def run(self, only: Case | None = None) -> None:
        """Drawn cases come first, since only they can be shrunk, and then the corners."""
        within_a_test(self._run if only is None else partial(self._try_all, [only]))

    def _run(self) -> None:
        drawn: list[Start] = []
        try:
            for position, fixed in chain(self._draw(drawn), self._climb(drawn)):
                if self.failed:
                    self._shrink(position, fixed)
                    break
        except Exception as error:
            self.error = f"drawing a case raised {type(error).__name__}: {error}"
        self._try_all(self.judge.claim.corners)

    def _try_all(self, cases: Iterable[Case]) -> None:
        for case in cases:
            if not self.failed:
                self.try_case(case)

    def try_case(self, case: Case) -> _Seen:
        text = key(case)
        if text not in self._seen:
            self._seen[text] = self._examine({name: json.loads(text)[name] for name in case})
        # Hypothesis ends by trying its smallest failing case again.
        self.failed = self._seen[text].failed or self.failed
        return self._seen[text]

    def _examine(self, case: Case) -> _Seen:
        # An undecided claim can now only be refuted, so only suspect cases get more data.
        grow_below = 0 if self.failed else 0.05 if self.ledger.weakness else np.inf
        try:
            outcome = self.judge.examine(case, grow_below=grow_below)
        except Exception as error:
            self.error = f"the check raised {type(error).__name__}: {error}, at {key(case)}"
            return _Seen(None, {})
        if self.failed:
            # Shrinking would otherwise walk a real failure down to the edge of significance.
            return _Seen((case, outcome) if outcome.is_decisive else None, {})
        self.ledger.add(case, outcome)
        heights: dict[str, Height] = {}
        for c in (c for c in outcome.comparisons if c.relation != "="):
            heights[c.name] = max(heights.get(c.name, ()), c.height)
        failed = (case, outcome) if outcome.failure else None
        return _Seen(failed, heights, counts=not outcome.is_assumed_away)

    def _draw(self, drawn: list[Start]) -> Iterator[Start]:
        """Try distinct random cases, each with the seed of its data, and list them in ``drawn``."""
        rng, wanted = np.random.default_rng(self.judge.seed), self.judge.examples
        edges = self._space.edges() if wanted >= ENOUGH_FOR_EDGES else []
        batches = (self._space.draw(rng, wanted) for _ in range(DRAWS_PER_CASE))
        for position in chain(edges, chain.from_iterable(batches)):
            fixed = {"data_seed": int(rng.integers(10_000))} if self.judge.claim.is_random else {}
            case = position.case | fixed
            if key(case) not in self._seen and self.try_case(case).counts:
                drawn.append((position, fixed))
                yield position, fixed
            if len(drawn) == wanted:
                return

    def _climb(self, drawn: list[Start]) -> Iterator[Start]:
        """The inequalities take turns, so that one that is always tight does not hide another."""
        names = [name for name, e in self.ledger.evidence.items() if e.relation != "="]
        climbs = deque((name, self._climb_one(name, drawn)) for name in names)
        most = self.judge.steps * (1 if self.judge.claim.is_random else PATIENCE)
        while climbs and self._steps < most:
            name, climb = climbs.popleft()
            if step := next(climb, None):
                self._steps += 1
                self.ledger.evidence[name].steps += 1
                climbs.append((name, climb))
                yield step

    def _climb_one(self, name: str, drawn: list[Start]) -> Iterator[Start]:
        """Climb from the drawn case that came closest, then from the next, while steps are left."""

        def height(fixed: Case, case: Case) -> Height:
            return self.try_case(case | fixed).heights.get(name, ())

        for start, fixed in sorted(drawn, key=lambda it: height(it[1], it[0].case), reverse=True):
            if self._steps < self.judge.steps:
                yield from ((p, fixed) for p in self._space.climb(start, partial(height, fixed)))

    def _shrink(self, start: Position, fixed: Case) -> None:
        assert self.failed
        claim = self.judge.claim
        tries = SHRINKS[claim.is_random and claim.expected == "holds"]
        allowed = len(self._seen) + tries

        def fails(case: Case) -> bool:
            case = case | fixed
            is_allowed = key(case) in self._seen or len(self._seen) < allowed
            return is_allowed and self.try_case(case).failed is not None

        if tries:
            self._space.shrink(start, fails)
