"""Which columns become features, and why the others do not."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from llpverify.problems.arrays import Floats
from llpverify.tabular.features import FEW_ROWS, Feature, Quantity, read_feature
from llpverify.tabular.leaks import repeats_total, suspicion
from llpverify.tabular.table import Table
from llpverify.tabular.text import counted, quote
from llpverify.tabular.totals import Grouping


def candidates(
    table: Table, reserved: set[int], chosen: set[int], excluded: set[int]
) -> Sequence[int]:
    """The user's choice, or every column but those of the bags' ids and totals."""
    if clash := chosen & reserved:
        raise ValueError(
            f"column {quote(table.names[min(clash)])} holds the bags' ids or totals, "
            "so it cannot be a feature"
        )
    columns = sorted((chosen or set(range(len(table.names))) - reserved) - excluded)
    if columns[:1] == [0] and not table.names[0]:  # pandas and R save row names in this way.
        del columns[0]
    for column in columns:
        if not table.names[column]:
            raise ValueError(
                f"column {column + 1} of {table.origin} has no name. Name it, or choose the "
                "features with --columns"
            )
        table.find(table.names[column])  # No two may share a name.
    return columns


def select_features(
    table: Table,
    columns: Sequence[int],
    named: set[int],
    categorical: set[int],
    bags: Grouping,
    counts: Floats,
) -> tuple[list[Feature], list[str]]:
    """The features, and notes for the user. A ``named`` column is above suspicion."""

    def examine(column: int) -> tuple[Feature | None, list[str]]:
        feature, notes = read_feature(table, column, column in categorical)
        if feature is None:
            return None, ["left out, as most of its cells differ, like ids or free text"]
        if not feature.width:
            return None, ["left out, as it is empty, constant, or has only rare categories"]
        if repeats_total(feature, bags, counts):
            return None, ["left out, as it repeats the bag's total"]
        if column not in named and (reason := suspicion(feature, bags, counts)):
            return None, [f"left out, as {reason}. To use it, list it in --columns"]
        if isinstance(feature, Quantity) and (empty := int(feature.empty.sum())):
            fate = "a weight of their own" if empty >= FEW_ROWS else "the column's mean"
            notes.append(f"{counted(empty, 'empty cell')}, given {fate}")
        return feature, notes

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        results = list(pool.map(examine, columns))
    features = [feature for feature, _ in results if feature]
    notes = [
        f"column {quote(table.names[column])}: {note}"
        for column, (_, remarks) in zip(columns, results, strict=True)
        for note in remarks
    ]
    if not features:
        raise ValueError("; ".join([f"{table.origin} has no column to learn from", *notes[:10]]))
    _refuse_placeholders(table, features, bags)
    _refuse_sums(table, features, bags)
    return features, notes


def _refuse_placeholders(table: Table, features: list[Feature], bags: Grouping) -> None:
    """An outer join gives a bag with no rows one line, which is no row."""
    lone = np.flatnonzero(bags.sizes[bags.codes] == 1)
    for feature in features:
        lone = lone[feature.empty[lone]]
    if len(lone) and len(features) > 1:
        raise ValueError(
            f"bag {quote(bags.ids[bags.codes[lone[0]]])} has no rows: on {table.place(lone[0])} of "
            f"{table.origin} every feature is empty. Delete it"
        )


def _refuse_sums(table: Table, features: list[Feature], bags: Grouping) -> None:
    """A row of totals shows by its arithmetic, whatever word stands before it."""
    if bags.sizes[bags.codes[-1]] > 1 or len(table) < FEW_ROWS:
        return
    for feature in features:
        if isinstance(feature, Quantity):
            last, above = feature.values[-1], np.nan_to_num(feature.values[:-1])
            if abs(last) > 2 * np.abs(above).max() and np.isclose(last, above.sum(), 1e-4, 0):
                complaint = "the sum of the rows above, so this is a row of totals. Delete it"
                raise table.fault(len(table) - 1, table.find(feature.name), complaint)
