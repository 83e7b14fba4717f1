"""Show what the gate catches, and that it lets identical code pass, in a temporary clone.

faults: plant each fault in a commit of its own. identical: compare a commit with itself.
seeds: how far a change of random stream moves each seeded metric, beside its tolerance.
"""

import argparse
import inspect
import itertools
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Fault(NamedTuple):
    """``code`` is appended to ``file``. The gate must exit with ``exit`` and print ``line``."""

    file: str
    code: str
    exit: int
    line: str
    bench: str = ""


def wrap(name, body):
    return f"\nsound = {name}\ndef {name}(*args, **options):\n    {body}\n"


FAULTS = {
    "twice the time": Fault(
        "llpverify/algorithms/likelihood/learn.py",
        wrap("learn_likelihood", "sound(*args, **options); return sound(*args, **options)"),
        1,
        "REGRESSION estimators.Fit.time_call('LLPClassifier'",
    ),
    "twice the error": Fault(
        "llpverify/algorithms/paper/general.py",
        wrap("learn_general", "return sound(args[0][: len(args[0]) // 4], *args[1:], **options)"),
        1,
        "REGRESSION seeded.Algorithms.track_error('learn_general'",
    ),
    "a NaN": Fault(
        "llpverify/scoring.py",
        wrap("exact_error", "return float('nan')"),
        1,
        "must be positive and finite, got nan",
    ),
    "twice the time, asleep": Fault(
        "llpverify/reference.py",
        wrap(
            "sample_bags",
            "import time; start = time.process_time(); bags = sound(*args, **options); "
            "time.sleep(time.process_time() - start); return bags",
        ),
        1,
        "REGRESSION samplers.SampleBags.time_call",
        r"SampleBags.time_call\(2000, 20, 40",
    ),
    "a copy of the input": Fault(
        "llpverify/reference.py",
        wrap("estimate_moments", "return sound(args[0].copy(), *args[1:], **options)"),
        1,
        "REGRESSION algorithms.Moments.track_allocated",
        r"Moments.track_allocated\(True, 2000, 20, 40",
    ),
    "a feature gone": Fault(
        "llpverify/reference.py", "\ndel learn_mean\n", 1, "-> skipped", "seeded.Algorithms"
    ),
    "a syntax error": Fault("llpverify/reference.py", "\n(\n", 2, "does not build", "Help"),
}


def git(clone, *words):
    identity = ["-c", "user.name=Study", "-c", "user.email=study@example.invalid"]
    subprocess.run(["git", *identity, "-c", "commit.gpgsign=false", *words], cwd=clone, check=True)


def gate(clone, *words):
    script = clone / "asv_benchmarks" / "gate.py"
    done = subprocess.run([sys.executable, script, *words], capture_output=True, text=True)
    return done.returncode, done.stdout + (done.stderr if done.returncode == 2 else "")


def faults(clone, chosen):
    for name, fault in chosen.items():
        with (clone / fault.file).open("a") as file:
            file.write(fault.code)
        git(clone, "commit", "-qam", name)
        code, output = gate(clone, "HEAD~1", "--bench", fault.bench)
        git(clone, "reset", "-q", "--hard", "HEAD~1")
        caught = code == fault.exit and fault.line in output
        print(f"== {name}: exit {code}, {'caught' if caught else 'MISSED'}\n{output}", flush=True)
        yield caught


def identical(clone, runs):
    git(clone, "commit", "-q", "--allow-empty", "-m", "Change nothing")
    for run in range(runs):
        code, output = gate(clone, "HEAD~1")
        print(f"== identical code, run {run + 1}: exit {code}\n{output}", flush=True)
        yield code == 0


def seeds(count):
    import numpy as np
    from threadpoolctl import threadpool_limits

    sys.path.insert(0, str(ROOT / "asv_benchmarks"))
    from benchmarks import seeded

    warnings.simplefilter("ignore", UserWarning)  # The baselines rightly doubt their results.
    for name, kind in inspect.getmembers(seeded, inspect.isclass):
        tracks = [track for member, track in vars(kind).items() if member.startswith("track_")]
        for track, case in itertools.product(
            tracks, itertools.product(*vars(kind).get("params", []))
        ):
            values = []
            for seed in range(count):
                benchmark = kind()
                benchmark.seed = seed
                benchmark.setup(*case)
                with threadpool_limits(1):
                    values.append(track(benchmark, *case))
            spread = np.log(values).std(ddof=1)
            room = np.log(track.tolerance) / (np.sqrt(2) * spread)
            print(
                f"{name}{case}: {values[0]:.4g} ± {spread:.1%}; the tolerance {track.tolerance} "
                f"is {room:.1f} standard errors of a ratio",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["faults", "identical", "seeds"])
    parser.add_argument("--runs", type=int, default=10, help="of identical code, or seeds (10)")
    parser.add_argument("--smoke", action="store_true")
    options = parser.parse_args()
    passed = []
    with TemporaryDirectory() as folder:
        clone = Path(folder)
        git(ROOT, "-c", "advice.detachedHead=false", "clone", "-q", ".", clone)
        if options.smoke:
            return all(
                faults(clone, {"a NaN": FAULTS["a NaN"]._replace(bench="'learn_mean', True.$")})
            )
        if options.part in (None, "faults"):
            passed += faults(clone, FAULTS)
        if options.part in (None, "identical"):
            passed += identical(clone, options.runs)
    if options.part in (None, "seeds"):
        seeds(options.runs)
    return all(passed)


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
