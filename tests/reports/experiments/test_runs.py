"""A folder keeps what earlier runs measured. ``format-1`` was written by llpverify 0.1.0."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock, Timeout

from llpverify.cli import main
from llpverify.experiments.tables import TABLES
from llpverify.reports.experiments.output import holding
from llpverify.reports.experiments.scaling import read_scaling
from llpverify.reports.experiments.scaling_plots import scaling_figure
from llpverify.reports.experiments.tables import read_tables, table_figure

RELEASED = Path(__file__).parent / "format-1"
CSV = ["tables", "trends", "trials", "scaling", "exponents", "scaling-trials"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command into one folder, with two cheap cells in Tables 5 and 7, and no pictures."""
    monkeypatch.setattr("llpverify.reports.style.save", lambda *_: None)
    for number in (5, 7):
        table = TABLES[number]
        columns = tuple(name for name in table.columns if name != "llp")
        monkeypatch.setitem(TABLES, number, table._replace(rows=table.rows[:2], columns=columns))
    return lambda text, out=tmp_path: main([*text.split(), "--jobs", "1", "--out", str(out)])


def text(path):
    return path.read_text(encoding="utf-8")


def test_two_runs_give_the_files_of_one(tmp_path, run):
    run("reproduce --table 7 --repeats 5")
    run("reproduce --table 5 --repeats 5")
    run("reproduce --table 5 7 --repeats 5", tmp_path / "both")
    for name in ("tables.md", "tables.tex", "tables.csv", "trials.csv", "tables.json"):
        assert text(tmp_path / name) == text(tmp_path / "both" / name)


def test_no_run_of_reproduce_replaces_what_another_measured(tmp_path, run):
    run("reproduce --table 5 7 --repeats 2 --seed 1")
    run("reproduce --table 5 --repeats 1")
    found = [(r.settings["tables"], len(r.trials), r.trials.seed[0]) for r in read_tables(tmp_path)]
    assert found == [([5], 10, 0), ([5, 7], 32, 1)]
    assert "Table 7. Algorithm 2 without offset (earlier run: Seed 1" in text(
        tmp_path / "tables.md"
    )
    run("reproduce --table 7 --repeats 1 --learner algorithm4")
    run("reproduce --table 7 --repeats 1")
    latest, earlier = read_tables(tmp_path)
    assert latest.settings["tables"] == earlier.settings["tables"] == [5, 7]
    assert "algorithm4" in set(latest.cells.learner)


def test_scaling_keeps_other_axes_and_learners(tmp_path, run):
    command = "scaling --dim 3 --error 0.2 --delta 0.5 --learner "
    for choice in ("algorithm3 --vary error=0.1", "algorithm3 --vary dim=4") * 2:
        run(command + choice)
    run(command + "algorithm2 --vary dim=4 --seed 1")
    found = [r.points[["learner", "axis"]].to_numpy().tolist() for r in read_scaling(tmp_path)]
    assert found == [[["algorithm2", "dim"]], [["algorithm3", "dim"], ["algorithm3", "error"]]]


def test_format_1_opens_whole():
    (tables,), (scaling,) = read_tables(RELEASED), read_scaling(RELEASED)
    frames = [tables.cells, tables.trends, tables.trials]
    frames += [scaling.points, scaling.exponents, scaling.trials]
    for name, frame in zip(CSV, frames, strict=True):
        written = pd.read_csv(RELEASED / f"{name}.csv").drop(columns="format")
        assert frame.to_csv() == written.to_csv()
    assert (tables.settings["tables"], scaling.settings["delta"]) == ([6], 0.5)
    assert len(table_figure(tables, 6).axes) == 2
    assert len(scaling_figure(scaling).axes) == 1


def test_a_run_into_a_folder_of_format_1_loses_nothing(tmp_path, run):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    assert run("reproduce --table 5 --repeats 1") == 0
    assert run("scaling --learner algorithm3 --vary dim=3 --error 0.2 --delta 0.5") == 0
    for name in CSV:
        old, new = (pd.read_csv(folder / f"{name}.csv") for folder in (RELEASED, tmp_path))
        pd.testing.assert_frame_equal(
            new.tail(len(old))[old.columns].reset_index(drop=True), old, check_dtype=False
        )
    assert text(tmp_path / "finished-trials.jsonl").startswith(
        text(RELEASED / "finished-trials.jsonl")
    )
    assert "Table 6" in text(tmp_path / "tables.md")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("tables.json", '"format": 1', '"format": 2'),
        ("tables.json", "{", ""),
        ("tables.csv", "error_se", "other"),
        ("tables.csv", ",0.", ",x"),
        ("trials.csv", "repeat", "other"),
    ],
)
def test_results_that_cannot_be_read_are_not_overwritten(tmp_path, run, capsys, name, old, new):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(text(RELEASED / name).replace(old, new), encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("reproduce --table 5 --repeats 1") == 2
    assert "cannot read the earlier results" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_is_held_by_one_run_at_a_time(tmp_path):
    with holding(tmp_path), pytest.raises(Timeout):
        FileLock(tmp_path / ".lock").acquire(timeout=0)


def test_a_folder_that_lost_a_file_is_not_overwritten(tmp_path, run, capsys):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "trends.csv").unlink()
    assert run("reproduce --table 5 --repeats 1") == 2
    assert "trends.csv" in capsys.readouterr().err
