"""A file as people save it gives the clean result, or a message that names the cause."""

import csv
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from llpverify import tabular
from llpverify.tabular import reading
from llpverify.tabular.numbers import read_numbers
from llpverify.tabular.reading import read_table


def text(rows, **options):
    return rows.to_csv(index=False, lineterminator="\n", **options)


def spelled(rows, column, spell, **options):
    return text(rows.assign(**{column: rows[column].map(spell)}), **options)


def european(number, group):
    return f"{number:_.2f}".replace(".", ",").replace("_", group)


def with_line(rows, number, line):
    lines = text(rows).splitlines()
    return "\n".join([*lines[: number - 1], line, *lines[number - 1 :]]) + "\n"


SPELLINGS = {
    "plain": text,
    "semicolons and decimal commas": lambda r: text(r, sep=";", decimal=","),
    "quoted decimal commas": lambda r: text(r, decimal=","),
    "tabs": lambda r: text(r, sep="\t"),
    "bars": lambda r: text(r, sep="|"),
    "BOM and CRLF": lambda r: "\ufeff" + text(r).replace("\n", "\r\n"),
    "CR": lambda r: text(r).replace("\n", "\r"),
    "all quoted": lambda r: text(r, quoting=csv.QUOTE_ALL),
    "spaces": lambda r: text(r).replace(",", " , "),
    "capitals": lambda r: text(r).upper(),
    "mixed case": lambda r: text(r).replace("Red", "RED.", 9).replace("Blue", "ｂlue ", 9),
    "thousands commas": lambda r: spelled(r, "income", "{:,.2f}".format),
    "thousands points": lambda r: spelled(r, "income", lambda x: european(x, "."), sep=";"),
    "thousands spaces": lambda r: spelled(r, "income", lambda x: european(x, "\xa0"), sep=";"),
    "currency": lambda r: spelled(r, "income", lambda x: f"${x:,.2f}".replace("$-", "−$")),
    "day first": lambda r: text(r, date_format="%d/%m/%Y"),
    "month first": lambda r: text(r, date_format="%m/%d/%Y %H:%M"),
    "compact dates": lambda r: text(r, date_format="%Y%m%d"),
    "month names": lambda r: text(r, date_format="%d %b %Y"),
    "title": lambda r: 'Town\n"Survey,\nspring",,,,,\nGrouped by,town\n\n' + text(r),
    "sep line": lambda r: "sep=;\n" + text(r, sep=";"),
    "group names": lambda r: "Place,Person,,,,Result\n" + text(r),
    "empty rows": lambda r: with_line(r, 5, "\n  \n,,,,,\n , ,") + ",,,,,\n\n",
    "empty columns": lambda r: "".join(f",{line},\n" for line in text(r).splitlines()),
    "row names": lambda r: r.to_csv(),
    "column order": lambda r: text(r[r.columns[::-1]]),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_gives_the_clean_result(name, rows, model, save, fit, assert_clean):
    path = save(SPELLINGS[name](rows))
    assert_clean(fit(path))
    assert_clean(model, path)


def test_parquet_gives_the_clean_result(rows, model, save, fit, assert_clean):
    typed = rows.astype({"party": "category", "yes": "float32"}).assign(joined=rows.joined.dt.date)
    path = save(typed.set_index("town").to_parquet(), ".pq")
    assert_clean(fit(path))
    assert_clean(model, path)


def test_a_frame_may_have_mixed_objects_and_ids_in_its_index(rows, fit, assert_clean):
    rows["age"] = [str(age) if j % 2 else age for j, age in enumerate(rows.age)]
    assert_clean(fit(rows.set_index("town")))


@pytest.mark.parametrize("suffix", [".csv.gz", ".tsv.bz2", ".csv.xz"])
def test_a_compressed_file_gives_the_clean_result(suffix, rows, tmp_path, fit, assert_clean):
    rows.to_csv(path := tmp_path / f"rows{suffix}", index=False)
    assert_clean(fit(path), path)


def test_polars_and_arrows_views_give_the_clean_result(rows, tmp_path, fit, assert_clean):
    frame = pl.from_pandas(rows)
    for source in (frame, frame.cast({"party": pl.Categorical})):
        assert_clean(fit(source), source)
    assert pa.table(frame)["town"].type == pa.string_view()
    pyarrow.parquet.write_table(pa.table(frame), path := tmp_path / "rows.parquet")
    assert_clean(fit(path), path)


@pytest.mark.parametrize(
    "change",
    [
        lambda r: r.astype({"age": "Sparse[int]", "party": "Sparse[object]"}),
        lambda r: r.astype({"age": "Int64", "party": "category"}).convert_dtypes(),
        lambda r: r.assign(joined=r.joined.dt.to_period("D")),
    ],
)
def test_pandas_own_types_give_the_clean_result(change, rows, fit, assert_clean):
    assert_clean(fit(change(rows)), change(rows))


def test_bands_and_months_survive_each_output(rows, fit, tmp_path):
    rows = rows.assign(age=pd.cut(rows.age, [0, 30, 60, 99]), joined=rows.joined.dt.to_period("M"))
    model = fit(rows)
    assert list(model.terms[0].weights) == ["(0, 30]", "(30, 60]", "(60, 99]"]
    result = tabular.predict(model, rows)
    for path in (tmp_path / "out.csv", tmp_path / "out.parquet"):
        result.save(path)
        np.testing.assert_allclose(tabular.predict(model, path).probabilities, result.probabilities)


def test_a_long_quoted_cell_is_kept(rows, save, fit, assert_clean, model):
    rows["remark"] = ["a, b\n" * 50_000, *[None] * (len(rows) - 1)]
    assert_clean(fit(save(rows), exclude=["remark"]))
    assert tabular.predict(model, save(rows)).to_pandas().remark[0] == rows.remark[0]


@pytest.mark.parametrize("name", ["Suma", "Total", "Mean"])
def test_a_last_row_may_have_the_name_of_a_sum(name, rows, save, fit, assert_clean):
    rows.insert(0, "name", [*(f"person {j}" for j in rows.index[1:]), name])
    assert_clean(fit(save(rows)), save(rows))


def test_the_order_of_the_bags_changes_nothing(rows, fit, assert_clean):
    assert_clean(fit(rows.sort_values("town", ascending=False, kind="stable")))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding, rows, save, fit, assert_clean):
    path = save(text(rows).replace("T0", "É0").replace("T1", "É1").encode(encoding))
    with pytest.raises(ValueError, match=r"not utf-8 text.*--encoding"):
        fit(path)
    assert_clean(fit(path, encoding=encoding))


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (9, "T001,40,#DIV/0!,Red,2020-01-01,", "line 9: column 'income' has '#DIV/0!'"),
        (9, "\n\nT001,40,inf,Red,2020-01-01,", "line 11: column 'income' has 'inf'"),
        (9, 'T001,40,"1,5",Red,2020-01-01,', "line 9: column 'income' has '1,5'"),
        (9, "T001,40,5%,Red,2020-01-01,", "other cells end in %"),
        (9, "T001,40,5,Red,soon,", "line 9: column 'joined' has 'soon'"),
        (9, "T001,40,5,Red,2020,", "line 9: column 'joined' has '2020'"),
        (9, "T001,40,1,234.5,Red,2020-01-01,1", "line 9: .* has 7 cells, but the header .* has 6"),
        (9, 'T001,40,5,Red,2020-01-01,"1', "line 9: a quotation mark is unclosed"),
        (9, "town,age,income,party,joined,yes", "line 9: column 'age' has 'age'"),
        (2, ",years,EUR,,,people", "line 2: column 'age' has 'years'"),
        (1, "T001,40,5,Red,2020-01-01,1", "line 1 looks like a row"),
        (10**4, "Source: our survey", "'Source: our survey' has 1 cell"),
    ],
)
def test_a_bad_line_is_named(number, line, message, rows, save, fit):
    with pytest.raises(ValueError, match=message):
        fit(save(with_line(rows, number, line)))


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ("", ".csv", "is empty"),
        ("town,age,yes", ".csv", "a header but no rows"),
        ("city;age;yes\na;1;1\n", ".csv", "no column 'town'; it has 'city', 'age', 'yes'"),
        ("town,x,x,yes\na,1,2,1\na,2,1,1\n", ".csv", "2 columns named 'x'"),
        ("town,x,,yes\na,1,2,1\na,2,1,1\n", ".csv", "column 3 .* has no name"),
        ("town,yes\na,1\na,1\n", ".csv", "no column to learn from"),
        ("PK", ".xlsx", "not a readable workbook"),
        ("PK", ".csv.zip", "is a compressed file"),
        ("PK", ".csv.gz", "cannot be read to its end"),
        ("PAR1 cut off", ".parquet", "not a readable Parquet file"),
    ],
)
def test_a_bad_file_is_named(content, suffix, message, save, fit):
    with pytest.raises(ValueError, match=message):
        fit(save(content, suffix))


def test_a_file_past_the_limit_is_refused(rows, save, fit, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 100)
    with pytest.raises(ValueError, match="larger than the limit"):
        fit(save(rows))


@pytest.mark.parametrize(
    ("content", "decimal", "expected"),
    [
        ("x,y\n1.234,1\n800,2", None, [1.234, 800]),
        ("x;y\n1.234;0,5\n800;2", None, [1234, 800]),
        ("x;y\n1.234;0.5\n800;2", None, [1.234, 800]),
        ('x,y\n1.234,"0,5"\n800,2', None, [1234, 800]),
        ('x,y\n"1,234",0.5\n800,2', None, [1234, 800]),
        ("x;y\n1,234;1\n1,5;2", None, [1.234, 1.5]),
        ("x;y\n1.234;1\n800;2", ",", [1234, 800]),
        ("x;y\n1,234;1\n800;2", ".", [1234, 800]),
        ("x;y\n12,5 %;1\n0;2\nn/a;3", None, [0.125, 0, np.nan]),
        ("x,y\nTRUE,1\nfalse,2", None, [1, 0]),
        ("x;y\n1.234;1\n800;2", None, None),
        ('x,y\n"1,234",1\n800,2', None, None),
    ],
)
def test_an_unclear_mark_is_settled_by_the_file_or_the_user(content, decimal, expected, save):
    table = read_table(save(content), ["x"], decimal)
    if expected is None:
        with pytest.raises(ValueError, match=r"line 2: column 'x' has '1.234'.*--decimal"):
            read_numbers(table, 0)
    else:
        np.testing.assert_array_equal(read_numbers(table, 0).values, expected)


@pytest.mark.parametrize("spelling", ["%d. Mär %Y", "%A, %B %d, %Y", "%d/%m/%y"])
def test_a_date_in_an_unknown_spelling_is_no_category(spelling, rows, save, fit):
    with pytest.raises(ValueError, match=r"line 2: column 'joined' .* Write dates as 2024-01-31"):
        fit(save(text(rows, date_format=spelling)))


@pytest.mark.parametrize("spelling", ["%m/%d/%y", "%m/%d/%Y %I:%M %p", "%m/%d/%y %I:%M:%S %p"])
def test_dates_as_american_spreadsheets_save_them(spelling, rows, save, fit, assert_clean):
    assert_clean(fit(save(text(rows, date_format=spelling))))


def test_a_birthday_is_not_moved_to_the_next_century(rows, save, fit):
    rows.loc[3, "joined"] = pd.Timestamp("1955-07-14")
    with pytest.raises(ValueError, match=r"line 5: .*'14-Jul-55', and nothing shows its century"):
        fit(save(text(rows, date_format="%d-%b-%y")))


def test_a_date_that_reads_both_ways_is_refused(rows, model, save):
    rows["joined"] = pd.Timestamp("2021-03-04")
    with pytest.raises(ValueError, match=re.escape("'04/03/2021', and nothing shows whether")):
        tabular.predict(model, save(text(rows, date_format="%d/%m/%Y")))
