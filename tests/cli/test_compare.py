import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from sklearn.datasets import load_wine

from llpverify.cli import main
from llpverify.experiments.learners import BUILT_IN
from llpverify.reports.compare import folder

RELEASED = Path(__file__).parent / "baseline-0.2.0"
SMALL = ["--data", "gaussian:4", "--bags", "random:2", "random:4", "--rows", "400", "--jobs", "1"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("llpverify.experiments.compare.running.TIMING_SECONDS", 1e-6)


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(folder, "metric_figure", lambda *_: None)
    monkeypatch.setattr(folder.style, "save", lambda *_: None)


@pytest.fixture
def saved(no_plots):
    shutil.copytree(RELEASED, "old")
    shutil.copy(RELEASED / "mine.py", ".")


def rerun(*options):
    """No test may depend on timing."""
    command = ["compare", "--baseline", "old", "--out", "new", "--jobs", "1"]
    return main([*command, "--time-margin", "1e9%", *options])


def outcomes():
    cases = ElementTree.parse("new/junit.xml").iter("testcase")
    return {c.get("name"): [part.tag for part in c if part.tag != "system-out"] for c in cases}


def test_it_writes_the_scores_tables_and_plots_and_resumes(request, caplog):
    learners = ["--learner", "naive", "supervised", "--repeats", "2"]
    assert main(["compare", *learners, *SMALL, "--out", "out"]) == 0
    assert all((Path("out") / name).stat().st_size for name in folder.FILES)
    first = pd.read_csv("out/scores.csv")
    named = ["data", "bags", "learner", "repeat", "accuracy", "auc", "log_loss", "seconds"]
    assert first[named].dropna().shape == (8, 8)
    mean = first.query("learner == 'naive' and bags == 'random:4'").auc.mean()
    assert f"**{mean:.3f} ±" in Path("out/compare.md").read_text(encoding="utf-8")
    request.getfixturevalue("no_plots")
    assert main(["compare", *learners, *SMALL, "--out", "out"]) == 0
    assert pd.read_csv("out/scores.csv").seconds.tolist() == first.seconds.tolist()
    assert "Reused 8 of 8 trials" in caplog.text
    assert not Path("out/earlier").exists()


def test_a_learner_that_always_fails_is_reported_with_every_file(capsys, monkeypatch):
    def lost(data, rng):
        raise KeyError("$lost|")

    monkeypatch.setitem(BUILT_IN, "naive", replace(BUILT_IN["naive"], load=lambda: lost))
    assert main(["compare", "--learner", "naive", *SMALL, "--out", "out"]) == 1
    assert "10 of 10 trials failed" in capsys.readouterr().out
    assert all((Path("out") / name).exists() for name in folder.FILES)


def test_a_released_baseline_judges_todays_code_whatever_the_folder_holds(saved, monkeypatch):
    assert rerun() == 0
    assert outcomes() == {"mine.py:learn": []}
    passed = Path("new/scores.csv").read_bytes()
    monkeypatch.setenv("COLUMNS_USED", "2")
    assert rerun() == 1
    assert outcomes() == {"mine.py:learn": ["failure"]}
    assert Path("new/earlier/1/scores.csv").read_bytes() == passed


def test_a_named_learner_is_saved_and_judged_by_its_name(no_plots, capsys):
    def save(learner, out):
        assert main(["compare", "--learner", learner, *SMALL, "--out", out]) == 0
        return capsys.readouterr().out

    assert "for Guess, 5 repeats are too few. Save it with --repeats" in save("Guess=random", "old")
    assert "for Ours, 5 repeats are enough" in save("Ours=supervised", "old")
    assert rerun() == 0
    assert rerun("--learner", "Ours=random", "Yours=supervised") == 1
    assert outcomes() == {"Ours": ["failure"], "Yours": ["failure"]}
    save("Ours=supervised", "new")
    assert not Path("new/junit.xml").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--seed", "1"], "another --seed"),
        (["--out", "old"], "would replace the baseline"),
        (["--baseline", "nowhere"], "nowhere holds no readable comparison"),
    ],
)
def test_what_cannot_be_paired_is_refused(saved, options, cause, capsys):
    assert rerun(*options) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("text", ["[]", "{}", '{"format": 1}', json.dumps({"format": 2})])
def test_a_damaged_baseline_is_refused(saved, text, capsys):
    Path("old/compare.json").write_text(text)
    assert rerun() == 2
    assert "no readable comparison" in capsys.readouterr().err
    assert outcomes() == {"compare": ["error"]}


@pytest.mark.parametrize("margin", ["10", "0", "-5%", "nan", "ten"])
def test_a_margin_that_is_no_clear_share_is_refused(margin):
    with pytest.raises(SystemExit, match="2"):
        rerun(f"--margin={margin}")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--data", "digit"], "unknown data 'digit'"),
        (["--bags", "random"], "unknown rule"),
        (["--data", "iris", "--bags", "random:500"], "the training rows of iris"),
        (["--label", "y"], "--label is for your own file"),
    ],
)
def test_bad_options_are_named(options, cause, capsys):
    assert main(["compare", *options, "--out", "out"]) == 2
    assert cause in capsys.readouterr().err


def test_your_own_file_is_paired_only_while_it_stays_the_same(no_plots, capsys):
    table = load_wine(as_frame=True).frame
    table.assign(cellar=table.index // 9).to_csv("wine.csv", index=False)
    options = ["--data", "wine.csv", "--label", "target", "--positive", "1", "--jobs", "1"]
    options += ["--code", "2", "unknown"]
    options += ["--bags", "column:cellar", "random:4", "--learner", "invcal", "--repeats", "3"]
    assert main(["compare", *options, "--out", "old"]) == 0
    scores = pd.read_csv("old/scores.csv")
    assert (set(scores.data), set(scores.bags)) == ({"wine.csv"}, {"column:cellar", "random:4"})
    assert scores.auc.min() > 0.8
    assert rerun() == 0
    table.assign(cellar=table.index // 8).to_csv("wine.csv", index=False)
    assert rerun() == 2
    assert "wine.csv has changed" in capsys.readouterr().err
