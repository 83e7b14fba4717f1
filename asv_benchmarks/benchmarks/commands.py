"""Whole commands, each in a new process. They take too long for the gate, but have a history."""

from functools import partial
from pathlib import Path

from .child import clock, command, run_python
from .estimators import write_table
from .startup import Process
from .support import Call, feature, grid, loss

LINES = {
    "claims": "claims",
    "plan": "plan --dim 10 --bag-size 4 --positives 1 --error 0.02",
    "fit": "fit rows.csv --bag bag --proportion share --out model.json",
    "predict": "predict model.json rows.csv --out labels.csv",
    "scaling": "scaling --learner algorithm4 --vary error=0.1,0.05 --jobs 1 --out scaling",
}


class Command(Process):
    param_names, params = grid(command=list(LINES))

    def prepare(self, name: str) -> Call:
        code, rows = command(LINES[name]), write_table(Path("rows.csv"))
        if name == "predict":
            fit = feature("llpverify.tabular", "fit")
            fit(rows, bag="bag", proportion="share").save("model.json")
        return partial(run_python, code)


class _Long:
    """A command that takes minutes, on one core. One run gives both figures."""

    line: str
    timeout = 1800

    def run_once(self) -> dict[str, float]:
        try:
            code, started = command(self.line), clock()
        except NotImplementedError:  # asv skips only from ``setup``.
            return {}
        return {"bytes": run_python(code), "seconds": clock() - started}

    def setup(self, cost: dict[str, float]) -> None:
        command(self.line)

    @loss("seconds", 1.5)
    def track_time(self, cost: dict[str, float]) -> float:
        return cost["seconds"]

    @loss("bytes", 1.5)
    def track_peakmem(self, cost: dict[str, float]) -> float:
        return cost["bytes"]


# asv tells caches apart by where ``setup_cache`` is written, so each class needs its own.
class Catalogue(_Long):
    """Every claim at the quick level. It grows with the claims."""

    line = "verify --jobs 1"

    def setup_cache(self) -> dict[str, float]:
        return self.run_once()


class Reproduce(_Long):
    """Every cell of the paper's tables, on 2 data sets in place of 25."""

    line = "reproduce --repeats 2 --jobs 1 --out tables"

    def setup_cache(self) -> dict[str, float]:
        return self.run_once()


class Compare(_Long):
    """The comparison that a user gets with no options."""

    line = "compare --jobs 1 --out comparison"

    def setup_cache(self) -> dict[str, float]:
        return self.run_once()
