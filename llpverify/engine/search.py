"""The search for a counterexample to one claim.

It draws cases, climbs from them towards the worst case of each inequality, and tries the corners.
The judge decides each case, and Hypothesis shrinks the first that fails.
"""

import json
from collections.abc import Iterator
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from llpverify.engine.cases import CaseSpace, Position
from llpverify.engine.declaration import Case
from llpverify.engine.evidence import Ledger
from llpverify.engine.judge import Judge, Outcome, key

SHRINKS = {True: 40, False: 400}
"""Cases tried in shrinking a costly and a cheap claim. A count, so that runs repeat."""

DRAWS_PER_CASE = 10
"""How often a strategy may repeat itself, or filter a case out, for each case that is wanted."""

ENOUGH_FOR_EDGES = 5
"""Of this many cases or more, up to three are edge cases. Fewer are all random."""


class _Seen(NamedTuple):
    """Whether a case failed, and how close it came on each inequality, by name."""

    failed: tuple[Case, Outcome] | None
    tightness: dict[str, float]


class Search:
    """Leaves the smallest failing case in ``failed``, and a crash of the check in ``error``."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.ledger = judge, Ledger()
        self.failed: tuple[Case, Outcome] | None = None
        self.error = ""
        self._seen: dict[str, _Seen] = {}
        self._space = CaseSpace(st.just({}) if judge.claim.over is None else judge.claim.over)

    def run(self) -> None:
        """Drawn cases come first, since only they can be shrunk, and then the corners."""
        drawn: list[Position] = []
        try:
            for position in chain(self._draw(drawn), self._climb(drawn)):
                if self.failed:
                    self._shrink(position)
                    return
        except Exception as error:
            self.error = f"drawing a case raised {type(error).__name__}: {error}"
        for corner in self.judge.claim.corners:
            if not self.failed:
                self.try_case(corner)

    def try_case(self, case: Case) -> _Seen:
        text = key(case)
        if text not in self._seen:
            self._seen[text] = self._examine({name: json.loads(text)[name] for name in case})
        # Hypothesis ends by trying its smallest failing case again.
        self.failed = self._seen[text].failed or self.failed
        return self._seen[text]

    def _examine(self, case: Case) -> _Seen:
        try:
            outcome = self.judge.examine(case, may_grow=not (self.failed or self.ledger.weakness))
        except Exception as error:
            self.error = f"the check raised {type(error).__name__}: {error}, at {key(case)}"
            return _Seen(None, {})
        if self.failed:
            # Shrinking would otherwise walk a real failure down to the edge of significance.
            return _Seen((case, outcome) if outcome.is_decisive else None, {})
        self.ledger.add(case, outcome)
        tightness: dict[str, float] = {}
        for c in outcome.comparisons:
            if c.relation != "=":
                tightness[c.name] = max(tightness.get(c.name, 0), float(c.tightness.max()))
        return _Seen((case, outcome) if outcome.failure else None, tightness)

    def _draw(self, drawn: list[Position]) -> Iterator[Position]:
        """Try distinct random cases, each with the seed of its data, and list them in ``drawn``."""
        rng, wanted = np.random.default_rng(self.judge.seed), self.judge.examples

        def seed() -> Case:
            return {"data_seed": int(rng.integers(10_000))} if self.judge.claim.is_random else {}

        edges = self._space.edges(seed()) if wanted >= ENOUGH_FOR_EDGES else ()
        draws = (self._space.draw(rng, seed()) for _ in range(DRAWS_PER_CASE * wanted))
        for position in chain(edges, draws):
            if position and key(position.case) not in self._seen:
                self.try_case(position.case)
                drawn.append(position)
                yield position
            if len(drawn) == wanted:
                return

    def _climb(self, drawn: list[Position]) -> Iterator[Position]:
        """The inequalities take turns, so that one that is always tight does not hide another."""
        names = [name for name, e in self.ledger.evidence.items() if e.relation != "="]
        climbs = {name: self._climb_one(name, drawn) for name in names}
        for name in islice(cycle(names), self.judge.steps):
            if step := next(climbs[name], None):
                self.ledger.evidence[name].steps += 1
                yield step

    def _climb_one(self, name: str, drawn: list[Position]) -> Iterator[Position]:
        """Climb from the drawn case that came closest, then from the next, and so on."""

        def height(case: Case) -> float:
            seen = self.try_case(case)
            return np.inf if seen.failed else seen.tightness.get(name, -np.inf)

        for start in sorted(drawn, key=lambda position: -height(position.case)):
            yield from self._space.climb(start, height)

    def _shrink(self, start: Position) -> None:
        assert self.failed
        claim = self.judge.claim
        tries = SHRINKS[claim.is_random and claim.expected == "holds"]
        allowed = len(self._seen) + tries

        def fails(case: Case) -> bool:
            is_allowed = key(case) in self._seen or len(self._seen) < allowed
            return is_allowed and self.try_case(case).failed is not None

        if tries:
            self._space.shrink(start, fails)
