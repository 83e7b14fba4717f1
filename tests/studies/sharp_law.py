"""The sharp law and `plan` against the algorithms: the figures of docs/evidence.md.

Each setting is run at the fewest bags whose predicted mean error is under 5%, which is where the
law is weakest, and at five times as many. Settings too large for one core are left out and counted.
"""

import argparse
from collections import defaultdict
from itertools import product

import numpy as np

from llpverify.claims.runs import learn_often
from llpverify.problems import shaped_problem
from theory import sharp

MOST_VALUES, RUNS_PER_PROBLEM = 250_000, 25
SMALL, LARGE = [(2, 1), (5, 2), (8, 7)], [(31, 15), (120, 40)]


def settings():
    """(group, d, q, k, ell, algorithm, pooled)"""
    for d, (q, k) in product((2, 7), SMALL + LARGE):
        yield "Algorithm 2", d, q, k, 0, 2, True
        if 2 * k != q:
            yield "Algorithm 3", d, q, k, 0, 3, True
        for ell in (0, 0.7, -1.5, 2.5):
            yield "Algorithm 4, |ℓ| ≤ 2.5", d, q, k, ell, 4, True
        if q in (2, 8, 120):
            for ell in (-4, 7):
                yield "Algorithm 4, |ℓ| = 4 and 7", d, q, k, ell, 4, True
    for d, (q, k) in product((2, 4), [(2, 1), (3, 2), (4, 1)]):
        yield "printed, Algorithms 2 and 3", d, q, k, 0, 2, False
        if 2 * k != q:
            yield "printed, Algorithms 2 and 3", d, q, k, 0, 3, False
        for ell in (0.7, -2.5, 6):
            yield (
                f"printed, Algorithm 4, |ℓ| {'= 6' if ell == 6 else '≤ 2.5'}",
                d,
                q,
                k,
                ell,
                4,
                False,
            )


def fewest_bags(setting):
    m = 1 if setting[-2] == 3 else setting[0] + 1
    while sharp.mean_error(m, *setting) >= 0.05:
        m = int(1.15 * m) + 1
    return m


def errors(m, setting, runs, rng):
    d, q, k, ell, algorithm, pooled = setting
    shape = {"condition": 1 if algorithm == 3 else 100, "shift": 5 if algorithm == 4 else 0}
    problems = [shaped_problem(d, rng, ell=ell, **shape) for _ in range(runs // RUNS_PER_PROBLEM)]
    found = [learn_often(p, m, q, k, RUNS_PER_PROBLEM, rng, algorithm, pooled) for p in problems]
    return np.concatenate([part.error for part in found])


def check_law(effort, stride, rng):
    groups, left_out = defaultdict(list), 0
    print("m, d, q, k, ell, algorithm, pooled: predicted, measured/predicted ± standard error")
    for group, *setting in list(settings())[::stride]:
        least = fewest_bags(setting)
        for m, size in ((least, "fewest"), (5 * least, "5 times")):
            values = m * setting[0] * setting[1]
            if values > MOST_VALUES:
                left_out += 1
                continue
            predicted = sharp.mean_error(m, *setting)
            runs = int(effort * max(200, 4e7 / (values + 1e4))) + RUNS_PER_PROBLEM
            ratios = errors(m, setting, runs, rng) / predicted
            ratio, spread = ratios.mean(), ratios.std(ddof=1) / np.sqrt(ratios.size)
            groups[f"{group}; {size}"].append((ratio, spread))
            mark = " *" if abs(ratio - 1) > 0.1 else ""
            print(f"{m}, {str(setting)[1:-1]}: {predicted:.2g}, {ratio:.2f} ± {spread:.2f}{mark}")
    print(f"\n{left_out} left out. Group: cells, within 10%, beyond it by 2 errors, range, median")
    for group, cells in sorted(groups.items()):
        ratio, spread = np.transpose(cells)
        miss = abs(ratio - 1) - 0.1
        print(
            f"{group}: {len(cells)}, {np.sum(miss <= 0)}, {np.sum(miss > 2 * spread)}, "
            f"{ratio.min():.2f} to {ratio.max():.2f}, {np.median(ratio):.2f}"
        )


def check_plans(effort, stride, rng):
    print("\nerror, d, q, k, ell, algorithm, pooled: bags, share of runs that met it (asked: 0.95)")
    plans = [
        (0.05, 10, 10, 8, 0, 4, True),
        (0.05, 10, 10, 8, 0, 2, True),
        (0.05, 10, 10, 8, 0, 3, True),
        (0.01, 2, 2, 1, 0, 4, True),
        (0.01, 5, 4, 1, 2, 4, True),
        (0.1, 5, 31, 15, 0, 4, True),
        (0.1, 3, 3, 1, 1, 4, False),
    ]
    for error, *setting in plans[::stride]:
        m = int(sharp.bags_needed(error, *setting, 0.95))
        met = errors(m, setting, int(2000 * effort) + RUNS_PER_PROBLEM, rng) <= error
        spread = met.std() / np.sqrt(met.size)
        print(f"{error}, {str(setting)[1:-1]}: {m}, {met.mean():.3f} ± {spread:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true", help="a few settings and runs")
    effort, stride = (0.01, 40) if parser.parse_args().smoke else (1, 1)
    check_law(effort, stride, np.random.default_rng(0))
    check_plans(effort, stride, np.random.default_rng(1))
