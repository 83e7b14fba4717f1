"""The statistics of `rates`: its doubt about people or areas, and sampled rows."""

import numpy as np
import pandas as pd

from llpverify.tabular import rates


def test_huge_areas_on_a_line_keep_the_doubt_about_people_or_areas():
    """A sixth of the gap between the groups is the areas' doing."""
    rng = np.random.default_rng(0)
    a = rng.integers(20_000, 80_000, 60)
    lift = 0.07 * (a / 1e5 - 0.5)
    yes = rng.binomial(a, 0.65 + lift), rng.binomial(10**5 - a, 0.3 + lift)
    areas = pd.DataFrame({"a": a, "b": 10**5 - a, "yes": sum(yes)})
    found = rates(areas, groups=["a", "b"], count="yes").table.iloc[0]
    assert found.least < found.low < yes[0].sum() / a.sum() < found.high < found.most


def test_two_people_an_area_give_the_rates_of_all_and_next_to_no_bounds():
    rng = np.random.default_rng(0)
    is_a = rng.random((300, 200)) < rng.beta(1, 1, (300, 1))
    labels = rng.random(is_a.shape) < np.where(is_a, 0.7, 0.3)
    people = {"area": np.arange(600) // 2, "group": np.where(is_a[:, :2].ravel(), "a", "b")}
    people |= {"yes": labels.sum(axis=1).repeat(2), "all": 200}
    found = rates(pd.DataFrame(people), bag="area", by="group", count="yes", size="all").table
    truth = pd.Series([labels[is_a].mean(), labels[~is_a].mean()])
    assert truth.between(found.low, found.high).all()
    assert found.rate[0] > 0.6 > 0.4 > found.rate[1]
    assert (found.least.max(), found.most.min(), found.people.sum()) == (0, 1, 60_000)
