"""Writing a file so that a reader sees the old content or the new, never a part."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from llpverify.errors import InputError

type AnyPath = str | os.PathLike[str]

MOST_LINKS = 40
"""The longest chain of symbolic links that is followed, as on Linux."""


@contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path with the same name, and move its content to ``path`` on success.

    A file is replaced in one step. A stream, such as ``/dev/stdout`` or a pipe, is added to.
    """
    check_writable([path])
    with (_appending if _is_stream(Path(path)) else _renaming)(Path(path)) as scratch:
        yield scratch


def write_text(path: AnyPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def check_writable(outputs: Iterable[AnyPath], *, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before any long work, outputs that cannot be written or would replace each other."""
    sources, earlier = [Path(path) for path in inputs], list[Path]()
    for path in map(Path, outputs):
        if path.is_dir():
            raise IsADirectoryError(f"cannot write {path}: it is a directory")
        rivals = [other for other in earlier if not (_is_stream(path) and _is_stream(other))]
        if any(_is_same_file(path, other) for other in sources + rivals):
            raise InputError(f"cannot write {path}: it is also an input or another output")
        earlier.append(path)
        if _is_stream(path):
            continue
        # The mode is read too, because the system lets an administrator write to anything.
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise PermissionError(f"cannot write {path}: it is read-only")
        nearest = next(folder for folder in _real(path).parents if folder.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise PermissionError(f"cannot write {path}: {nearest} is not a writable folder")


def is_stdout(path: AnyPath) -> bool:
    """Whether ``path`` names standard output, so that messages had better go to standard error."""
    return _descriptor(Path(path)) == 1


@contextmanager
def _renaming(path: Path) -> Iterator[Path]:
    target = _real(path)
    # Not tempfile's folder: on Windows a file made in it stays private to its owner after a move.
    folder = target.parent / f".llpverify-{uuid4().hex[:12]}"
    folder.mkdir(parents=True)
    try:
        scratch = folder / path.name
        if target.exists():  # Before the content goes in, so that a private file is never open.
            scratch.touch()
            scratch.chmod(stat.S_IMODE(target.stat().st_mode))
        yield scratch
        scratch.replace(target)
    finally:
        shutil.rmtree(folder)


@contextmanager
def _appending(path: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        scratch = Path(folder) / path.name
        yield scratch
        sys.stdout.flush()
        # An open descriptor is written as it is. Opening it again by name would lose its position.
        descriptor = _descriptor(path)
        with (
            scratch.open("rb") as content,
            path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as sink,
        ):
            shutil.copyfileobj(content, sink)


def _is_stream(path: Path) -> bool:
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a path stands for: 1 for ``/dev/stdout``, 3 for ``/dev/fd/3``."""
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and _real(path.parent) == _real(Path("/dev/fd")):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_same_file(one: Path, other: Path) -> bool:
    """A terminal or a pipe holds nothing to lose, so it never counts."""
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return _real(one) == _real(other)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
