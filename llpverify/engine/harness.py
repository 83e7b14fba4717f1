"""What users call: the engine, bound to one suite."""

import os
from dataclasses import dataclass

from llpverify.arrays import whole
from llpverify.engine.catalogue import Names, arrange, flat
from llpverify.engine.comparisons import Comparison
from llpverify.engine.declaration import Case, Claim
from llpverify.engine.evidence import describe
from llpverify.engine.judge import worst_violation
from llpverify.engine.results import Result, Run
from llpverify.engine.runner import Execution, Progress
from llpverify.engine.settings import FALSE_ALARMS, Settings
from llpverify.engine.suite import Suite
from llpverify.errors import InputError
from llpverify.files import AnyPath


@dataclass(frozen=True)
class Harness:
    """Finds and runs the claims of a suite, and those that a user adds to it."""

    suite: Suite

    def verify(
        self,
        names: Names = (),
        *,
        level: str = "quick",
        seed: int = 0,
        implementation: AnyPath | None = None,
        claims: AnyPath | None = None,
        range: str = "all",
        as_good_as: str = "auto",
        replay: Case | None = None,
        jobs: int | None = 1,
        progress: Progress = lambda done, total: None,
    ) -> Run:
        """Run claims and return their verdicts. This is ``llpverify verify`` from Python.

        Parameters
        ----------
        names : iterable of str or Claim
            Names as ``select`` takes them, and claims of your own. By default, every claim.
        level : {"quick", "full"}
            The full level draws about ten times the data, and so detects smaller errors.
        seed : int
            The source of all randomness.
        implementation : path or str, optional
            ``FILE.py`` or a module, whose functions are tested in place of ours.
        claims : path or str, optional
            ``FILE.py`` or a module, whose claims are run in place of the catalogue.
        range : {"all", "ordinary"}
            "ordinary" leaves out the extreme cases, and allows for rounding in single precision.
        as_good_as : str
            The standard that your code is held to, among those of the suite.
        replay : dict, optional
            One case of one claim, as in ``counterexample.parameters``. Only that case is run.
        jobs : int or None
            The most worker processes, or None for one a core. Results do not depend on it.
            ``implementation`` and ``claims`` always run in a worker, which may crash or hang.
        progress : callable
            Called with the work done and the work in all.

        Returns
        -------
        Run
            Its ``results`` have one entry a claim, and ``passed`` says if all were as expected.

        Raises
        ------
        Interrupted
            On Ctrl-C. It holds the verdicts so far.

        Examples
        --------
        >>> from llpverify.verification import verify
        >>> run = verify(["eta"])
        >>> run.passed, run.results[0].verdict
        (True, 'holds')
        """
        code, own = (None if path is None else os.fspath(path) for path in (implementation, claims))
        settings = Settings(level, seed, code, range, as_good_as, own, self.suite)
        if jobs is not None:
            whole("jobs", jobs, 1)
        found = Execution(names, settings, replay, progress).run(jobs)
        if found.functions and not any({*found.functions} & {*r.uses} for r in found.results):
            raise InputError(f"none of the chosen claims exercises {', '.join(found.functions)}")
        return found

    def select(self, names: Names = (), claims: str | None = None) -> list[Claim]:
        """Find claims by id, glob of ids, statement ("Lemma B.2" or "B.2") or erratum ("F1").

        With no name, all are returned: those of the module ``claims`` if it is given.
        """
        return flat(arrange(self.suite, names, claims))

    def assert_claim(
        self,
        claim: Claim,
        *,
        level: str = "quick",
        seed: int = 0,
        implementation: AnyPath | None = None,
        range: str = "all",
        as_good_as: str = "auto",
    ) -> Result:
        """Run one claim in a test, and fail unless it gets its expected verdict.

        The options are those of ``verify``. The failure has the line that replays it.
        """
        __tracebackhide__ = True
        source = None if implementation is None else os.fspath(implementation)
        settings = Settings(level, seed, source, range, as_good_as, suite=self.suite)
        (result,) = Execution([claim], settings).run(1).results
        if result.as_expected:
            return result
        lines = [f"{result.id}: expected {result.expected}, got {result.verdict}", result.reason]
        if result.only_at:
            lines.append(f"right on the ordinary range, and fails only at {result.only_at}")
        if example := result.counterexample:
            lines += [f"at {example.parameters}", example.finding, f"replay: {example.replay}"]
        raise AssertionError("\n".join(filter(None, lines)))


def assert_holds(comparison: Comparison, *, false_alarm: float = FALSE_ALARMS) -> float:
    """Assert one comparison on one data set. It also fails if the data are too few to tell.

    A true relation fails with the probability ``false_alarm``. The result is the discrepancy, as a
    share of the scale, that would be caught 99 times in 100.
    """
    __tracebackhide__ = True
    if not 0 < false_alarm < 1 or not comparison.predicted.size:
        raise InputError("need a comparison with entries, and false_alarm between 0 and 1")
    alpha = false_alarm / comparison.predicted.size
    if violation := worst_violation([comparison], [comparison], alpha):
        raise AssertionError(describe(violation))
    if not comparison.rules_out(comparison.resolution):
        raise AssertionError(
            f"inconclusive: the data do not rule out that {comparison.name} is off by "
            f"{comparison.resolution:.1%}"
        )
    return float(comparison.detectable(alpha).max())
