"""``fit`` and ``predict`` on a CSV file, beside pandas reading and copying the same file."""

import numpy as np
import pandas as pd
import pytest

from llpverify import tabular

ROWS = 20_000


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.standard_normal((ROWS, 10)).round(4)).add_prefix("x")
    labels = rows @ rng.standard_normal(10) + rng.logistic(size=ROWS) > 0
    rows["region"] = rng.choice(["north", "south", "east", "west"], ROWS)
    rows["bag"] = np.arange(ROWS) // 10
    rows["count"] = labels.groupby(rows.bag).transform("sum")
    path = tmp_path_factory.mktemp("tabular") / "rows.csv"
    rows.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def model(path):
    return tabular.fit(path, bag="bag", count="count")


@pytest.mark.benchmark(group="fit a CSV file")
def test_fit(benchmark, path, model):
    assert benchmark(tabular.fit, path, bag="bag", count="count") == model


@pytest.mark.benchmark(group="fit a CSV file")
def test_read_csv(benchmark, path):
    assert len(benchmark(pd.read_csv, path)) == ROWS


@pytest.mark.benchmark(group="predict a CSV file")
def test_predict(benchmark, path, model, tmp_path):
    benchmark(lambda: tabular.predict(model, path).save(tmp_path / "out.csv"))
    assert len(pd.read_csv(tmp_path / "out.csv")) == ROWS


@pytest.mark.benchmark(group="predict a CSV file")
def test_read_csv_and_to_csv(benchmark, path, tmp_path):
    benchmark(lambda: pd.read_csv(path).to_csv(tmp_path / "out.csv", index=False))
    assert len(pd.read_csv(tmp_path / "out.csv")) == ROWS
