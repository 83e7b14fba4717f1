"""What a worker is doing, kept in shared memory so that it can be read after a crash or a hang.

A check makes many short calls, and a message for each would cost more than the call. Outside a
worker nobody reads the record.
"""

import mmap
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

SIZE = 2**16
"""The bytes of the record. A case whose JSON does not fit is left out."""

IMPORT = "the import"
"""Stands in place of a function's name while a user's module is imported."""

_HEAD, _LENGTH = struct.Struct("Q64s"), struct.Struct("Q")
_CASE_STARTS = _HEAD.size + _LENGTH.size
_record: mmap.mmap | bytearray = bytearray(SIZE)
_steps = count(1)


class Activity(NamedTuple):
    """``step`` changes whenever a check or a call starts or ends. ``case`` is JSON."""

    step: int
    function: str
    case: str


def examining(case: str) -> None:
    """Note that a check starts on one data set of this case, which is given as JSON."""
    text = case.encode() if len(case) <= SIZE - _CASE_STARTS else b""
    _LENGTH.pack_into(_record, _HEAD.size, len(text))
    _record[_CASE_STARTS : _CASE_STARTS + len(text)] = text
    _note("")


@contextmanager
def calling(function: str) -> Iterator[None]:
    """Note that a user's function is running."""
    _note(function)
    try:
        yield
    finally:
        _note("")


def share(memory: mmap.mmap) -> None:
    """Keep this process's record in ``memory`` from now on."""
    global _record
    _record = memory


def read(memory: mmap.mmap) -> Activity:
    """The record that another process keeps in ``memory``."""
    step, function = _HEAD.unpack_from(memory)
    (length,) = _LENGTH.unpack_from(memory, _HEAD.size)
    case = memory[_CASE_STARTS : _CASE_STARTS + length]
    return Activity(step, function.rstrip(b"\0").decode(), case.decode())


def _note(function: str) -> None:
    _HEAD.pack_into(_record, 0, next(_steps), function.encode())
