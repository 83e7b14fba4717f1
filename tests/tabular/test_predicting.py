"""``predict`` keeps what it was given, and users' text stays text."""

import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import predict


def cells(path, **options):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **options))


def test_rows_order_and_cell_text_are_kept(model, rows, save, tmp_path):
    awkward = ["007", "7", "1e5", " x ", 'a "b", c', "two\nlines", "NA", "", "-", "-1,5", "Zoë"]
    rows = rows.sample(frac=1, random_state=0).assign(id=np.resize(awkward, len(rows)))
    rows["income"] = rows.income.map("{:,.3f}".format)
    path, out = save(rows.to_csv(index=False, sep=";")), tmp_path / "out.csv"
    assert predict(model, path).save(out) == []
    assert [line[:-2] for line in cells(out)] == cells(path, delimiter=";")
    assert pd.read_csv(out).prediction.tolist() == predict(model, rows).labels.tolist()


def test_a_frame_keeps_its_index_and_parquet_its_types(model, rows, tmp_path):
    result = predict(model, rows[::-2])
    pd.testing.assert_frame_equal(result.to_pandas()[rows.columns], rows[::-2])
    result.save(tmp_path / "out.parquet")
    stored = pd.read_parquet(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(stored, result.to_pandas().reset_index(drop=True))
    result.save(tmp_path / "out.tsv")
    assert cells(tmp_path / "out.tsv", delimiter="\t")[0] == list(stored)


def test_earlier_predictions_are_kept(model, rows):
    got = predict(model, rows.assign(Prediction="mine", prediction_1="older")).to_pandas()
    assert got.loc[0, ["prediction_1", "prediction_2"]].tolist() == ["older", "mine"]
    assert set(got.prediction) == {0, 1}


def test_a_formula_stays_text(model, rows, save, tmp_path):
    formulas = ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1", "--1+A1"]
    rows = rows[:6].assign(**{"=name": formulas, "party": formulas})
    result = predict(model, save(rows))
    assert "13 cells" in result.save(tmp_path / "out.csv")[0]
    assert [line[6] for line in cells(tmp_path / "out.csv")] == [
        "'" + text for text in ["=name", *formulas]
    ]
    result.save(tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["=name"].tolist() == formulas


def test_a_spreadsheets_accents_keep_their_byte_order_mark(model, rows, save, tmp_path):
    path = save("\ufeff" + rows.assign(name="Zoë").to_csv(index=False))
    predict(model, path).save(tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv")[0][0] == "\ufefftown"


def test_the_input_is_never_overwritten(model, rows, save):
    path = save(rows)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="input"):
        predict(model, path).save(path.parent / "." / path.name)
    assert path.read_bytes() == before


def test_an_unseen_category_counts_as_the_average_and_is_named(model, rows):
    party = model.terms[2]
    assert rows.party.str.lower().map(party.weights).mean() == pytest.approx(0, abs=1e-9)
    result = predict(model, rows[:3].assign(party="Purple"))
    without = replace(model, terms=[term for term in model.terms if term is not party])
    np.testing.assert_array_equal(result.probabilities, predict(without, rows[:3]).probabilities)
    assert "column 'party': 3 rows with a category unseen in training ('Purple')" in result.notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r.drop(columns="age"), "no column 'age'"),
        (lambda r: r.assign(party=r.party.str[0]), "most rows of column 'party' .* unseen"),
        (lambda r: r.assign(age=r.age.map("{}%".format)), "column 'age' .* had no % signs"),
        (lambda r: r.assign(age="old"), "row 1: column 'age' has 'old'"),
        (lambda r: r.assign(joined=45000), "column 'joined' has '45000', which is not a date"),
    ],
)
def test_a_column_unlike_the_training_column_is_named(change, message, model, rows):
    with pytest.raises(ValueError, match=message):
        predict(model, change(rows))


def test_one_column_cannot_stand_in_for_two(rows, fit):
    model = fit(rows.rename(columns={"income": "AGE"}))
    with pytest.raises(ValueError, match="no column 'AGE'"):
        predict(model, rows)


def test_empty_and_far_values_are_reported(model, rows):
    notes = predict(model, rows[:2].assign(age=[None, 10**6], joined=None)).notes
    assert notes == [
        "column 'age': 1 empty cell, given the training mean",
        "column 'age': 1 value far outside those in training; check the unit",
        "column 'joined': 2 empty cells, given the training mean",
    ]


def test_a_row_of_empty_cells_is_reported(model, rows, save):
    result = predict(model, save(rows[:2].to_csv(index=False) + ",,,,,\n"))
    assert (len(result.labels), result.notes) == (2, ["skipped 1 row in which every cell is empty"])


def test_no_rows_give_a_header(model, rows, save, tmp_path):
    predict(model, save(rows[:0])).save(tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv") == [[*rows, "prediction", "prediction_probability"]]


@pytest.mark.parametrize("index", [pd.RangeIndex(5, 8), pd.Index([1e10, 1.5e12, 7])], ids=str)
def test_a_parquet_files_named_index_is_kept(index, model, rows, save, tmp_path):
    path = save(rows[:3].set_axis(index.rename("id")).to_parquet(), ".parquet")
    predict(model, path).save(tmp_path / "out.csv")
    assert [line[0] for line in cells(tmp_path / "out.csv")] == ["id", *(f"{x:.0f}" for x in index)]
