"""The two commands, as a user runs them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from llpverify.cli import main
from llpverify.tabular import fit

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: main(list(map(str, arguments)))


def test_the_example_comes_near_a_model_that_sees_every_vote(run, capsys):
    voters, places = EXAMPLE / "voters.csv", EXAMPLE / "places.csv"
    options = ["--bag", "place", "--count", "dole_votes", "--totals", places, "--out", "m.json"]
    assert run("fit", voters, *options) == 0
    assert run("predict", "m.json", voters, "--out", "p.csv") == 0
    shown = capsys.readouterr().out
    assert all(
        part in shown
        for part in ["944 rows in 99 bags", "left_right", "95% interval", "leave-one-out check"]
    )
    votes = pd.read_csv(EXAMPLE / "votes.csv").dole
    features = pd.get_dummies(pd.read_csv(voters).drop(columns="place"))
    supervised = LogisticRegression(solver="newton-cholesky").fit(features, votes)
    accuracy = (pd.read_csv("p.csv").prediction == votes).mean()
    # Within two standard errors of an accuracy of 0.9 on 944 rows.
    assert accuracy > supervised.score(features, votes) - 2 * np.sqrt(0.9 * 0.1 / 944)


@pytest.fixture
def save(tmp_path):
    def save(frame, name="rows.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"town": np.arange(600) // 4, "age": rng.uniform(18, 90, 600)})
    rows["party"] = rng.choice(["Red", "Blue"], 600)
    labels = rows.age + 30 * (rows.party == "Red") > 70
    return rows.assign(yes=labels.groupby(rows.town).transform("sum"))


@pytest.fixture(scope="module")
def model(rows):
    return fit(rows, bag="town", count="yes")


def test_a_key_of_two_columns_and_the_posterior(run, rows, save, capsys):
    path = save(rows.assign(county=rows.town // 10, town=rows.town % 10))
    options = ["--bag", "county", "--bag", "town", "--count", "yes", "--posterior", "p.csv"]
    assert run("fit", path, *options, "--out", "m.json") == 0
    assert "in 150 bags" in capsys.readouterr().out
    assert pd.read_csv("p.csv").posterior_probability.sum() == pytest.approx(
        rows.yes.sum() / 4, abs=1e-3
    )


def balanced(rng):
    x = rng.standard_normal((300, 4, 2))
    x[..., 0] = np.abs(x[..., 0]) * [1, 1, -1, -1]
    return pd.DataFrame(x.reshape(-1, 2)).assign(town=np.arange(1200) // 4, yes=2)


def noise(rng):
    counts = rng.binomial(4, 0.4, 300).repeat(4)
    return pd.DataFrame(rng.standard_normal((1200, 2))).assign(
        town=np.arange(1200) // 4, yes=counts
    )


@pytest.mark.parametrize(("make", "words"), [(balanced, "up to a flip"), (noise, "not determine")])
def test_an_undetermined_model_says_so_everywhere(make, words, run, save, capsys):
    path = save(make(np.random.default_rng(0)))
    assert run("fit", path, "--bag", "town", "--count", "yes", "--out", "m.json") == 1
    assert words in capsys.readouterr().err
    assert run("predict", "m.json", path, "--out", "p.csv") == 1
    assert words in capsys.readouterr().err
    assert pd.read_csv("p.csv").prediction_warning.str.contains(words).all()


def test_no_input_is_overwritten_and_an_error_keeps_the_old_output(run, rows, model, save, capsys):
    data, totals, old = (
        save(rows),
        save(rows[["town", "yes"]].drop_duplicates(), "totals.csv"),
        save(rows[:1], "old.csv"),
    )
    model.save("m.json")
    files = [data, totals, old, Path("m.json")]
    before = [path.read_bytes() for path in files]
    start = ["fit", data, "--bag", "town", "--totals", totals]
    for out in (data, totals):
        assert run(*start, "--count", "yes", "--out", out) == 2
    for out in (data, "m.json"):
        assert run("predict", "m.json", data, "--out", out) == 2
    assert run(*start, "--proportion", "yes", "--out", old) == 2
    assert run("predict", "m.json", totals, "--out", old) == 2
    assert [path.read_bytes() for path in files] == before
    assert capsys.readouterr().err.count("llpverify: error:") == 6


def test_users_text_cannot_steer_the_terminal(run, rows, save, capsys):
    rows = rows.replace("Red", "\x1b[2J[bold]red").rename(columns={"age": "\x1b]0;age\x07"})
    path = save(rows)
    assert run("fit", path, "--bag", "town", "--count", "yes", "--out", "m.json") == 0
    assert (
        run("predict", "m.json", save(rows[:9].assign(party="\x1b[H"), "new.csv"), "--out", "p.csv")
        == 0
    )
    assert run("fit", path, "--bag", "city", "--count", "yes", "--out", "m.json") == 2
    shown = "".join(capsys.readouterr())
    assert r"\x1b[2j[bold]red" in shown
    assert shown.replace("\n", "").isprintable()


def test_predict_loads_no_learner(rows, model, save, tmp_path):
    model.save(tmp_path / "m.json")
    program = (
        "import sys; from llpverify.cli import main; code = main(sys.argv[1:]); "
        "print(code, {'sklearn', 'numba'} & set(sys.modules))"
    )
    arguments = ["predict", tmp_path / "m.json", save(rows), "--out", tmp_path / "p.csv"]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert result.stdout.strip() == b"0 set()"
