"""Each subgroup's rate, from its head counts in the bags and the bags' totals."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from llpverify.arrays import Floats, Ints
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.schema import Column, Feature
from llpverify.tabular.totals import BagTotals

ASSUMPTION = (
    "The interval assumes that the gaps between the groups, in log-odds, are about the same in "
    "every bag, and that only a moderate part of them is due to the bags and not to the people; "
    "the totals cannot confirm either. The bounds assume only that the counts are right."
)


def estimate(
    cells: pd.DataFrame,
    covariates: Sequence[Feature],
    bags: Grouping,
    totals: BagTotals,
    seed: int,
    progress: Callable[[float, float], None] | None,
) -> tuple[pd.DataFrame, list[str]]:
    """The figures of each ``group`` that has ``heads`` on some ``line`` of the table, and notes."""
    from llpverify.tabular.learning import learn  # `predict` needs no scikit-learn.

    # People who are alike in bag, group and covariates become one row.
    keys = [bags.codes[cells.line], "group", *(f.values[cells.line] for f in covariates)]
    alike = cells.groupby(keys, dropna=False).agg(
        {"line": "first", "group": "first", "heads": "sum"}
    )
    lines, heads = alike.line.to_numpy(), alike.heads.to_numpy()
    present, groups = np.unique(alike.group, return_inverse=True)
    bags = Grouping(bags.codes[lines], bags.ids, heads)
    group = Feature(
        Column(column="", kind="category"), groups.astype(float), list(map(str, present))
    )
    features = [group, *(covariate.take(lines) for covariate in covariates)]
    fitted = learn(features, bags, totals, seed, progress)

    least, most = _bounds(bags, groups, totals)
    # A sampled person stands for a like part of the whole bag.
    heads, rows = heads * totals.sizes[bags.codes] / bags.people[bags.codes], fitted.rows
    people = np.bincount(groups, heads)
    repeats = min(max(2 * 10**7 // len(rows), 100), 1000)  # Fewer where they would fill the memory.
    shares = fitted.estimator.posterior_draws(**fitted.arguments, draws=repeats)
    sums = np.array([np.bincount(groups[rows], heads[rows] * draw) for draw in shares])
    draws = (sums / people).clip(least, most)
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    figures = {"rate": draws.mean(axis=0).clip(least, most), "low": low, "high": high}
    figures |= {"least": least, "most": most, "people": people}
    return pd.DataFrame(figures, present), fitted.notes


def _bounds(bags: Grouping, groups: Ints, totals: BagTotals) -> Floats:
    """The lowest and the highest rate of each group, from Duncan and Davis's bounds in each bag.

    A group has at least the positives that the bag's other people cannot hold, and at most all.
    Totals with added noise prove nothing. If the rows are a sample, all the unseen people might be
    in the group, with either label.
    """
    cells = pd.Series(bags.heads).groupby([bags.codes, groups]).sum()
    bag, group, heads = *map(cells.index.get_level_values, (0, 1)), cells.to_numpy()
    slack = np.inf if totals.noisy else totals.rounding[bag]
    ends = totals.low[bag] - slack - (totals.sizes[bag] - heads), totals.high[bag] + slack
    fewest, most = (np.bincount(group, end.clip(0, heads)) for end in ends)
    unseen = (totals.sizes - bags.people).clip(0).sum()
    return np.asarray(np.array([fewest, most + unseen]) / (np.bincount(group, heads) + unseen))
