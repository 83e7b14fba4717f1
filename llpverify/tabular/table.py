"""A table with its cells as they were saved, which can say where a cell came from."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, SupportsInt

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from llpverify.arrays import Bools, Ints
from llpverify.errors import InputError
from llpverify.tabular.text import fold, fold_category, listing, quote

type Cells = Any
"""One column: a ``pyarrow.ChunkedArray``, in which an empty cell is null."""

type Codes = Mapping[Any, Any] | Iterable[tuple[Any, Any]]
"""Cells that stand for something else, each with what it means."""

FEW_ROWS = 10
"""Fewer rows than this are too few to show a pattern."""


@dataclass(frozen=True, eq=False)
class Table:
    """Every column of a CSV file is text; those of Parquet and DataFrames keep their types."""

    origin: str
    data: Any
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    separator: str = ","
    decimal: str | None = None
    """The decimal mark, if the user or a model has named it."""
    marked: bool = False
    """Whether a copy needs a byte-order mark for the spreadsheet that saved this table."""
    notes: tuple[str, ...] = ()
    kept: Ints | slice = slice(None)
    """Which of the rows that were read these are."""

    def __len__(self) -> int:
        return int(self.data.num_rows)

    @cached_property
    def names(self) -> list[str]:
        return [name.strip() for name in self.data.column_names]

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(name) for name in self.names]

    def matches(self, name: str) -> list[int]:
        """The columns with exactly this name or, failing that, in another case or spacing."""
        folded = fold(name)
        close = [j for j, other in enumerate(self._folded) if other == folded]
        return [j for j in close if self.names[j] == name.strip()] or close

    def find(self, name: str) -> int:
        found = self.matches(name)
        if not found:
            raise InputError(
                f"{self.origin} has no column {quote(name)}; it has {listing(self.names, 30)}"
            )
        if len(found) > 1:
            raise InputError(f"{self.origin} has {len(found)} columns named {quote(name)}")
        return found[0]

    def find_all(self, names: str | Iterable[str]) -> list[int]:
        """An entry that is no column's name may be several names with commas between them."""
        lists = ([name] if self.matches(name) else name.split(",") for name in as_list(names))
        return list(dict.fromkeys(self.find(name) for parts in lists for name in parts))

    def describe(self, column: int) -> str:
        return f"column {quote(self.names[column])} of {self.origin}"

    def text(self, column: int, part: Cells | None = None) -> Cells:
        """The cells of a column as text, or only this part of them."""
        cells = self.data.column(column) if part is None else part
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_duration(cells.type) or isinstance(cells.type, pa.ExtensionType):
            # Arrow would write bare ticks for a duration or a period.
            return pa.chunked_array([pa.array(cells.to_pandas().astype("string"), pa.string())])
        if pa.types.is_floating(cells.type):  # Arrow would write the id 10000000000 as 1e+10.
            values = np.asarray(cells, np.float64)
            long = (np.abs(values) >= 1e10) & (np.abs(values) < 1e18) & (values.round() == values)
            cells = pc.if_else(np.isnan(values), None, cells).cast(pa.string())
            digits = pa.array(np.where(long, values, 0).astype(np.int64))
            return pc.if_else(long, digits.cast(pa.string()), cells) if long.any() else cells
        try:
            return cells.cast(pa.string())
        except pa.ArrowException as error:
            raise InputError(
                f"{self.origin}: column {quote(self.names[column])} holds {quote(str(cells.type))},"
                " which is neither text, numbers nor dates"
            ) from error

    def distinct(self, column: int) -> tuple[Ints, list[str]]:
        """The different texts of a column, and each row's index among them."""
        encoded = self.text(column).fill_null("").dictionary_encode().combine_chunks()
        return encoded.indices.to_numpy().astype(np.int64), encoded.dictionary.to_pylist()

    def without(self, rows: Bools) -> Table:
        kept = np.flatnonzero(~rows)
        data = self.data.take(kept)
        return replace(self, data=data, place=lambda row: self.place(int(kept[row])), kept=kept)

    def recoded(self, column: int, codes: Codes) -> Table:
        """With each code in a column replaced by what the user says that it means."""
        meanings = {fold_category(str(code)): str(to) for code, to in dict(codes).items()}
        if not meanings:
            return self
        rows, texts = self.distinct(column)
        cells = pa.array([meanings.get(fold_category(t), t) or None for t in texts], pa.string())
        data = self.data.set_column(column, self.data.column_names[column], cells.take(rows))
        is_float = pa.types.is_floating(self.data.column(column).type)
        return replace(self, data=data, decimal="." if is_float else self.decimal)

    def fault(self, row: SupportsInt, column: int, complaint: str) -> InputError:
        """An error that names the file, the line, the column and the cell."""
        cell = self.text(column)[int(row)].as_py() or ""
        return InputError(
            f"{self.origin}, {self.place(int(row))}: column {quote(self.names[column])} has "
            f"{quote(cell) if cell.strip() else 'an empty cell'}, {complaint}"
        )

    def refuse(self, wrong: Bools, column: int, complaint: str) -> None:
        """Raise the fault of the first wrong cell, if there is one."""
        if wrong.any():
            raise self.fault(wrong.argmax(), column, complaint)


def each[T](work: Callable[..., T], *columns: Iterable[Any], rows: int) -> list[T]:
    """``work`` on each column. Threads pay only on long ones."""
    if rows < 10_000:
        return list(map(work, *columns, strict=True))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, *columns))


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def merge(codes: Ints, texts: list[str]) -> tuple[Ints, list[str]]:
    """Renumber ``codes`` so that equal texts share a number, in alphabetical order."""
    merged = sorted(set(texts))
    number = {text: j for j, text in enumerate(merged)}
    return np.array([number[text] for text in texts], dtype=np.int64)[codes], merged
