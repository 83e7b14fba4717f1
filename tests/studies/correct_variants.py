"""Run every claim on every correct variant in tests/faults, and count those that do not hold."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from llpverify.workers.loading import load_module

FOLDER = Path(__file__).parents[1] / "faults"
planting = load_module(str(FOLDER / "planting.py"))

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("variants", nargs="*", help="their names; by default all")
parser.add_argument("--level", default="quick")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--smoke", action="store_true")
options = parser.parse_args()
chosen = ["literal"] if options.smoke else options.variants

failures = 0
with TemporaryDirectory() as folder:
    for area in ("formulas", "samplers", "estimators", "learners", "single"):
        for name, functions in load_module(str(FOLDER / f"{area}.py")).CORRECT.items():
            if chosen and name not in chosen:
                continue
            module, started = planting.variant(folder, area, name, functions), time.process_time()
            settings = {"level": options.level, "seed": options.seed}
            settings["range"] = "ordinary" if area == "single" else "all"
            failed = [r for r in planting.results(module, **settings) if r.verdict != "holds"]
            for result in failed:
                print(" ", result.id, result.verdict, result.counterexample or result.reason)
            seconds, failures = time.process_time() - started, failures + len(failed)
            print(f"{area} {name}: {len(failed)} do not hold ({seconds:.0f} s)", flush=True)
raise SystemExit(failures > 0)
