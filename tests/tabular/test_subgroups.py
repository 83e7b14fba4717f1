"""Subgroups' rates from each shape of table."""

import numpy as np
import pandas as pd
import pytest

from llpverify.tabular import groups, rates

GROUPS = ["a", "b", "c"]
FIGURES = ["rate", "low", "high", "least", "most", "people"]


@pytest.fixture(scope="module")
def voters():
    rng = np.random.default_rng(0)
    towns = np.repeat(np.arange(60), rng.integers(50, 150, 60))
    mixes = rng.dirichlet([1, 0.7, 0.4], 60).cumsum(axis=1)
    codes = (rng.random((len(towns), 1)) > mixes[towns]).sum(axis=1)
    rows = pd.DataFrame({"town": [f"T{j:02}" for j in towns], "group": np.take(GROUPS, codes)})
    rows["label"] = rng.random(len(rows)) < np.take([0.3, 0.8, 0.5], codes)
    return rows.assign(yes=rows.groupby("town").label.transform("sum"))


@pytest.fixture
def areas(voters):
    return (
        pd.crosstab(voters.town, voters.group)
        .join(voters.groupby("town").yes.first())
        .reset_index()
    )


@pytest.fixture(scope="module")
def found(voters):
    return rates(voters, bag="town", count="yes", by="group").table


def test_the_rates_are_near_the_truth_and_inside_their_bounds(found, voters):
    truth = voters.groupby("group").label.mean().to_numpy()
    assert found.group.tolist() == GROUPS
    assert ((found.rate - truth).abs() < found.high - found.low).all()
    assert (np.diff(found[["least", "low", "rate", "high", "most"]]) >= 0).all()
    assert (found.high - found.low < found.most - found.least).all()
    assert found.rate @ found.people == pytest.approx(voters.label.sum(), rel=0.005)


@pytest.fixture
def counts(monkeypatch):
    """What ``rates`` hands to the estimate: each bag's heads of each group, and its total."""

    def counts(source, **options):
        def estimate(cells, covariates, bags, totals, *others):
            table = cells.groupby([bags.codes[cells.line], "group"]).heads.sum().unstack()
            given.append(np.c_[table.fillna(0), totals.low, totals.high, totals.sizes])
            return pd.DataFrame({"people": table.sum()}), []

        given = []
        with monkeypatch.context() as patch:
            patch.setattr(groups, "estimate", estimate)
            rates(source, **options)
        return given[0]

    return counts


def test_each_shape_of_table_gives_the_same_counts(counts, voters, areas, save):
    cells = voters.drop(columns="label").value_counts().rename("n").reset_index()
    people = areas[GROUPS].sum(axis=1)
    shares = areas.assign(**areas[GROUPS].div(people, axis=0), n=people, yes=areas.yes / people)
    expected = np.c_[areas[GROUPS], areas.yes, areas.yes, people]
    for other in (
        counts(voters, bag="town", count="yes", by="group"),
        counts(cells, bag="town", count="yes", by="group", weight="n"),
        counts(save(areas), groups=GROUPS, count="yes"),
        counts(
            areas[::-1].drop(columns="yes"), groups=GROUPS, bag="town", count="yes", totals=areas
        ),
        counts(areas.assign(n=people), groups=["a", "b"], count="yes", size="n", groups_as="count"),
        counts(shares, groups=["a", "b"], proportion="yes", size="n"),
    ):
        np.testing.assert_allclose(other, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("totals", "options", "least", "most"),
    [
        (["80", "20", "50"], {}, 70, 80 + 10 + 50),
        (["80", "<21", "*"], {}, 70, 80 + 10 + 50),
        (["60-80", "5", "90"], {}, 50 + 40, 80 + 5 + 50),
        (["80", "20", "50"], {"published": "noisy"}, 0, 150),
    ],
)
def test_the_bounds_are_those_worked_out_by_hand(totals, options, least, most):
    areas = pd.DataFrame({"a": [90, 10, 50], "b": [10, 90, 50], "yes": totals})
    a = rates(areas, groups=["a", "b"], groups_as="count", count="yes", **options).table.iloc[0]
    assert (a.least, a.most) == pytest.approx((least / 150, most / 150))


def test_the_bounds_allow_for_the_rounding_of_shares():
    areas = pd.DataFrame({"a": [1001, 0], "b": [0, 1001], "yes": [0.35, 0.72]})
    a = rates(areas, groups=["a", "b"], proportion="yes").table.iloc[0]
    assert (a.least, a.most) == pytest.approx((0.345, 0.355), abs=1e-5)


def test_a_covariate_moves_the_rates_but_not_the_bounds(voters, found):
    voters = voters.assign(sex=np.resize(["F", "M", "f"], len(voters)))
    options = {"bag": "town", "count": "yes"}
    told = rates(voters, by="group", covariates=["sex"], **options).table
    assert not told.rate.equals(found.rate)
    assert told[["least", "most", "people"]].equals(found[["least", "most", "people"]])


def test_groups_cross_and_numbers_come_in_their_order(voters, found, heads):
    voters = voters.assign(size=voters.group.map({"a": 10, "b": 100, "c": 9}))
    assert heads(voters, bag="town", by="size") == found.people[[2, 0, 1]].tolist()
    voters["sex"] = np.resize(["F", "M", "f"], len(voters))
    crossed = rates(voters, bag="town", count="yes", by=["size", "sex"])
    assert crossed.table.group.tolist()[:3] == ["9 / F", "9 / M", "10 / F"]


def test_other_columns_count_only_as_covariates(areas, monkeypatch):
    def estimate(cells, covariates, *others):
        return pd.DataFrame({"people": [1]}), [feature.schema.column for feature in covariates]

    monkeypatch.setattr(groups, "estimate", estimate)
    areas = areas.assign(**1000 * areas[GROUPS]).eval("pop = a + b + c")
    assert rates(areas, groups=GROUPS, count="yes", size="pop").notes == []
    assert rates(areas, groups=GROUPS, count="yes", size="pop", covariates="pop").notes == ["pop"]


def test_an_empty_group_or_area_has_no_rate_and_changes_nothing(areas, found):
    areas.loc[len(areas)] = ["T99", 0, 0, 0, 0]
    table = rates(areas.assign(d=0), groups=["d", *GROUPS], count="yes").table
    assert np.isnan(table.rate[0])
    np.testing.assert_allclose(table[FIGURES][1:], found[FIGURES], atol=1e-6)


def test_head_counts_may_have_thousands_commas(save):
    found = rates(
        save('a,b,yes\n"1,500",20,"1,200"\n30,"2,000","<1,000"\n'), groups=["a", "b"], count="yes"
    )
    assert found.table.people.tolist() == [1530, 2020]


@pytest.mark.parametrize("digits", [0, 1])
@pytest.mark.parametrize("scale", [1, 30])
@pytest.mark.parametrize("names", [["a"], ["a", "b"], GROUPS])
def test_percentages_are_not_taken_for_people(names, scale, digits, areas, heads):
    sizes = scale * areas[GROUPS].sum(axis=1)
    shares = areas.assign(**(100 * scale * areas[GROUPS].div(sizes, axis=0)).round(digits), n=sizes)
    with pytest.raises(ValueError, match="--groups-as percent"):
        heads(shares, groups=names, size="n")
    got = heads(shares, groups=names, size="n", groups_as="percent")
    assert got[0] == pytest.approx(scale * areas.a.sum(), abs=0.005 * sizes.sum())
    assert sum(got) == pytest.approx(sizes.sum())
    if len(names) > 1:
        with pytest.raises(ValueError, match="may be percentages or head counts"):
            heads(shares, groups=names)


def test_small_head_counts_that_can_be_no_percentages_need_no_option(areas, heads):
    small = areas.assign(**areas[[*GROUPS, "yes"]] // 6).eval("n = a + b + c + 1")
    assert heads(small, groups=["a"], size="n") == [small.a.sum(), (small.n - small.a).sum()]
    assert heads(small.assign(yes=small.yes // 2), groups=GROUPS) == small[GROUPS].sum().tolist()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t.assign(a=t.a.mask(t.index == 3)), {}, "line 5: column 'a' has an empty"),
        (lambda t: t.assign(a=0.2, b=0.3, c=0.5), {}, "are shares.* --size"),
        (lambda t: t.assign(a=2.5, b=30, c=4, n=900), {"size": "n"}, "may be percentages"),
        (lambda t: t.assign(n=9), {"size": "n"}, "line 2: .* its groups exceed 'n'"),
        (lambda t: t.assign(town="T"), {"bag": "town"}, "has 60 lines"),
        (lambda t: t, {"groups": ["b", "c"]}, "--size"),
        (lambda t: t.assign(a=t.a + 200), {"groups": ["a"]}, "from 2 to 1,000 groups"),
        (lambda t: t, {"groups": ["a", "yes"]}, "both a group and the totals"),
        (lambda t: t, {"by": "town"}, "--groups"),
        (lambda t: t[:0], {}, "no rows"),
    ],
)
def test_a_bad_table_of_areas_is_named(change, options, message, areas, save):
    with pytest.raises(ValueError, match=message):
        rates(save(change(areas)), **{"groups": GROUPS, "count": "yes", **options})
