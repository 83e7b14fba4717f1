"""The scripts in a small repository of their own, whose suite is one number from ``theory``."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SUITE = """
class Number:
    def track_it(self):
        import theory
        return theory.NUMBER
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Four commits: nothing, a number of 1, a number of 2, and a syntax error, since mended."""
    root = tmp_path_factory.mktemp("repository")

    def commit():
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], ["commit", "--allow-empty", "--no-gpg-sign", "-m."]):
            subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)

    commit()
    for folder in ("asv_benchmarks/benchmarks", "llpverify/experiments/history", "theory"):
        (root / folder).mkdir(parents=True)
        (root / folder / "__init__.py").touch()
    shared = ["__init__.py", "errors.py", "experiments/history/git.py"]
    for file in [*ROOT.glob("asv_benchmarks/*.*"), *(ROOT / "llpverify" / f for f in shared)]:
        if file.is_file():
            shutil.copy(file, root / file.relative_to(ROOT))
    (root / "asv_benchmarks/benchmarks/seeded.py").write_text(SUITE)
    for number in ("1", "2", "("):
        (root / "theory/__init__.py").write_text(f"NUMBER = {number}")
        commit()
    (root / "theory/__init__.py").write_text("NUMBER = 1")
    return root


def run(repository, script, *words, python=()):
    pytest.importorskip("asv")
    command = [sys.executable, *python, repository / "asv_benchmarks" / script, *words]
    return subprocess.run(command, cwd=repository.parent, capture_output=True, text=True)


def test_the_gate_measures_the_commits_and_not_the_checkout_or_the_installed_code(repository):
    done = run(repository, "gate.py", "HEAD~2", "HEAD~1")
    assert "REGRESSION seeded.Number.track_it: 1 unit -> 2 unit" in done.stdout, done.stderr
    assert done.returncode == 1
    assert (repository / "theory/__init__.py").read_text() == "NUMBER = 1"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gate.py", "nowhere"], "no commit is named 'nowhere'"),
        (["gate.py", "HEAD", "HEAD:theory"], "no commit is named"),
        (["gate.py", "HEAD~3", "HEAD~1"], "lacks one of the packages"),
        (["gate.py", "HEAD", "HEAD"], "does not build"),
        (["history.py", "HEAD~3"], "holds no commit of the project"),
        (["history.py", "--steps", "0"], "at least 1"),
        (["smoke.py", "--bench", "("], "not a regular expression"),
    ],
)
def test_bad_input_is_exit_code_2_with_its_cause(repository, words, message):
    done = run(repository, *words)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_without_asv_the_gate_says_so_and_reports_no_regression(repository):
    done = run(repository, "gate.py", "HEAD~2", "HEAD~1", python=["-S"])
    assert done.returncode == 2
    assert "No module named 'asv'" in done.stderr
