import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from llpverify import reference
from llpverify.cli import main
from llpverify.experiments import tables
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.learners import BUILT_IN
from llpverify.experiments.reproduce import reproduce
from llpverify.experiments.tables import TABLES
from llpverify.reports.experiments.tables import table_figure, table_sheet


@pytest.fixture
def small(monkeypatch):
    """Tables 1 and 3 with their first rows only."""
    for number in (1, 3):
        monkeypatch.setitem(TABLES, number, TABLES[number]._replace(rows=TABLES[number].rows[:3]))


def test_the_grids_are_those_of_the_paper():
    sizes = [len(table.rows) for table in TABLES.values()]
    assert sizes == [24, 6, 24, 24, 18, 6, 72, 24, 144, 144, 72, 24]
    assert {n for n, table in TABLES.items() if any(row.offset for row in table.rows)} == {
        4,
        11,
        12,
    }
    assert {(row.q, row.k) for row in TABLES[5].rows} == {(3, 1), (10, 8), (50, 35)}
    sdp = [cell for table in TABLES.values() for _, name, cell in table.entries() if name == "sdp"]
    assert {(cell.q, cell.m, cell.flip) for cell in sdp} == {
        (q, m, 0) for q in (2, 3) for m in tables.SDP_BAGS
    }


def test_the_command_writes_files_that_agree(tmp_path, small, capsys):
    command = ["reproduce", "--table", "1", "--table", "3", "--repeats", "2", "--jobs", "1"]
    assert main([*command, "--out", str(tmp_path)]) == 0
    cells, trials = (pd.read_csv(tmp_path / name) for name in ("tables.csv", "trials.csv"))
    assert len(cells) == 2 * 14
    assert len(trials) == 2 * 14  # The two tables share their trials.
    cell = cells.query("table == 1 and q == 3 and learner == 'sdp'").iloc[0]
    errors = trials.query("q == 3 and learner == 'sdp'").error
    assert (cell.m, cell.format) == (200, 1)
    assert (cell.error, cell.error_se) == pytest.approx((errors.mean(), errors.std() / np.sqrt(2)))
    entry = f"{100 * cell.error:.1f} ± {100 * cell.error_se:.1f}"
    assert entry in (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert entry.replace(" ± ", r"$\pm$") in (tmp_path / "tables.tex").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "tables.json").read_text())["tables"] == [1, 3]
    assert (tmp_path / "table-03.png").read_bytes().startswith(b"\x89PNG")
    assert "LLPClassifier" in capsys.readouterr().out
    best = cells.groupby("learner").error.mean().sort_values().index
    assert list(best[:2]) == ["llp", "algorithm2"]
    if shutil.which("pdflatex"):
        latex = ["pdflatex", "-halt-on-error", "-draftmode", "tables.tex"]
        log = subprocess.run(latex, cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"Overfull" not in log


def test_failed_trials_are_counted_and_marked(small, monkeypatch):
    def load():
        return lambda data, rng: (
            Fitted.from_halfspace(data.problem.target, 10) if data.cell.q > 2 else 1 / 0
        )

    for name in ("llp", "sdp"):
        monkeypatch.setitem(BUILT_IN, name, replace(BUILT_IN[name], load=load))
    found = reproduce([1], repeats=2)
    assert found.cells.query("learner == 'llp'").failed.tolist() == [2, 0, 0]
    assert [row[-1] for row in table_sheet(found, 1, brief=True).rows] == [
        "failed†",
        *["100.0"] * 2,
    ]
    assert len(table_figure(found, 1).axes) == 1


def test_a_learner_adds_a_column_where_it_applies(small):
    found = reproduce([1], learners=[reference.learn_general, "Mine=algorithm4", "sdp"], repeats=1)
    errors = found.cells.pivot(index="row", columns="learner").error
    assert errors.learn_general.tolist() == pytest.approx(errors.Mine.tolist())
    assert errors.sdp.notna().tolist() == [True, True, False]
    assert table_sheet(found, 1).header[-2:] == ["learn_general", "Mine"]
    labels = table_figure(found, 1).axes[0].get_legend_handles_labels()[1]
    assert [label for label in labels if "m =" in label] == [" SDP, m = 200"]


def test_a_learner_that_applies_nowhere_is_refused(tmp_path, capsys):
    command = ["reproduce", "--table", "1", "--learner", "algorithm3", "--out", str(tmp_path)]
    assert main(command) == 2
    assert "applies to no cell" in capsys.readouterr().err
