"""The command in real repositories. Each commit costs a process, so the repositories are short."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from llpverify.cli import main
from llpverify.experiments.compare.scenarios import make_scenarios
from llpverify.experiments.history.git import Repository
from llpverify.experiments.history.measuring import Bench, Gap

LEARNER = """
import json, os
from mine.base import plane

def learn(bags, rng, *, fit_intercept):
    used = int(os.environ.get("COLUMNS_USED", 0)) or json.load(open("used.json"))
    return plane(bags, used)
"""
BASE = """
import numpy as np

def plane(bags, used):
    shares, centre = np.repeat(bags.counts / bags.sizes, bags.sizes), bags.rows.mean(axis=0)
    normal = np.zeros(len(centre))
    normal[:used] = np.linalg.lstsq((bags.rows - centre)[:, :used], shares - shares.mean())[0]
    return normal, -np.quantile(bags.rows @ normal, 1 - shares.mean())
"""
PACKAGE = {"lib/mine/__init__.py": LEARNER, "lib/mine/base.py": BASE, "work/used.json": "10"}
SUBJECT = "=1+1 <script>alert(1)</script> $\\frac{$ [/red]"
PLAIN = "def learn(bags, rng, *, fit_intercept):\n    return bags.rows[0]\n"
(CELL,) = make_scenarios(["gaussian"], ["skewed:8"], 400, {})


def test_a_history_from_a_subfolder_of_a_dirty_editable_checkout(clone, monkeypatch, capsys):
    clone.commit("Add a learner that does not import", PACKAGE | {"lib/mine/base.py": "("})
    good = clone.commit("Mend it", PACKAGE)
    bad = clone.commit(SUBJECT, {"work/used.json": "3"})
    (clone.root / "work/used.json").write_text("10")
    (clone.root / "lib/mine/base.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(clone.root / "lib")
    monkeypatch.chdir("work")
    status, out = clone.git("status", "--porcelain", "--ignored"), clone.root.parent / "out"
    words = ["history", "--learner", "$x_{$=mine:learn", "--data", "gaussian", "--rows", "400"]
    words += ["--repeats", "16", "--out", str(out)]

    assert main(words) == 1
    text = capsys.readouterr().out
    assert f"is worse at {bad[:8]} against {good[:8]}, in error" in text
    assert SUBJECT in text
    assert "Uncommitted changes are not measured" in text
    assert clone.git("status", "--porcelain", "--ignored") == status
    rows = pd.read_csv(out / "history.csv")
    gap, before, after = rows[rows.metric == "error"].itertuples()
    assert "SyntaxError" in gap.gap
    assert pd.isna([gap.value, gap.change, before.change]).all()
    assert before.low < before.value < before.high < after.low
    assert (after.commit, after.change, after.subject) == (bad, "worse", "'" + SUBJECT)
    assert rows.set_index(["commit", "metric"]).change[bad, "bags_needed"] == "worse"
    page = (out / "index.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "http" not in page.replace("base64", "").split('src="data:')[0]

    monkeypatch.setattr("llpverify.experiments.history.measuring.Pool", None)  # No trial may run.
    assert main([words[0], "HEAD~1..", *words[1:]]) == 1
    assert "trials were reused" in capsys.readouterr().out

    pytest.importorskip("asv")
    subprocess.run([sys.executable, "-m", "asv", "publish"], cwd=out / "asv", check=True)
    (graph,) = (out / "asv/html/graphs").glob("branch-*/*/error.json")
    published = [value for _, (value,) in json.loads(graph.read_text())]
    assert published == pytest.approx([before.value, after.value])


def run_at_head(clone, learner):
    repository = Repository(clone.root)
    bench = Bench(repository, learner, clone.root.parent, 0, 1, 60)
    try:
        bench.times(*[repository.commit("HEAD")] * 2, CELL, 1)
    finally:
        bench.close()


def test_a_file_of_the_checkout_is_refused_though_the_learner_catches_errors(clone):
    reading = f"try:\n    open({str(clone.root / 'a.json')!r})\nexcept BaseException:\n    pass\n"
    clone.commit("a", {"mine.py": reading + PLAIN, "a.json": "1"})
    with pytest.raises(Gap, match=r"reads .*a\.json from the checkout"):
        run_at_head(clone, "mine.py:learn")


def test_an_installed_copy_of_the_commits_package_is_refused(clone, tmp_path, monkeypatch):
    clone.commit("a", {"mine.py": "import core\n" + PLAIN, "python/core/__init__.py": ""})
    (tmp_path / "site-packages/core").mkdir(parents=True)
    (tmp_path / "site-packages/core/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    with pytest.raises(Gap, match=r"core came from .*site-packages"):
        run_at_head(clone, "mine.py:learn")


def test_a_learner_from_outside_the_repository_is_refused(clone):
    clone.commit("a", {"notes/llpverify.txt": ""})
    with pytest.raises(Gap, match="and not from the commit"):
        run_at_head(clone, "llpverify.reference:learn_general")
    with pytest.raises(Gap, match=r"the commit has no mine\.py"):
        run_at_head(clone, "mine.py:learn")


def test_a_crash_is_a_gap(clone):
    clone.commit("a", {"mine.py": PLAIN.replace("return", "import os; os._exit(7); return")})
    with pytest.raises(Gap, match="exit code 7"):
        run_at_head(clone, "mine.py:learn")


def test_trials_are_kept_for_the_variables_that_the_code_names(clone, monkeypatch):
    clone.commit("a", PACKAGE)

    def key():
        repository = Repository(clone.root)
        return Bench(repository, "a:b", clone.root, 0, 1, 1)._key([repository.commit("HEAD")])

    first = key()
    monkeypatch.setenv("CI_RUN_NUMBER", "17")
    assert key() == first
    monkeypatch.setenv("COLUMNS_USED", "1")
    assert key() != first


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--learner llp", "is not FILE.py:OBJECT"),
        ("--learner ../mine.py:learn", "is not FILE.py:OBJECT"),
        ("--learner a=a:b a=a:c", "different names"),
        ("--learner mine.py:learn", "the commit has no mine.py"),
        ("--learner a:b --bags column:town", "no column 'town'"),
        ("--learner a:b --error 5", "between 0 and 0.5"),
        ("--learner a:b --out .", "index.html is not from llpverify history"),
    ],
)
def test_bad_input_is_exit_code_2_with_its_cause(clone, capsys, words, message):
    clone.commit("a", {"index.html": "mine"})
    assert main(["history", "--out", "out", *words.split()]) == 2
    assert message in capsys.readouterr().err
