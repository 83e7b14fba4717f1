"""Read commits out of the repository, and install them for asv, without touching the checkout.

asv calls this file as its install command: ``commits.py COMMIT FOLDER LIBRARIES...``.
"""

import io
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("llpverify", "theory")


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
    return not git("diff", "--name-only", commit, "--", "asv_benchmarks/benchmarks")


def has_uncommitted_code() -> bool:
    return bool(git("--no-optional-locks", "status", "--porcelain", "--", *PACKAGES))


def build(commit: str, folder: Path) -> Path:
    """Export the commit's packages to ``folder/commit``, once, and see that they import."""
    code = folder / commit
    if code.exists():
        return code
    if not has_project(commit):  # Python would quietly import the installed packages instead.
        raise ValueError(f"commit {commit[:8]} lacks one of the packages {', '.join(PACKAGES)}")
    archive = git("archive", "--format=zip", commit, "--", *PACKAGES)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(code)
    for step in (["-m", "compileall", "-q", *PACKAGES], ["-c", f"import {', '.join(PACKAGES)}"]):
        done = subprocess.run([sys.executable, *step], cwd=code, capture_output=True, timeout=120)
        if done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace").strip()
            raise ValueError(f"commit {commit[:8]} does not build:\n{output}")
    return code


if __name__ == "__main__":
    # A folder for each commit keeps its compiled code when asv goes back and forth between two.
    commit, folder, *libraries = sys.argv[1:]
    code = str(build(commit, Path(folder)))
    line = f"import sys; sys.path.insert(0, {code!a}); sys.path += {libraries!a}\n"
    Path(sysconfig.get_path("purelib"), "commit.pth").write_text(line, "ascii")
