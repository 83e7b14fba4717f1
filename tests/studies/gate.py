"""Show what the gate catches, and what it lets pass.

faults: plant each fault in a commit of a temporary clone, and run the gate on it.
harmless: the same for a commit that only makes the learners draw other random numbers.
seeds: read each seeded metric on several random streams, and judge every pair of readings.
power: make each learner's error 10% larger, on another random stream, and judge that.
"""

import argparse
import inspect
import itertools
import re
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy.optimize import brentq

from llpverify import scoring

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "asv_benchmarks"))

from benchmarks import seeded  # noqa: E402
from judging import AsvReading, judge  # noqa: E402


class Change(NamedTuple):
    """``code`` is appended to ``file``. The gate must exit with ``exit`` and print ``line``."""

    file: str
    code: str
    exit: int
    line: str
    bench: str = ""


def wrap(name, body):
    return f"\nsound = {name}\ndef changed(*args, **options):\n    {body}\n{name} = changed\n"


LLP, REFERENCE = "llpverify/estimators/llp.py", "llpverify/reference.py"
FAULTS = {
    "twice the time": Change(
        LLP,
        wrap("LLPClassifier.fit", "sound(*args, **options); return sound(*args, **options)"),
        1,
        "REGRESSION estimators.Fit.time_call('LLPClassifier'",
        r"Fit.time_call\('LLPClassifier', 2000, 20, 40",
    ),
    "Algorithm 4 on five sixths of its bags": Change(
        REFERENCE,
        wrap("learn_general", "return sound(args[0][len(args[0]) // 6 :], *args[1:], **options)"),
        1,
        "REGRESSION seeded.Algorithms.track_error('learn_general', False)",
        "seeded.Algorithms.*learn_general",
    ),
    "the learner on nine tenths of its bags": Change(
        LLP,
        wrap("LLPClassifier.fit", "return sound(args[0], *(a[len(a) // 10 :] for a in args[1:]))"),
        1,
        "REGRESSION seeded.Estimators.track_error('LLPClassifier')",
        "seeded.Estimators.*LLP",
    ),
    "confident on a fifth of pure noise": Change(
        LLP,
        wrap(
            "LLPClassifier.fit",
            "from dataclasses import replace; model = sound(*args, **options); "
            "status = 'determined' if args[1][0, 0] > 1 else model.diagnosis_.status; "
            "model.diagnosis_ = replace(model.diagnosis_, status=status); return model",
        ),
        1,
        "REGRESSION seeded.Noise.track_false_confidence",
        "seeded.Noise",
    ),
    "a NaN": Change(
        "llpverify/scoring.py",
        wrap("exact_error", "return float('nan')"),
        1,
        "must be finite and not negative, got nan",
        "seeded.Algorithms.*'learn_mean', True",
    ),
    "twice the time, asleep": Change(
        REFERENCE,
        wrap(
            "sample_bags",
            "import time; start = time.process_time(); bags = sound(*args, **options); "
            "time.sleep(time.process_time() - start); return bags",
        ),
        1,
        "REGRESSION samplers.SampleBags.time_call",
        r"SampleBags.time_call\(2000, 20, 40",
    ),
    "a copy of the input": Change(
        REFERENCE,
        wrap("estimate_moments", "return sound(args[0].copy(), *args[1:], **options)"),
        1,
        "REGRESSION algorithms.EstimateMoments.track_allocated",
        r"Moments.track_allocated\(True, 2000, 20, 40",
    ),
    "a feature gone": Change(
        REFERENCE, "\ndel learn_mean\n", 1, "-> skipped", "seeded.Algorithms.*'learn_mean', True"
    ),
    "a syntax error": Change(REFERENCE, "\n(\n", 2, "does not build", "Help"),
}


def other_numbers(run):
    """Each generator that the project makes starts elsewhere in its stream."""
    body = (
        "import sys; rng = sound(*args, **options); "
        "ours = sys._getframe(1).f_globals['__name__'].startswith('llpverify'); "
        f"rng.random(ours * {run + 1}); return rng"
    )
    code = "\nimport numpy\n" + wrap("numpy.random.default_rng", body)
    return Change("llpverify/arrays.py", code, 0, "Passed")


def git(clone, *words):
    identity = ["-c", "user.name=Study", "-c", "user.email=study@example.invalid"]
    subprocess.run(["git", *identity, "-c", "commit.gpgsign=false", *words], cwd=clone, check=True)


def plant(changes):
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        clone = Path(folder)
        git(ROOT, "-c", "advice.detachedHead=false", "clone", "-q", ".", clone)
        for name, change in changes.items():
            with (clone / change.file).open("a") as file:
                file.write(change.code)
            git(clone, "commit", "-qam", name)
            words = [clone / "asv_benchmarks" / "gate.py", "HEAD~1", "--bench", change.bench]
            done = subprocess.run([sys.executable, *words], capture_output=True, text=True)
            git(clone, "reset", "-q", "--hard", "HEAD~1")
            output = done.stdout + (done.stderr if done.returncode == 2 else "")
            right = done.returncode == change.exit and change.line in output
            print(f"== {name}: exit {done.returncode}, {'right' if right else 'WRONG'}\n{output}")
            yield right


def seeded_cases(pattern):
    for name, kind in inspect.getmembers(seeded, inspect.isclass):
        tracks = [track for member, track in vars(kind).items() if member.startswith("track_")]
        for track, *case in itertools.product(tracks, *getattr(kind, "params", [])):
            if re.search(pattern, label := f"{name}{case}"):
                yield label, kind, track, case


def read(kind, track, case, seed):
    benchmark = kind()
    benchmark.seed = seed
    benchmark.setup(*case)
    if issubclass(kind, seeded.Paired):
        losses = np.array(benchmark.call(), dtype=float)
        return AsvReading(losses.mean(), losses=tuple(losses))
    return AsvReading(track(benchmark, *case))


def seeds(count, pattern):
    for label, kind, track, case in seeded_cases(pattern):
        readings = [read(kind, track, case, seed) for seed in range(min(count, 2))]
        if len(set(readings)) == 1:
            print(f"{label}: {readings[0].value:.4g}, whatever the stream")
            continue
        readings += [read(kind, track, case, seed) for seed in range(2, count)]
        options = {"seeded": True, "tolerance": getattr(track, "tolerance", None)}
        pairs = itertools.permutations(readings, 2)
        passed = [judge([pair], **options).verdict != "regressed" for pair in pairs]
        values = [reading.value for reading in readings]
        spread = np.std(values, ddof=1) / np.mean(values)
        print(f"{label}: {np.mean(values):.4g} ± {spread:.1%}; {sum(passed)} of {len(passed)} pass")
        yield all(passed)


def ten_percent_worse(answers, rng):
    """The errors of these planes, once each is tilted at random by enough to add 10% on average."""
    steps = [np.linalg.solve(p.factor.T, rng.standard_normal(p.dim)) for p, _ in answers]

    def errors(size):
        for (problem, (normal, offset)), step in zip(answers, steps, strict=True):
            step = step * size * np.linalg.norm(problem.factor.T @ normal)
            yield scoring.exact_error(problem, (normal + step, offset - step @ problem.mean))

    wanted = 1.1 * sum(errors(0))
    return tuple(errors(brentq(lambda size: sum(errors(size)) - wanted, 0, 0.5, rtol=0.005)))


def power(pattern):
    for label, kind, track, case in seeded_cases(pattern):
        if track.__name__ == "track_error":
            before = read(kind, track, case, 0)
            with mock.patch.object(scoring, "exact_error", return_value=0.0) as scored:
                read(kind, track, case, 1)
            answers = [call.args for call in scored.call_args_list]
            losses = ten_percent_worse(answers, np.random.default_rng(0))
            finding = judge([(before, AsvReading(np.mean(losses), losses=losses))], seeded=True)
            print(f"{label}: {finding.verdict}, {finding.note}")
            yield finding.verdict == "regressed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["faults", "harmless", "seeds", "power"])
    parser.add_argument("--runs", type=int, default=20, help="harmless commits, or seeds (20)")
    parser.add_argument("--only", default="", metavar="REGEX", help="these faults or metrics")
    parser.add_argument("--smoke", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)  # The baselines rightly distrust their results.
    sys.stdout.reconfigure(line_buffering=True)
    if options.smoke:
        return all([*seeds(2, "learn_mean', True"), *power("learn_mean', True")])
    parts = {
        "faults": plant({name: FAULTS[name] for name in FAULTS if re.search(options.only, name)}),
        "harmless": plant(
            {f"other numbers {n + 1}": other_numbers(n) for n in range(options.runs)}
        ),
        "seeds": seeds(options.runs, options.only),
        "power": power(options.only),
    }
    results = [right for name in parts if options.part in (None, name) for right in parts[name]]
    print(f"{sum(results)} of {len(results)} as they should be")
    return all(results)


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
