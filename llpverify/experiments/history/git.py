"""Read commits out of a git repository, and leave its checkout, index and references alone."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from llpverify.errors import InputError

_DEEPEN = "the clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0"


class Commit(NamedTuple):
    """``time`` is the author's, in seconds since 1970."""

    hash: str
    time: int
    subject: str

    def __str__(self) -> str:
        return self.hash[:8]


class Span(NamedTuple):
    """A range's line of first parents, oldest first, from the commit before the range.

    ``base`` is the merge base of A and B in ``A..B``. It is off the line if B has merged A in.
    """

    line: list[Commit]
    base: Commit | None


class Repository:
    """The repository that holds ``folder``."""

    def __init__(self, folder: Path) -> None:
        self.root = folder
        self.root = Path(self.git("rev-parse", "--show-toplevel").removesuffix("\n")).resolve()

    def git(self, *words: str, **variables: str) -> str:
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", *words],
                cwd=self.root,
                env=os.environ | variables,
                capture_output=True,
            )
        except FileNotFoundError:
            raise InputError("the history needs git, which is not on the PATH") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip() or "it found nothing"
            raise InputError(f"git {words[0]} in {self.root}: {cause}")
        return done.stdout.decode(errors="surrogateescape")

    def commit(self, name: str) -> Commit:
        """The commit that a branch, a tag or any other name stands for."""
        try:
            return self._list("-1", "--end-of-options", f"{name}^{{commit}}")[0]
        except InputError, IndexError:
            raise self._missing(f"no commit is named {name!r}") from None

    def span(self, text: str) -> Span:
        """The commits of a range such as ``HEAD``, ``main..HEAD`` or ``v1^!``."""
        names = [] if text.startswith("-") else self.git("rev-parse", "--revs-only", text).split()
        if not names or names[0].startswith("^"):
            raise self._missing(f"{text!r} is not a commit or a range of commits")
        tip, others = names[0], [name for name in names if name.startswith("^")]
        line = self._list("--first-parent", "--reverse", tip, *others)
        if not line:
            raise InputError(f"the range {text} holds no commit")
        if not self.git("rev-parse", f"{line[0].hash}^@"):
            if others or self._is_shallow():
                raise self._missing(f"the commit at which {text} starts cannot be found")
            return Span(line, None)
        base = self.git("merge-base", tip, others[0][1:]).strip()
        return Span([self.commit(f"{line[0].hash}^"), *line], self.commit(base))

    def paths(self, commit: Commit) -> list[str]:
        """The commit's files and folders."""
        return self.git("ls-tree", "-rtz", "--name-only", commit.hash).split("\0")

    def export(self, commit: str, folder: Path) -> None:
        """Write a commit's files, with those of the submodules that the checkout has fetched.

        ``git archive`` would leave out submodules and all that is marked ``export-ignore``.
        """
        with TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            self.git("read-tree", "--no-sparse-checkout", commit, **index)
            self.git("checkout-index", "--all", f"--prefix={folder}/", **index)
        for entry in self.git("ls-tree", "-rz", commit).split("\0"):
            about, _, path = entry.partition("\t")
            if about.startswith("160000") and (self.root / path / ".git").exists():
                with suppress(InputError):  # A learner that needs it then fails to import.
                    Repository(self.root / path).export(about.split()[2], folder / path)

    def has_edits(self) -> bool:
        """Whether a tracked file differs from HEAD's."""
        return bool(self.git("status", "--porcelain", "--untracked-files=no"))

    def _list(self, *words: str) -> list[Commit]:
        form = "--no-commit-header", "--encoding=UTF-8", "--format=%H %at %s"
        listed = self.git("rev-list", *form, *words, "--").split("\n")[:-1]
        rows = [row.split(" ", 2) for row in listed]
        return [Commit(name, int(time), subject) for name, time, subject in rows]

    def _is_shallow(self) -> bool:
        return self.git("rev-parse", "--is-shallow-repository").strip() == "true"

    def _missing(self, problem: str) -> InputError:
        return InputError(f"{problem}; {_DEEPEN}" if self._is_shallow() else problem)


def evenly(count: int, steps: int | None) -> list[int]:
    """At most ``steps`` places among ``count``, with the last and, from two steps up, the first."""
    gaps = min(steps or count, count) - 1
    return sorted(count - 1 - step * (count - 1) // max(gaps, 1) for step in range(gaps + 1))
