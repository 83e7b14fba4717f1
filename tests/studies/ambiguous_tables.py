"""How often the table reader takes a line of totals or percentages for data, or the reverse."""

import argparse
from collections import Counter
from unittest import mock

import numpy as np
import pandas as pd

from llpverify.errors import InputError
from llpverify.tabular import groups, rates
from llpverify.tabular.sums import among_features


def areas(rng):
    """8 to 400 areas of typically 3 to 30,000 people, in 2 to 5 groups and up to 40 counties."""
    n, k = int(np.exp(rng.uniform(np.log(8), np.log(400)))), rng.integers(2, 6)
    sizes = 1 + rng.lognormal(rng.uniform(np.log(3), np.log(30_000)), rng.uniform(0.2, 1.5), n)
    heads = rng.multinomial(sizes.astype(int), rng.dirichlet(rng.uniform(0.3, 8, k), n))
    table = pd.DataFrame(heads, columns=list("abcde")[:k]).assign(pop=heads.sum(axis=1))
    table["yes"] = rng.binomial(heads, rng.uniform(0.05, 0.9, k)).sum(axis=1)
    return table.assign(county=np.sort(rng.integers(0, rng.integers(2, n // 10 + 3), n)))


def with_totals(table, rng):
    """The table in each layout of totals."""
    total, parts = table.sum().to_frame().T.assign(county=-1), table.groupby("county").sum()
    below = pd.concat([table, parts.reset_index()])
    return {
        "a total": pd.concat([table, total]).sample(frac=1, random_state=rng),
        "subtotals in place": below.sort_values("county", kind="stable").drop(columns="county"),
        "both, sorted by size": pd.concat([below, total]).sort_values("pop", ascending=False),
    }


def people(table, **options):
    """Each group's people as they are read, or None for a refusal."""

    def count(cells, *others):
        return cells.groupby("group").heads.sum().to_frame("people"), []

    names = [name for name in "abcde" if name in table]
    try:
        with mock.patch.object(groups, "estimate", count):
            return rates(table, groups=names, count="yes", **options).table.people
    except InputError:
        return None


def features(rng):
    """Columns of an innocent table of rows: heavy tails, few values, trends."""
    n = int(np.exp(rng.uniform(np.log(12), np.log(3000))))
    columns = [
        rng.pareto(1, n).round(2), rng.lognormal(0, 2, n).round(), rng.poisson(0.3, n),
        rng.integers(1, 8, n), rng.geometric(0.1, n), rng.normal(size=n), np.arange(n) ** 2,
        rng.integers(0, 200, n) * 50 * (rng.random(n) < 0.2),
    ]  # fmt: skip
    return [column.astype(float) for column in columns], n


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, tally = np.random.default_rng(arguments.seed), Counter()
    for _ in range(repeats := 2 if arguments.smoke else 300):
        table, counts = areas(rng), {"groups_as": "count", "published": "exact"}
        tally["innocent areas refused"] += people(table, **counts) is None
        tally["innocent rows refused"] += bool(among_features(*features(rng)).any())
        tally["head counts that need --groups-as"] += people(table, published="exact") is None
        for name, changed in with_totals(table, rng).items():
            got = people(changed, **counts, sum_lines="drop")
            tally[f"{name}: not exactly dropped"] += got is None or got.sum() != table["pop"].sum()
        shares = table.assign(**(100 * table.iloc[:, :-3].div(table["pop"], axis=0)).round())
        if "c" in shares:
            shares = shares.drop(columns="c")
        tally["percentages taken for people"] += people(shares, size="pop") is not None
    for name, count in tally.items():
        print(f"{name:50} {count:4} of {repeats}")


if __name__ == "__main__":
    main()
