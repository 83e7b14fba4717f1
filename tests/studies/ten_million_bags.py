"""Algorithm 4 on 10^7 bags at q = 10, d = 10: its peak memory, and its error beside the law."""

import argparse
import sys
import time

import psutil

from llpverify.experiments.cells import Cell
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.sweep import SERIAL
from llpverify.experiments.trials import SweepTrial
from theory import sharp

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--smoke", action="store_true", help="use 200,000 bags")
m = 200_000 if parser.parse_args().smoke else 10**7

cell, started = Cell("shaped", True, 10, 10, 8, m, ell=0.5, condition=10), time.perf_counter()
(result,) = SERIAL.run([SweepTrial(cell, BUILT_IN["algorithm4"])]).values()
if sys.platform == "win32":
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    peak = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
law = sharp.mean_error(m, cell.d, cell.q, cell.k, cell.ell, algorithm=4)
error = result.scores.get("error", float("nan"))
print(f"{m:,} bags: peak memory {peak / 1e6:.0f} MB, error {error:.3%} (law {law:.3%})")
print(f"{time.perf_counter() - started:.1f} s, of which {result.seconds:.1f} s are not sampling")
sys.exit(result.failure or int(peak >= 1e9))
