"""What a column holds and how it is spelled. ``fit`` decides that once, and the model stores it."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.arrays import Bools, Floats, Ints
from llpverify.tabular import dates, numbers
from llpverify.tabular.table import FEW_ROWS, Cells, Table, merge
from llpverify.tabular.text import counted, fold_category, listing, quote

MEASURE = r"^(\D{0,4}\d[\d ]*[.,]\d[\d.,]*\D{0,8}|[-(]?\d+\D{1,8}|\d+:\d\d.*)$"
"""12.5 kg, USD 1,200, (35) or 10:45: an amount that is neither a plain number nor a category."""

UNIT = r"^-?\d[\d.,]*(?P<unit> \D+|[^\d.,]\D+|[g-z°])$"
"""The kg of 12 kg, but not the b of the class 4b."""


@dataclass(frozen=True, kw_only=True)
class Column:
    """One entry of the schema. A field is None where training did not show it."""

    column: str
    kind: Literal["number", "percent", "date", "duration", "category"]
    decimal: str | None = None
    unit: str | None = None
    """The % or currency sign of a number, or ""."""
    date_format: str | None = None
    match_case: bool = False


@dataclass(frozen=True, eq=False)
class Feature:
    """A column's values, with NaN for an empty cell. Those of a category index its ``levels``."""

    schema: Column
    values: Floats
    levels: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def empty(self) -> Bools:
        return self.values == 0 if self.levels[:1] == [""] else np.isnan(self.values)

    def take(self, rows: Ints) -> Feature:
        return replace(self, values=self.values[rows])


def infer(table: Table, column: int, as_text: bool = False) -> Feature | None:
    """Decide what a column holds, and read it. Text in which most cells differ gives None."""
    name, cells = table.names[column], table.data.column(column)
    if as_text or pa.types.is_dictionary(cells.type):
        return read_categories(table, column)
    advice = f", or use --exclude {quote(name)} or --categorical {quote(name)}"
    some = numbers.sample(table, column)
    if dates.is_typed(cells) or numbers.mostly(some, dates.DATE):
        days, form = dates.read_dates(table, column, advice)
        return Feature(Column(column=name, kind="date", date_format=form), days)
    if pa.types.is_duration(cells.type) or numbers.mostly(some, dates.DURATION):
        return Feature(Column(column=name, kind="duration"), dates.read_durations(table, column))
    if numbers.is_typed(cells) or not len(some) or numbers.mostly(some, numbers.NUMBER):
        if feature := _read_quantity(table, column, some, ". Correct or empty it" + advice):
            return feature
    elif _has_units(some):
        wrong = numbers.matching(numbers.tidy(table.text(column)), f"{MEASURE}|{UNIT}")
        table.refuse(wrong, column, "and many like it. Write plain numbers" + advice)
    filled = table.text(column).drop_null()
    if len(pc.unique(filled)) > max(len(filled) / 2, FEW_ROWS):
        return None
    return read_categories(table, column)


def _read_quantity(table: Table, column: int, some: Cells, advice: str) -> Feature | None:
    """None for codes: many cells have a leading zero, or a few do and all are equally long."""
    cells, padded = table.data.column(column), 0
    if not numbers.is_typed(cells) and numbers.mostly(some, r"^\d+$"):
        padded = int(numbers.matching(table.text(column), r"^\s*0\d+\s*$").sum())
    is_even = len(pc.unique(pc.utf8_length(some))) == 1
    if padded > len(cells.drop_null()) / 20 or (is_even and padded > FEW_ROWS):
        return None
    values, mark, unit = numbers.read_numbers(table, column, advice)
    schema = Column(column=table.names[column], kind="number", decimal=mark, unit=unit)
    notes = [f"read as numbers, though {counted(padded, 'cell')} began with 0"] if padded else []
    return Feature(replace(schema, kind="percent") if unit == "%" else schema, values, [], notes)


def _has_units(some: Cells) -> bool:
    """Many different amounts, or three to each unit. Ranks, as in 5th, are no amounts."""
    distinct = pc.unique(some)
    if len(distinct) > 2 * FEW_ROWS and numbers.mostly(some, MEASURE):
        return True
    units = pc.struct_field(pc.extract_regex(distinct, UNIT), 0).drop_null().to_pylist()
    is_amount = numbers.mostly(some, UNIT) and not {"st", "nd", "rd", "th"} & set(units)
    return is_amount and len(units) >= 3 * len({unit.strip().removesuffix("s") for unit in units})


def read_categories(table: Table, column: int) -> Feature:
    """Letter case counts only where nothing else tells the cells apart, as in AA, Aa and aa."""
    codes, texts = table.distinct(column)
    words = [text for text in texts if fold_category(text) not in [*numbers.MISSING, "unknown"]]
    match_case = len(set(map(fold_category, words))) == 1 < len(words)
    folded = [fold_category(text, match_case) for text in texts]
    spellings: dict[str, set[str]] = {}
    for level, text in zip(folded, texts, strict=True):
        spellings.setdefault(level, set()).add(text.strip())
    merged = [sorted(group) for group in spellings.values() if len(group) > 1]
    notes = [f"spellings such as {listing(group)} count as one category" for group in merged[:1]]
    codes, levels = merge(codes, folded)
    schema = Column(column=table.names[column], kind="category", match_case=match_case)
    return Feature(schema, codes.astype(np.float64), levels, notes)


def is_respelled(schema: Column, table: Table, column: int) -> bool:
    """Whether most cells with a point or a comma can be read only with training's other mark."""
    if schema.decimal is None or numbers.is_typed(table.data.column(column)):
        return False
    some = numbers.sample(table, column)
    other = numbers.shown_marks(some)["." if schema.decimal == "," else ","]
    return bool(2 * other > numbers.matching(some, "[.,]").sum())


def obey(schema: Column, table: Table, column: int) -> Floats:
    """Read numbers, dates or durations as the schema has them. Any other cell is an error."""
    cells = table.data.column(column)
    if schema.kind == "date":
        return dates.read_dates(table, column, usual=schema.date_format)[0]
    if schema.kind == "duration":
        return dates.read_durations(table, column)
    if schema.unit is None and pa.types.is_duration(cells.type):  # Format 1 learned from ticks.
        return np.asarray(cells.cast(pa.int64()), dtype=np.float64)
    values, _, unit = numbers.read_numbers(table, column)
    if (unit == "%") != (schema.kind == "percent"):
        had = "had no % signs" if unit == "%" else "were percentages, such as 35%"
        table.refuse(np.abs(values) > 0, column, f"but in training its cells {had}")
    elif unit and schema.unit and unit != schema.unit:
        table.refuse(np.abs(values) > 0, column, f"but in training its cells were in {schema.unit}")
    return values
