"""Read commits out of the repository, without touching its checkout or its index."""

import io
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("llpverify", "theory")
SUITE = "asv_benchmarks/benchmarks"


def git(*arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=False)
    if done.returncode:
        raise ValueError(f"git {arguments[0]}: {done.stderr.decode().strip()}")
    return done.stdout


def resolve(name: str) -> str:
    """The hash of a branch, a tag or any other name of a commit."""
    try:
        found = git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except ValueError as error:
        raise ValueError(f"no commit is named {name!r}; is the clone shallow? ({error})") from None
    return found.decode().strip()


def has_project(commit: str) -> bool:
    files = [f"{package}/__init__.py" for package in PACKAGES]
    return len(git("ls-tree", commit, "--", *files).splitlines()) == len(files)


def has_this_suite(commit: str) -> bool:
    """Whether the commit's benchmarks are the ones in the checkout, which are the ones run."""
    files = git("ls-tree", "--name-only", commit, "--", f"{SUITE}/").decode().splitlines()
    theirs = {git("show", f"{commit}:{file}") for file in files}
    return all(path.read_text("utf-8").encode() in theirs for path in (ROOT / SUITE).glob("*.py"))


def has_uncommitted_code() -> bool:
    return bool(git("--no-optional-locks", "status", "--porcelain", "--", *PACKAGES))


@contextmanager
def exported(commit: str) -> Iterator[Path]:
    """A temporary folder that holds the commit's packages. They are pure Python: no build."""
    if not has_project(commit):  # Python would quietly import the installed packages instead.
        raise ValueError(f"commit {commit[:8]} lacks one of the packages {', '.join(PACKAGES)}")
    with TemporaryDirectory(prefix="llpverify-") as folder:
        archive = git("archive", "--format=zip", commit, "--", *PACKAGES)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        yield Path(folder)
