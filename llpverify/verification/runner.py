"""From claims to verdicts: one claim, or the catalogue on several workers."""

import os
import platform
import time
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from importlib.metadata import version
from pathlib import Path

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from llpverify.verification.catalogue import select, topics
from llpverify.verification.declaration import Case
from llpverify.verification.implementation import Implementation
from llpverify.verification.results import Result, Run
from llpverify.verification.settings import Settings
from llpverify.verification.verdicts import run_claim

PACKAGES = ("llpverify", "numpy", "scipy", "hypothesis", "numba", "cvxpy")


def verify(
    names: Iterable[str] = (),
    *,
    level: str = "quick",
    seed: int = 0,
    implementation: str | os.PathLike[str] | None = None,
    range: str = "all",
    as_good_as: str = "printed",
    replay: Case | None = None,
    jobs: int | None = 1,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> Run:
    """Run the named claims of the catalogue, or all, on ``jobs`` workers (None: one a core)."""
    started = time.perf_counter()
    source = None if implementation is None else os.fspath(implementation)
    settings = Settings(level, seed, source, range, as_good_as)
    claims, theirs = select(names), Implementation(settings.implementation).theirs
    if replay is not None and len(claims) != 1:
        raise ValueError(f"a replay needs the id of one claim, but {len(claims)} are chosen")
    if theirs and not any(theirs.keys() & claim.uses for claim in claims):
        raise ValueError(f"none of the chosen claims exercises {', '.join(theirs)}")
    results: dict[str, Result] = {}
    progress(0, len(claims))
    # One BLAS thread a claim: its rounding, and so its result, is then the same on any worker.
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        workers = Parallel(
            1 if len(claims) == 1 else jobs or -1, return_as="generator_unordered", batch_size=1
        )
        tasks = (delayed(_by_id)(c.id, settings, replay, Path.cwd()) for c in reversed(claims))
        try:
            for result in workers(tasks):
                results[result.id] = result
                progress(len(results), len(claims))
        except BrokenExecutor as error:
            raise ChildProcessError("a worker crashed or ran out of memory in a check") from error
    grouped = {t: [results[c.id] for c in cs if c.id in results] for t, cs in topics().items()}
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    seconds = time.perf_counter() - started
    grouped = {topic: found for topic, found in grouped.items() if found}
    return Run(settings, grouped, versions, seconds, tuple(theirs))


def _by_id(claim_id: str, settings: Settings, replay: Case | None, folder: Path) -> Result:
    os.chdir(folder)  # A worker outlives a run, and the caller may have moved since.
    return run_claim(select([claim_id])[0], settings, replay)
