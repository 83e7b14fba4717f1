"""``llpverify rates``, as a user runs it."""

import numpy as np
import pandas as pd
import pytest

from llpverify.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    young = np.random.default_rng(0).integers(0, 201, 30)
    areas = pd.DataFrame({"=$young$": young, "old": 200 - young, "yes": 140 - young // 3})
    areas.to_csv("areas.csv", index=False)
    start = ["rates", "areas.csv", "--groups", "=$young$", "old", "--count", "yes"]
    return lambda *options: main([*start, *options])


def test_it_prints_writes_and_draws(run, capsys, tmp_path):
    assert run("--out", "rates.csv", "--plot", "rates.svg") == 0
    table, shown = pd.read_csv("rates.csv"), capsys.readouterr().out
    assert list(table) == ["group", "rate", "low", "high", "least", "most", "people"]
    assert table.group.tolist() == ["'=$young$", "old"]
    assert f"{table.low[1]:.1%} to {table.high[1]:.1%}" in shown
    assert "The interval assumes" in shown
    assert "=$young$" in (tmp_path / "rates.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "options", [["--out", "areas.csv"], ["--out", "r.xlsx"], ["--out", "r.csv", "--plot", "r.txt"]]
)
def test_a_bad_output_changes_no_file(options, run, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(*options) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
