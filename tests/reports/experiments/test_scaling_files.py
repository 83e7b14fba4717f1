"""`scaling` never destroys what a folder has measured."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from llpverify.experiments.axes import Point
from llpverify.experiments.scaling import scaling
from llpverify.reports.experiments.scaling import read_scaling, write_scaling


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("llpverify.reports.experiments.scaling._write_page", lambda *_: None)


def measured(*errors, dim=3, seed=0):
    return scaling(["algorithm3"], {"error": errors}, base=Point(dim=dim), delta=0.5, seed=seed)


def test_other_values_of_an_axis_join_its_curve_and_its_exponent(tmp_path):
    for errors in ([0.1], [0.1 / 3], [0.05, 0.1 / 3]):
        write_scaling(measured(*errors), tmp_path)
    (run,), whole = read_scaling(tmp_path), measured(0.1, 0.05, 0.1 / 3)
    assert run.points.bags.tolist() == whole.points.bags.tolist()
    assert run.exponent("error") == pytest.approx(whole.exponent("error"))


def test_runs_that_write_the_same_point_at_once_all_stay(tmp_path):
    first = measured(0.1)
    edited = replace(first, points=first.points.assign(bags=first.points.bags + 1))
    runs = [first, edited, measured(0.1, seed=1), measured(0.1, dim=4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_scaling, runs * 2, [tmp_path] * 8))
    kept = sorted(run.points.bags.item() for run in read_scaling(tmp_path))
    assert kept == sorted(run.points.bags.item() for run in runs)
