"""How many planted violations of an inequality the search finds, beside Hypothesis's ``target``.

Each is a peak at a random place that exceeds the bound on about a thousandth of the range.
Hypothesis gets as many examples as the search used on that claim, and at least 70.
"""

import argparse
from collections import Counter

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings, target
from hypothesis import strategies as st

from llpverify.verification import at_most, claim, verify
from llpverify.verification.strategies import grid, parameters

STRATEGIES = {
    "floats": lambda low, high: st.floats(low, high),
    "grid": lambda low, high: grid(low, high),
    "filtered": lambda low, high: st.floats(low, high).filter(lambda x: round(x * 1e4) % 7),
    "unbounded": lambda low, high: st.floats(allow_nan=False, allow_infinity=False),
}
SHAPES = {
    "cauchy": lambda r2: 1 / (1 + r2),
    "gauss": lambda r2: np.exp(-r2),
    "cone": lambda r2: 1 - np.sqrt(r2),
}


def planted(rng, kind):
    """A strategy, a function of its case, and a bound that the function exceeds near its peak."""
    dim = rng.integers(1, 4)
    half = 10 ** rng.uniform(0.7, 2, dim)
    peak = rng.uniform(-0.9, 0.9, dim) * half
    turn = np.linalg.qr(rng.normal(size=(dim, dim)))[0] * 2 ** rng.uniform(-1, 1, dim)
    shape = SHAPES[rng.choice(list(SHAPES))]
    names = [f"x{i}" for i in range(dim)]
    over = parameters(**{n: STRATEGIES[kind](-h, h) for n, h in zip(names, half, strict=True)})

    def value(case):
        away = (np.clip([case[name] for name in names], -1e9, 1e9) - peak) / half @ turn
        return float(shape(4 * away @ away))

    return over, value, float(shape(4 * 1e-3 ** (2 / dim)))


def ours(over, value, bound):
    check = claim("peak", "Peak", over=over)(lambda **case: [at_most("peak", value(case), bound)])
    (result,) = verify([check]).results
    return result.verdict == "refuted", result.cases


def theirs(over, value, bound, examples):
    found = []

    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    @seed(0)
    @given(over)
    def test(case):
        found.append(target(value(case)) > bound)

    test()
    return any(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--smoke", action="store_true")
    options = parser.parse_args()
    rng, count = np.random.default_rng(options.seed), 1 if options.smoke else 20
    for kind in STRATEGIES:
        tally, used = Counter(), []
        for _ in range(count):
            problem = planted(rng, kind)
            is_found, cases = ours(*problem)
            used.append(cases)
            tally.update(ours=int(is_found), target=int(theirs(*problem, max(70, cases))))
        print(f"{kind}: of {count}, {dict(tally)}; median {np.median(used):.0f} cases")
