"""Writing a file so that a reader sees the old content or the new, never a part."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

AnyPath: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path with the same name, and move it onto ``path`` on success."""
    check_writable([path])
    target = Path(path).resolve()
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device has no old content.
        yield Path(path)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".llpverify-") as folder:
        scratch = Path(folder) / target.name
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)


def write_text(path: AnyPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def check_writable(outputs: Iterable[AnyPath], *, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before any long work, outputs that cannot be written or would replace each other."""
    taken = {Path(path).resolve() for path in inputs}
    for path in outputs:
        target = Path(path).resolve()
        if target.is_dir():
            raise IsADirectoryError(f"cannot write {path}: it is a directory")
        if target in taken or (
            target.exists() and any(p.exists() and p.samefile(target) for p in taken)
        ):
            raise ValueError(f"cannot write {path}: it is also an input or another output")
        if not Path(path).is_fifo() and not Path(path).is_char_device():
            nearest = next(folder for folder in target.parents if folder.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise PermissionError(f"cannot write {path}: {nearest} is not a writable folder")
            taken.add(target)
