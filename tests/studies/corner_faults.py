"""Plant random faults that show only in a corner of the paper's grid, and count those refuted.

A draw is a function, a correct version of it, a fault, and from one to three corners that must all
be met. No claim was tuned on these draws: use a new seed for a fresh set.
"""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from llpverify.engine import search
from llpverify.workers.loading import load_module

FOLDER = Path(__file__).parents[1] / "faults"
corners, planting = (load_module(str(FOLDER / f"{name}.py")) for name in ("corners", "planting"))

BASES = {"sample_bags": ["symmetric-root"]} | {
    name: ["pooled", "printed"]
    for name in ("estimate_moments", "learn_centered", "learn_mean", "learn_general")
}
FORMULAS = [name for name in corners.FAULTS if name not in BASES]
AXES = {
    "d": ["many-features"],
    "q": ["large-bags"],
    "k": ["few-positives", "balanced", "many-positives"],
    "m": ["few-bags", "many-bags"],
}


def draw(rng):
    function = rng.choice([*BASES, rng.choice(FORMULAS)])
    known = "qk" if function in FORMULAS else "dqm" if function == "estimate_moments" else "dqkm"
    axes = rng.sample(known, rng.randint(1, min(3, len(known))))
    where = [rng.choice(AXES[axis]) for axis in sorted(axes)]
    fault = rng.choice(list(corners.FAULTS[function]))
    # On balanced bags either sign is right, and Algorithm 3 does not apply.
    if "balanced" in where and (fault in ("flipped", "k-mirrored") or function == "learn_mean"):
        return draw(rng)
    return function, rng.choice(BASES.get(function, ["literal"])), fault, where


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--faults", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--smoke", action="store_true")
options = parser.parse_args()
search.SHRINKS = dict.fromkeys(search.SHRINKS, 0)
rng, count, refuted = random.Random(options.seed), 1 if options.smoke else options.faults, 0
with TemporaryDirectory() as folder:
    for _ in range(count):
        function, *fault = drawn = draw(rng)
        module = planting.in_corners(folder, *drawn)
        likeliest = [function] if function in FORMULAS else ["*-grid"]
        found = planting.first_refuted(module, likeliest, range="ordinary", seed=options.seed)
        found = found or planting.first_refuted(module, range="ordinary", seed=options.seed)
        refuted += found is not None
        print(function, *fault, f"refuted by {found.id}" if found else "MISSED", flush=True)
print(f"{refuted} of {count} refuted")
