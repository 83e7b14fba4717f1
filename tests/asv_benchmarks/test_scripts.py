"""The scripts in a small repository of their own, up to the point where they would measure."""

import shutil
import subprocess
import sys
from pathlib import Path

import commits
import pytest

FOLDER = Path(commits.__file__).parent


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Three commits: nothing, the packages, and the benchmarks."""
    monkeypatch.setattr(commits, "ROOT", tmp_path)
    commits.git("init")

    def commit():
        commits.git("add", ".")
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        commits.git(*identity, "-c", "commit.gpgsign=false", "commit", "--allow-empty", "-m", ".")

    commit()
    for package in commits.PACKAGES:
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("committed = True\n")
    commit()
    ignore = shutil.ignore_patterns(".asv", "__pycache__")
    shutil.copytree(FOLDER, tmp_path / FOLDER.name, ignore=ignore)
    commit()
    return tmp_path


def test_a_build_holds_the_commit_and_leaves_uncommitted_work(repository, tmp_path_factory):
    edited = repository / "theory" / "__init__.py"
    assert not commits.has_uncommitted_code()
    edited.write_text("committed = False\n")
    code = commits.build(commits.resolve("HEAD"), tmp_path_factory.mktemp("code"))
    assert (code / "theory" / "__init__.py").read_text() == "committed = True\n"
    assert commits.has_uncommitted_code()
    assert edited.read_text() == "committed = False\n"


def test_a_commit_without_the_project_is_not_measured_as_the_installed_one(repository):
    with pytest.raises(ValueError, match="lacks"):
        commits.build(commits.resolve("HEAD~2"), repository)


def test_only_a_commit_with_other_benchmarks_may_be_older_than_a_feature(repository):
    assert commits.has_this_suite("HEAD")
    assert not commits.has_this_suite("HEAD~1")
    (repository / FOLDER.name / "benchmarks" / "seeded.py").write_text("def time_new(): ...\n")
    assert not commits.has_this_suite("HEAD")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gate.py", "nowhere"], "no commit is named 'nowhere'"),
        (["gate.py", "HEAD", "HEAD:theory"], "no commit is named"),
        (["gate.py", "HEAD", "--bench", "("], "not a regular expression"),
        (["history.py", "HEAD~2"], "holds no commit of the project"),
        (["history.py", "--steps", "0"], "at least 1"),
    ],
)
def test_bad_input_is_exit_code_2_with_its_cause(repository, words, message):
    pytest.importorskip("asv")
    script = repository / FOLDER.name / words[0]
    done = subprocess.run(
        [sys.executable, script, *words[1:]], cwd=repository.parent, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_without_asv_the_gate_says_so_and_reports_no_regression(repository):
    script = repository / FOLDER.name / "gate.py"
    done = subprocess.run([sys.executable, "-S", script, "HEAD"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "No module named 'asv'" in done.stderr
