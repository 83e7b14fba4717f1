"""Time ``llpverify fit`` and ``predict`` as commands, beside programs that only read the file."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.csv


def write_rows(path, rows, rng):
    """Bags of 10 rows; an id, ten numbers of four decimals and two columns of categories."""
    numbers, codes = rng.standard_normal((10, rows)).round(4), rng.integers(0, 5, (2, rows))
    labels = rng.standard_normal(10) @ numbers + codes[0] - 2 + rng.logistic(size=rows) > 0
    names = np.array(["north", "south", "east", "west", "centre"])
    columns = {"id": np.char.add("r", np.arange(rows).astype(str)), "bag": np.arange(rows) // 10}
    columns |= {f"x{j}": values for j, values in enumerate(numbers)}
    columns |= {f"c{j}": names[values] for j, values in enumerate(codes)}
    columns["count"] = labels.reshape(-1, 10).sum(axis=1).repeat(10)
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def measure(*arguments):
    """Wall seconds and CPU seconds of one Python process."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    for rows in [1000] if parser.parse_args().smoke else [1000, 10**6]:
        with TemporaryDirectory() as folder:
            data, model, out = (Path(folder) / name for name in ("rows.csv", "m.json", "out.csv"))
            write_rows(data, rows, np.random.default_rng(0))
            read = "import sys, pandas; rows = pandas.read_csv(sys.argv[1])"
            fit = ["fit", data, "--bag", "bag", "--count", "count", "--out", model]
            programs = {
                "pandas.read_csv": ["-c", read, data],
                "read_csv and to_csv": ["-c", read + "; rows.to_csv(sys.argv[2])", data, out],
                "llpverify fit": ["-m", "llpverify", *fit],
                "llpverify predict": ["-m", "llpverify", "predict", model, data, "--out", out],
            }
            print(f"{rows:,} rows, {data.stat().st_size / 1e6:.1f} MB")
            for name, arguments in programs.items():
                wall, cpu = measure(*arguments)
                print(f"  {name:20} {wall:6.2f} s, {cpu:6.2f} s of CPU")


if __name__ == "__main__":
    main()
