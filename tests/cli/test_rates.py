"""``llpverify rates``, as a user runs it."""

import sys

import numpy as np
import pandas as pd
import pytest

from llpverify.cli import main
from llpverify.reports.tabular import print_rates
from llpverify.tabular import Rates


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


@pytest.mark.parametrize("option", ["--count", "--size", "--totals"])
def test_a_repeated_option_is_an_error(option, run, capsys):
    assert run(option, "old", option, "old") == 2
    assert f"{option} is given twice" in capsys.readouterr().err


def test_a_code_may_start_with_a_minus(run, capsys):
    areas = pd.read_csv("areas.csv")
    areas.assign(yes=areas.yes.mask(areas.index < 3, -1)).to_csv("areas.csv", index=False)
    assert run() == 2
    assert "--code '-1' unknown" in capsys.readouterr().err
    assert run("--code", "-1", "unknown", "--code", "-", "0") == 0
    assert "3 masked totals" in capsys.readouterr().out


def test_a_rare_rate_prints_its_digits_and_bounds_are_rounded_outwards(capsys):
    lines = [["rare", 2.94e-4, 2.61e-4, 3.3e-4, 1.9e-5, 6.11e-4, 5e6], ["none", *[np.nan] * 5, 0]]
    lines.append(["most", 0.99971, 0.9996, 0.9998, 0.9, 1, 5e6])
    table = pd.DataFrame(lines, columns=["group", "rate", "low", "high", "least", "most", "people"])
    print_rates(Rates(table, 9, [], []), [], [], sys.stdout)
    shown = " ".join(capsys.readouterr().out.split())
    assert "0.029% 0.026% to 0.033% 0.001% to 0.062%" in shown
    assert "99.971% 99.960% to 99.980%" in shown
