import numpy as np
import pandas as pd
import pytest

from llpverify.tabular.labelled import read_labelled


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": np.arange(200),
            "town": rng.choice(list("abcdefgh"), 200),
            "income": rng.uniform(0, 9, 200).round(2),
            "job": rng.choice(["cook", "clerk", "nurse"], 200),
        }
    )
    return table.assign(voted=(table.income + rng.normal(size=200) > 6).astype(int))


def read(source, **options):
    return read_labelled(source, **{"label": "voted", "groups": ["town"]} | options)


def test_ids_bags_and_copies_of_the_label_are_no_features(people):
    data, notes = read(people.assign(stayed=1 - people.voted))
    assert [name.partition("=")[0] for name in data.names] == ["income", "job", "job"]
    assert np.array_equal(data.labels, people.voted)
    assert np.array_equal(data.groups["town"], pd.factorize(people.town, sort=True)[0])
    assert len(notes) == 2


@pytest.mark.parametrize("words", [("no", "Yes"), ("False", "TRUE"), ("-1", "1"), ("0,0", "1,0")])
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_data(people, words, tmp_path):
    people.to_parquet(tmp_path / "clean.parquet")
    saved = people.assign(voted=np.take(words, people.voted)).iloc[:, ::-1]
    text = "Survey of 2026\n\n" + saved.rename(columns={"voted": "Voted "}).to_csv(
        sep=";", decimal=",", index=False
    )
    (tmp_path / "saved.csv").write_text(text, encoding="utf-8-sig")
    assert read(tmp_path / "saved.csv")[0].digest == read(tmp_path / "clean.parquet")[0].digest


def test_one_value_of_several_can_be_positive(people):
    data, _ = read(people, label="job", positive="Nurse")
    assert np.array_equal(data.labels, people.job == "nurse")


def test_a_missing_number_is_filled_and_marked(people):
    data, _ = read(people.assign(income=people.income.mask(people.id % 10 == 0)))
    assert data.rows[:, data.names.index("income is missing")].sum() == 20


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "job"}, "3 different values.*--positive"),
        ({"label": "job", "positive": "pilot"}, "no label 'pilot'"),
        ({"label": "vote"}, "no column 'vote'"),
        ({"groups": ["voted"]}, "give every label away"),
        ({"columns": ["voted"]}, "cannot be a feature"),
    ],
)
def test_bad_options_are_named(people, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(people, **options)


@pytest.mark.parametrize("cell", [None, "NA", " n/a", "?", "Unknown", "-99"])
@pytest.mark.parametrize("positive", [None, "yes"])
def test_a_missing_label_is_no_negative(people, cell, positive):
    table = people.assign(voted=pd.Series(np.take(["no", "yes"], people.voted)))
    table.loc[table.id % 4 == 3, "voted"] = cell
    with pytest.raises(ValueError, match=r"row 4.*needs a label. Use --code"):
        read(table, positive=positive)
    data, _ = read(table, positive=positive, code={cell or "": "unknown"})
    assert np.array_equal(data.labels, people.voted[people.id % 4 != 3])


def test_a_word_for_nothing_may_be_a_label(people):
    signs, words = (np.take(pair, people.voted) for pair in (["-", "+"], ["none", "some"]))
    assert np.array_equal(read(people.assign(voted=signs), positive="+")[0].labels, people.voted)
    data, _ = read(people.assign(voted=words), code={"none": "no"})
    assert np.array_equal(data.labels, people.voted)
