"""The stored model. Every later release must read the model-format files as this one does."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import Model, predict

STORED = Path(__file__).with_name("model-format-1.json")


def test_format_1_gives_the_log_odds_worked_out_by_hand(save):
    rows = "age,rate,joined,party,job\n50,50%,2020-01-11,Dark  Red,Cook\n,,,GRÜN,vet\n30,0%,,new,\n"
    log_odds = np.array([-0.5 + 1 - 1 + 0.1 + 2 + 0.5, -0.5 + 1 - 1 - 0.75, -0.5 - 1 + 1 - 0.75])
    result = predict(Model.load(STORED), save(rows))
    np.testing.assert_allclose(result.probabilities, 1 / (1 + np.exp(-log_odds)), rtol=1e-12)
    assert result.labels.tolist() == [1, 0, 0]


def test_format_1_keeps_its_own_readings_when_saved_again(save, tmp_path):
    stored = json.loads(STORED.read_bytes())
    stored["terms"] = [stored["terms"][0], stored["terms"][4] | {"weights": {"1.25e+10": 0.5}}]
    Model.load(save(json.dumps(stored), ".json")).save(tmp_path / "again.json")
    model = Model.load(tmp_path / "again.json")
    rows = pd.DataFrame({"age": np.array([50], "timedelta64[ms]"), "job": [1.25e10]})
    assert predict(model, rows).probabilities == pytest.approx(1 / (1 + np.exp(0.5 - 1 - 0.5)))
    assert model.coefficients().low.isna().all()


def test_format_2_gives_the_predictions_of_the_release_that_wrote_it():
    path = STORED.with_name("model-format-2.csv")
    result = predict(Model.load(path.with_suffix(".json")), path)
    released = pd.read_csv(path, sep=";", decimal=",")
    np.testing.assert_allclose(result.probabilities, released.expected, rtol=1e-12)
    assert result.labels.tolist() == released.label.tolist()


def test_a_saved_model_loads_unchanged(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert Model.load(tmp_path / "model.json") == model


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format=4), "format 4, and this release reads formats 1 to 3"),
        (lambda m: m.pop("kind"), "not a model from llpverify fit"),
        (lambda m: m.pop("intercept"), "damaged model: .*`intercept`"),
        (lambda m: m["check"].update(status="fine"), "damaged model: .* status"),
        (lambda m: m["terms"][0].update(weight=None), "damaged model: .*weight"),
        (lambda m: m["terms"][3]["weights"].update(x="1"), "damaged model: .*weights"),
        (lambda m: m["terms"][0].update(weight=float("nan")), "it is not JSON"),
        (lambda m: m["terms"].append(3), "damaged model: .*terms"),
    ],
)
def test_a_damaged_model_is_refused(change, message, save):
    stored = json.loads(STORED.read_bytes())
    change(stored)
    with pytest.raises(ValueError, match=message):
        Model.load(save(json.dumps(stored), ".json"))


@pytest.mark.parametrize(
    "content", [b"", b"town,age\n", b"\x80\x04pickle", STORED.read_bytes()[:99]], ids=len
)
def test_another_file_is_no_model(content, save):
    with pytest.raises(ValueError, match="is not a model"):
        Model.load(save(content))
