"""A workbook gives what its sheets show, or a message that names the cause."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import predict
from llpverify.tabular.reading import read_table


@pytest.fixture
def rows(rows):
    return rows[rows.town < "T012"].copy()


@pytest.fixture
def book(tmp_path):
    """Write sheets by name. ``formats`` maps a column's letter to its number format."""

    def book(formats=(), hidden=(), startrow=0, **sheets):
        with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
            for name, frame in sheets.items():
                frame.to_excel(writer, sheet_name=name, index=False, startrow=startrow)
                writer.sheets[name].sheet_state = "hidden" if name in hidden else "visible"
                for letter, code in dict(formats).items():
                    for cell in writer.sheets[name][letter]:
                        cell.number_format = code
        return path

    return book


def assert_same(one, other):
    np.testing.assert_allclose(one.coefficients().weight, other.coefficients().weight, 1e-9)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("dropped", [["yes"], []])
def test_a_workbook_may_hold_both_tables_in_either_order(step, dropped, rows, book, fit):
    sheets = {
        "People": rows.drop(columns=dropped),
        "Towns": rows[["town", "yes"]].drop_duplicates(),
    }
    about = pd.DataFrame({"Columns": ["town", "yes"]})
    path = book(startrow=2, About=about, **dict(list(sheets.items())[::step]))
    model = fit(path, totals=str(path), decimal="," if dropped else None)
    assert_same(model, fit(rows))
    assert model.notes[1].startswith("read only sheet 'Towns'")
    assert predict(model, path).labels.tolist() == predict(model, rows).labels.tolist()


def test_a_hidden_sheet_is_skipped(rows, book, fit):
    assert_same(fit(book(hidden=["Draft"], Draft=rows.assign(age=1), Final=rows)), fit(rows))


def test_a_bad_cell_is_named_by_its_row(rows, book, fit):
    rows["age"] = rows.age.astype(object).mask(rows.index == 4, "old")
    with pytest.raises(ValueError, match="line 8: column 'age' has 'old'"):
        fit(book(startrow=2, Sheet=rows))


@pytest.mark.parametrize(
    ("code", "cells"),
    [
        ("0%", ["35%", "1.2340%", "100%"]),
        ("#,##0.0%;[Red]-0.0%", ["35%", "1.2340%", "100%"]),
        ('0.0"%"', ["0.35", "0.01234", "1"]),
        (r"0\%", ["0.35", "0.01234", "1"]),
    ],
)
def test_a_cell_is_a_percentage_if_its_format_multiplies_by_100(code, cells, book):
    path = book({"AB": code}, Sheet=pd.DataFrame([[x] * 28 for x in (0.35, 0.01234, 1)]))
    table = read_table(path, [])
    assert (table.text(27).to_pylist(), table.text(1)[0].as_py()) == (cells, "0.35")


@pytest.mark.parametrize("option", ["percent", "proportion"])
def test_totals_shown_as_percentages_give_the_model_of_the_counts(option, rows, sizes, book, fit):
    path = book({"F": "0%"}, Sheet=rows.assign(yes=rows.yes / sizes))
    assert_same(fit(path, **{option: "yes"}), fit(rows))


def test_an_old_model_reads_a_percentage_as_the_number_that_it_learned(rows, book, fit):
    rows["age"] /= 100
    model, path = fit(rows), book({"B": "0%"}, Sheet=rows)
    with pytest.raises(ValueError, match="had no % signs"):
        predict(model, path)
    got = predict(replace(model, format=2), path).probabilities
    np.testing.assert_allclose(got, predict(model, rows).probabilities, 1e-9)


@pytest.mark.parametrize(("stored", "expected"), [(None, None), ("0", None), ("6", "6")])
def test_a_formula_needs_a_stored_value(stored, expected, book, tmp_path):
    path = book(Sheet=pd.DataFrame({"x": [3, 4], "y": [1, "=2*A2"]}))
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for empty in ("<v></v>", "<v/>", "<v />") if stored else ():
                text = text.replace(empty, f"<v>{stored}</v>")
            new.writestr(name, text)
    if expected:
        assert read_table(new.filename, ["y"]).text(1)[1].as_py() == expected
    else:
        with pytest.raises(ValueError, match="cell B3 is a formula with no stored value"):
            read_table(new.filename, ["y"])
