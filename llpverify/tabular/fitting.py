"""From a table of rows and their bags' totals to a ``Model``."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict

import numpy as np

from llpverify.problems import Bags
from llpverify.tabular.features import Feature, design
from llpverify.tabular.model import Model
from llpverify.tabular.reading import Source, read_table
from llpverify.tabular.selection import candidates, select_features
from llpverify.tabular.text import fold, quote
from llpverify.tabular.totals import Grouping, Kind, bag_counts

MOST_FEATURES = 2000
MOST_VALUES = 5 * 10**8
"""Rows times features: 4 GB of floats."""


def fit(
    rows: Source,
    *,
    bag: str,
    proportion: str | None = None,
    percent: str | None = None,
    count: str | None = None,
    totals: Source | None = None,
    columns: Sequence[str] = (),
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> Model:
    """Learn to label rows from their bags' totals. The keywords are ``llpverify fit``'s options.

    Check ``warning`` on the result: it is None only if the data determine the model.
    """
    ways: dict[Kind, str | None] = {"proportion": proportion, "percent": percent, "count": count}
    given = [(kind, name) for kind, name in ways.items() if name is not None]
    if len(given) != 1:
        raise ValueError(
            "name the totals' column with exactly one of proportion, percent and count"
        )
    [(kind, total)] = given
    table = read_table(rows, [bag, total], decimal, encoding)
    second = None if totals is None else read_table(totals, [bag, total], decimal, encoding)
    bags = Grouping.of(table, bag)
    counts, notes = bag_counts(table, bags, second, bag, total, kind)

    chosen, as_text = table.find_all(columns), table.find_all(categorical)
    reserved = {table.find(bag), *table.matches(total)}
    usable = candidates(table, reserved, chosen, table.find_all(exclude))
    _refuse_size(len(table), len(usable))
    features, remarks = select_features(table, usable, chosen | as_text, as_text, bags, counts)
    del table, second  # The text takes more memory than the learner.

    # Sorted, so that the order of the columns cannot change the model.
    ordered = sorted(features, key=lambda feature: (fold(feature.name), feature.name))
    widths = [feature.width for feature in ordered]
    _refuse_size(len(bags.codes), sum(widths), max(features, key=lambda feature: feature.width))

    from llpverify.algorithms.likelihood import learn_likelihood  # `predict` needs no Numba.

    grouped = Bags(design(ordered, bags.order), bags.sizes, counts)
    learned = learn_likelihood(grouped, np.random.default_rng(seed), progress=progress)
    normal, offset = learned.halfspace
    weights = dict(zip(ordered, np.split(normal, np.cumsum(widths)[:-1]), strict=True))
    terms, shifts = zip(*(feature.term(weights[feature]) for feature in features), strict=True)
    training = {"bag": bag, kind: total, "rows": len(bags.codes), "bags": len(bags.ids)}
    training |= {"positives": float(counts.sum()), "seed": seed}
    check = asdict(learned.diagnosis)
    return Model(float(offset + math.fsum(shifts)), list(terms), check, training, notes + remarks)


def _refuse_size(rows: int, width: int, widest: Feature | None = None) -> None:
    if width > MOST_FEATURES or rows * width > MOST_VALUES:
        culprit = f"; {quote(widest.name)} makes {widest.width}" if widest else ""
        raise ValueError(
            f"{rows:,} rows of {width:,} features are past the limit of {MOST_FEATURES:,} features "
            f"and {MOST_VALUES:,} values{culprit}. Use --columns or --exclude, or fewer bags"
        )
