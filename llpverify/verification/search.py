"""The search for a counterexample: Hypothesis draws and shrinks, and the judge decides."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import hypothesis
from hypothesis import Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from llpverify.verification.declaration import Case
from llpverify.verification.evidence import Ledger
from llpverify.verification.implementation import Fault
from llpverify.verification.judge import Judge, Outcome, key
from llpverify.verification.strategies import parameters

SHRINKS = {True: 40, False: 400}
"""Cases tried in shrinking a costly and a cheap claim. A count, so that runs repeat."""


class _Seen(NamedTuple):
    failed: tuple[Case, Outcome] | None = None
    tightness: float | None = None


class Search:
    """Leaves the smallest failing case in ``failed``, and a crash of the check in ``error``."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.ledger = judge, Ledger()
        self.failed: tuple[Case, Outcome] | None = None
        self.error = ""
        self._seen: dict[str, _Seen] = {}
        self._allowed = judge.examples

    def run(self) -> None:
        """Drawn cases come first, since only they can be shrunk, and then the corners."""
        self._draw()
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
            return _Seen()
        if outcome.failure and not self.failed:
            is_costly = self.judge.claim.is_random and self.judge.claim.expected == "holds"
            self._allowed = len(self._seen) + SHRINKS[is_costly]
        if isinstance(outcome.failure, Fault) and outcome.failure.timed_out:
            self._allowed = 0
        if self.failed:
            # Shrinking would otherwise walk a real failure down to the edge of significance.
            return _Seen((case, outcome) if outcome.is_decisive else None)
        return _Seen((case, outcome) if outcome.failure else None, self.ledger.add(case, outcome))

    def _fails(self, case: Case) -> bool:
        if self.failed and "data_seed" in case:  # One seed is no simpler than another.
            case = case | {"data_seed": self.failed[0]["data_seed"]}
        if key(case) not in self._seen and len(self._seen) >= self._allowed:
            return False
        failed, tightness = self.try_case(case)
        if tightness is not None:
            hypothesis.target(tightness)
        return failed is not None

    def _draw(self) -> None:
        claim = self.judge.claim
        groups = [] if claim.over is None else [claim.over]
        data_seed = {"data_seed": st.integers(0, 9999)} if claim.is_random else {}
        settings = hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=self.judge.examples,
            phases=[Phase.generate, Phase.target, Phase.shrink],
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=Verbosity.quiet,
        )
        with _no_mined_constants(), suppress(NoSuchExample):
            hypothesis.find(
                parameters(*groups, **data_seed),
                self._fails,
                settings=settings,
                random=Random(str(self.judge.seed)),
            )


@contextmanager
def _no_mined_constants() -> Iterator[None]:
    """Stop Hypothesis from drawing constants that it finds in the modules imported so far.

    They would make the cases depend on which claims a worker ran before, and their cache would
    leave ``.hypothesis`` in the working directory. There is no public switch for this.
    """
    none = Constants()
    with (
        patch.object(providers, "_get_local_constants", lambda: none),
        patch.object(providers, "CONSTANTS_CACHE", {}),
    ):
        yield
