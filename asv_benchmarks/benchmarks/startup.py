"""What a user waits for before any work starts."""

from functools import partial
from typing import Any

from .child import command, run_python
from .support import Benchmark, Call, feature, grid, loss


class Process(Benchmark):
    """The time and the peak memory of a new process. Its call returns the latter."""

    warmup_time = 0
    min_run_count = 1
    repeat = (1, 5, 0.3)

    def time_process(self, *parameters: Any) -> None:
        self.call()

    @loss("bytes", 1.5)
    def track_peakmem(self, *parameters: Any) -> float:
        return float(self.call())


class Help(Process):
    def prepare(self) -> Call:
        return partial(run_python, command("--help"))


class Import(Process):
    param_names, params = grid(
        name=["theory.eta", "llpverify.reference.learn_general", "llpverify.verification.verify"]
    )

    def prepare(self, name: str) -> Call:
        module, _, member = name.rpartition(".")
        feature(module, member)
        return partial(run_python, f"from {module} import {member}")
