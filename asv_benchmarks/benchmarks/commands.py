"""Whole commands, each in a new process. They take too long for the gate, but have a history."""

from functools import partial
from pathlib import Path

from .child import command, run_python
from .clock import clock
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


class Catalogue:
    """``llpverify verify`` on one core, run once for both figures. It grows with the claims."""

    timeout = 600

    def setup_cache(self) -> dict[str, float]:
        try:
            code, started = command("verify --jobs 1"), clock()
        except NotImplementedError:  # asv skips only from ``setup``.
            return {}
        return {"bytes": run_python(code), "seconds": clock() - started}

    def setup(self, cost: dict[str, float]) -> None:
        command("verify")

    @loss("seconds", 1.5)
    def track_time(self, cost: dict[str, float]) -> float:
        return cost["seconds"]

    @loss("bytes", 1.5)
    def track_peakmem(self, cost: dict[str, float]) -> float:
        return cost["bytes"]
