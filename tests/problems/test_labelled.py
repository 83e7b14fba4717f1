import pandas as pd
import pytest

from llpverify.problems import labelled
from llpverify.problems.labelled import LabelledRows

TABLE = pd.DataFrame({"age": [20, None, 40, 30], "job": ["cook", "cook", None, "nurse"]})


def test_a_frame_is_encoded_without_losing_what_is_missing():
    data = LabelledRows.from_frame(TABLE, [0, 1, 1, 0], {"town": ["b", "a", "b", "c"]})
    assert data.names == ("age", "age is missing", "job=nurse", "job=nan")
    assert data.rows.T.tolist() == [[20, 30, 40, 30], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    assert data.groups["town"].tolist() == [1, 0, 1, 2]


@pytest.mark.parametrize("labels", [[0, 1, 1], [0, 1, 2, 0], ["no", "yes", "no", "no"]])
def test_labels_must_be_one_zero_or_one_a_row(labels):
    with pytest.raises(ValueError, match="labels must be 0 or 1"):
        LabelledRows.from_frame(TABLE, labels)


def test_a_table_past_the_limit_names_its_widest_column(monkeypatch):
    monkeypatch.setattr(labelled, "MOST_VALUES", 10)
    with pytest.raises(ValueError, match="'job' has 2 values"):
        LabelledRows.from_frame(TABLE, [0, 1, 1, 0])
