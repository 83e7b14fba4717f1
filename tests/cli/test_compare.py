import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from sklearn.datasets import load_wine

from llpverify.cli import main
from llpverify.reports.compare import folder

LEARNER = """
import numpy as np

def learn(bags, rng, *, fit_intercept):
    {first}
    means = bags.sums(bags.rows) / bags.sizes[:, None]
    w = np.linalg.lstsq(np.c_[means, np.ones(len(bags))], bags.counts / bags.sizes - 0.5)[0]
    rng.random({skip})
    return w[:-1] + {noise} * np.linalg.norm(w[:-1]) * rng.standard_normal(len(w) - 1), w[-1]
"""
SMALL = ["--data", "gaussian:4", "--bags", "random:2", "random:4", "--rows", "400", "--jobs", "1"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(folder, "metric_figure", lambda *_: None)
    monkeypatch.setattr(folder.style, "save", lambda *_: None)


def write_learner(noise=0.005, skip=0, first="pass"):
    Path("mine.py").write_text(LEARNER.format(noise=noise, skip=skip, first=first))


@pytest.fixture
def saved(no_plots):
    write_learner()
    assert main(["compare", "--learner", "mine.py:learn", *SMALL, "--out", "old"]) == 0


def rerun(*options):
    return main(["compare", "--baseline", "old", "--out", "new", "--jobs", "1", *options])


def test_it_writes_the_scores_tables_and_plots_and_resumes():
    learners = ["--learner", "naive", "supervised", "--repeats", "2"]
    assert main(["compare", *learners, *SMALL, "--out", "out"]) == 0
    assert all((Path("out") / name).stat().st_size for name in folder.FILES)
    first = pd.read_csv("out/scores.csv")
    named = ["data", "bags", "learner", "repeat", "accuracy", "auc", "log_loss", "seconds"]
    assert first[named].dropna().shape == (8, 8)
    mean = first.query("learner == 'naive' and bags == 'random:4'").auc.mean()
    assert f"**{mean:.3f} ±" in Path("out/compare.md").read_text(encoding="utf-8")
    assert main(["compare", *learners, *SMALL, "--out", "out"]) == 0
    assert pd.read_csv("out/scores.csv").seconds.tolist() == first.seconds.tolist()


def test_a_learner_that_always_fails_is_reported_with_every_file(capsys):
    write_learner(first="raise KeyError('$lost|')")
    assert main(["compare", "--learner", "mine.py:learn", *SMALL, "--out", "out"]) == 1
    assert "10 of 10 trials failed" in capsys.readouterr().out
    assert all((Path("out") / name).exists() for name in folder.FILES)


@pytest.mark.parametrize(
    ("edit", "code"), [({"skip": 7}, 0), ({"noise": 0.5}, 1), ({"first": "raise KeyError"}, 1)]
)
def test_the_baseline_is_run_again_from_its_folder_alone(saved, edit, code):
    for path in Path("old").iterdir():
        if path.name not in (folder.SETTINGS, folder.SCORES):
            path.unlink()
    write_learner(**edit)
    assert rerun() == code
    suite = ElementTree.parse("new/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", str(code))
    assert len(suite.findall("testcase/failure")) == code


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--seed", "1"], "another --seed"),
        (["--out", "old"], "would replace the baseline"),
        (["--baseline", "nowhere"], "nowhere holds no readable comparison"),
        (["--learner", "naive"], "in common"),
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
    options += ["--bags", "column:cellar", "random:4", "--learner", "invcal"]
    assert main(["compare", *options, "--out", "old"]) == 0
    scores = pd.read_csv("old/scores.csv")
    assert (set(scores.data), set(scores.bags)) == ({"wine.csv"}, {"column:cellar", "random:4"})
    assert scores.auc.min() > 0.8
    assert rerun() == 0
    table.assign(cellar=table.index // 8).to_csv("wine.csv", index=False)
    assert rerun() == 2
    assert "wine.csv has changed" in capsys.readouterr().err
