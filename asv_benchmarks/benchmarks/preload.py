"""asv's fork server imports and compiles once, so that no benchmark's process has to."""

import faulthandler
import gc
from contextlib import suppress
from importlib import import_module

LIBRARIES = ["cvxpy", "hypothesis.strategies", "numba", "pandas", "sklearn.base", "sympy"]
"""Loaded on every commit alike, so that the resident memory before a benchmark is too."""

PARTS = ["reference", "verification", "experiments.scaling", "tabular", "estimators.sdp"]
PATIENCE = 300


def run() -> None:
    """A part that is missing or broken is left for its own benchmarks to report."""
    from .support import fit_arguments, sample

    # asv puts no limit on this step, and a commit may hang in it.
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    for name in LIBRARIES:
        import_module(name)
    for name in PARTS:
        with suppress(Exception):
            import_module(f"llpverify.{name}")
    with suppress(Exception):
        import_module("llpverify.verification").select()
    with suppress(Exception):
        import_module("llpverify").LLPClassifier().fit(*fit_arguments(sample(100, 3, 2).bags))
    faulthandler.cancel_dump_traceback_later()
    gc.freeze()
