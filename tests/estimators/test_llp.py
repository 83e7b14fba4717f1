"""`LLPClassifier` on groups with effects, on totals as they are published, and its intervals."""

import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from llpverify import LLPClassifier

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::llpverify.estimators.base.UndeterminedWarning"),
]
WEIGHTS = np.array([1.0, -0.5, 0.5, 0.0])


def groups(m=300, q=30, offset=-2.0, between=0.5, context=0.0, effect=0.0, seed=0):
    """Rows in no order. ``context`` is the bags' effect as a multiple of their rows' own."""
    rng = np.random.default_rng(seed)
    ids, means = rng.permutation(m * q) // q, between * rng.standard_normal((m, 4))
    X = means[ids] + rng.standard_normal((m * q, 4))
    effects = context * means @ WEIGHTS + effect * rng.standard_normal(m)
    labels = rng.random(m * q) < expit(X @ WEIGHTS + offset + effects[ids])
    counts = np.bincount(ids, labels)[ids]
    return SimpleNamespace(X=X, labels=labels, ids=ids, counts=counts, y=counts / q)


def test_a_bag_effect_that_goes_with_the_make_up_is_not_given_to_the_rows():
    """The shares rise four times as steeply as the rows' chances, which a plain model copies."""
    data = groups(60, 300, offset=0, between=0.15, context=3, effect=0.2)
    chances = LLPClassifier().fit(data.X, data.y, data.ids).predict_proba(data.X)[:, 1]
    assert chances.mean() == pytest.approx(data.labels.mean(), abs=1e-4)
    assert log_loss(data.labels, chances) < log_loss(data.labels, 0 * chances + chances.mean())


def test_intervals_cover_about_as_often_as_they_say():
    """160 intervals give a standard error of 0.017 at 95%, and of 0.04 at 50%."""
    inside = []
    for seed in range(40):
        data = groups(200, 5, offset=0, between=0, seed=seed)
        model = LLPClassifier().fit(data.X, data.y, data.ids)
        inside.append(
            [np.prod(model.coef_interval(p).T - WEIGHTS, axis=0) < 0 for p in (0.95, 0.5)]
        )
    wide, narrow = np.mean(inside, axis=(0, 2))
    assert wide > 0.95 - 3 * 0.017
    assert narrow == pytest.approx(0.5, abs=3 * 0.04)
    quantiles = np.quantile(model.coef_draws_, [0.025, 0.975], axis=0).T
    assert quantiles == pytest.approx(model.coef_interval(), abs=0.05)
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.coef_interval(95)


@pytest.mark.parametrize("sharp", [False, True])
def test_the_posterior_meets_each_count_even_where_the_model_disagrees(sharp):
    data = groups(100, 5, offset=0, effect=0.5)
    y = np.bincount(data.ids, data.X[:, 0] > 0)[data.ids] / 5 if sharp else data.y
    model = LLPClassifier().fit(data.X, y, data.ids)
    shares = np.resize([0, 1, 0.4, 0.47, 0.05], 100)
    chances = model.posterior(data.X, shares[data.ids], bags=data.ids)
    assert np.bincount(data.ids, chances) == pytest.approx(5 * shares, abs=1e-4)
    is_fixed = shares[data.ids] % 1 == 0
    assert (chances[is_fixed] == shares[data.ids][is_fixed]).all()
    assert ((chances >= 0) & (chances <= 1)).all()
    for draw in model.posterior_draws(data.X, shares[data.ids], data.ids, draws=3):
        assert np.bincount(data.ids, draw) == pytest.approx(5 * shares, abs=1e-4)


def test_the_posterior_is_closer_to_the_labels_than_the_prediction():
    data = groups(300, 3, offset=0)
    model = LLPClassifier().fit(data.X, data.y, data.ids)
    given, alone = model.posterior(data.X, data.y, data.ids), model.predict_proba(data.X)
    assert log_loss(data.labels, given) < 0.7 * log_loss(data.labels, alone)


def test_the_seed_changes_neither_the_fit_nor_its_status():
    data = groups(20, 30, effect=0.5)
    first, second = (LLPClassifier(random_state=s).fit(data.X, data.y, data.ids) for s in (0, 1))
    assert first.diagnosis_ == second.diagnosis_
    assert np.array_equal(first.coef_interval(), second.coef_interval())


def test_head_counts_give_the_fit_of_the_rows_spelled_out():
    data = groups(100, 40, offset=0, effect=0.3)
    X = (data.X[:, :2] > 0) * 1.0
    cells, first, heads = np.unique(
        np.c_[data.ids, X], axis=0, return_index=True, return_counts=True
    )
    packed = LLPClassifier().fit(cells[:, 1:], data.y[first], cells[:, 0], sample_weight=heads)
    spelled = LLPClassifier().fit(X, data.y, data.ids)
    # The solver stops within a tenth of a standard error, which is about 0.3 here.
    assert packed.coef_interval() == pytest.approx(spelled.coef_interval(), abs=0.03)


def test_a_billion_people_cost_by_the_line():
    rng, ids = np.random.default_rng(0), np.repeat(np.arange(100), 2)
    X, heads = np.tile([[0.0], [1.0]], (100, 1)), rng.uniform(1e6, 1e7, 200)
    y = np.bincount(ids, rng.binomial(heads.astype(int), 0.4 + 0.3 * X[:, 0])) / np.bincount(
        ids, heads
    )
    model = LLPClassifier().fit(X, y[ids], ids, sample_weight=heads)
    assert model.predict_proba([[0], [1]])[:, 1] == pytest.approx([0.4, 0.7], abs=1e-3)


def test_one_line_an_area_is_not_rounded_to_labels():
    rng = np.random.default_rng(0)
    X = rng.beta(1, 2, (300, 1))
    y = rng.binomial(800, 0.4 + 0.3 * X[:, 0]) / 800
    chances = LLPClassifier().fit(X, y, np.arange(300)).predict_proba([[0], [1]])[:, 1]
    assert chances == pytest.approx([0.4, 0.7], abs=0.02)


def sample_of(data, q, n):
    return np.argsort(data.ids, kind="stable").reshape(-1, q)[:, :n].ravel()


@pytest.mark.parametrize(("size", "effect"), [(None, 0), (500, 1)])
def test_sampled_rows_keep_a_rare_rate(size, effect):
    data = groups(150, 500, offset=-4.6, between=0.7, effect=effect)
    seen = sample_of(data, 500, 20)
    sizes = size and np.full(len(seen), size)
    model = LLPClassifier().fit(data.X[seen], data.y[seen], data.ids[seen], bag_size=sizes)
    chances = model.predict_proba(data.X[seen])[:, 1]
    error = chances.std() / len(seen) ** 0.5  # Of a sample's mean.
    assert chances.mean() == pytest.approx(data.labels.mean(), abs=3 * error)
    assert (np.prod(model.coef_interval(0.99).T - WEIGHTS, axis=0) < 0).all()


@pytest.mark.parametrize("n", [2, 10])
def test_few_sampled_rows_do_not_flatten_the_slopes(n):
    """The samples' own means would give a third of the slope at two rows a bag."""
    data = groups(400, 50, offset=0)
    seen = sample_of(data, 50, n)
    X, sizes = sparse.csr_array(data.X[seen]), np.full(len(seen), 50)
    model = LLPClassifier().fit(X, data.y[seen], data.ids[seen], bag_size=sizes)
    low, high = model.coef_interval().T
    assert ((low < WEIGHTS) & (high > WEIGHTS)).all()
    assert model.coef_[0, 0] > 0.6


@pytest.mark.parametrize("heads", [1, 10**4])
def test_more_people_do_not_remove_the_doubt_about_rows_or_bags(heads):
    """The shares lie on one curve, but for the people's luck."""
    data = groups(100, 40, offset=0)
    chances = np.bincount(data.ids, expit(data.X @ WEIGHTS)) / 40
    y = np.random.default_rng(0).binomial(40 * heads, chances)[data.ids] / (40 * heads)
    model = LLPClassifier().fit(data.X, y, data.ids, sample_weight=heads)
    assert model.diagnosis_.status == "assumed"
    low, high = model.coef_interval()[0]
    assert low < WEIGHTS[0] < high
    assert high - low > 2 * 1.96 * 0.2 * model.coef_[0, 0]


def test_an_effect_that_reverses_the_rows_own_is_not_called_determined():
    data = groups(150, 40, offset=0, context=-3, effect=0.2)
    model = LLPClassifier().fit(data.X, data.y, data.ids)
    assert model.coef_[0] @ WEIGHTS < 0
    assert model.diagnosis_.status in ("assumed", "undetermined")


@pytest.mark.parametrize(("unit", "kind"), [(1, sparse.csr_array), (500, np.asarray)])
def test_one_wild_cell_hardly_moves_the_intervals(unit, kind):
    data = groups(100, 30, offset=0, context=0.4, effect=0.6)
    clean, wild = data.X * unit, data.X * unit
    wild[0, 0] = 99999
    first, second = (LLPClassifier().fit(kind(X), data.y, data.ids) for X in (clean, wild))
    # The cell still counts for five typical deviations. No end may move by half a standard error.
    widths = np.diff(first.coef_interval())
    assert (np.abs(second.coef_interval() - first.coef_interval()) < widths / 8).all()
    assert wild[0, 0] == 99999


@pytest.mark.parametrize("options", [{"effect": 0.5, "context": 1}, {"between": 0}])
def test_swapping_the_labels_mirrors_the_fit(options):
    data = groups(60, 30, offset=-1, **options)
    first, second = (LLPClassifier().fit(data.X, y, data.ids) for y in (data.y, 1 - data.y))
    # The likelihood drops terms of 1e-7.
    assert first.predict_proba(data.X) == pytest.approx(
        second.predict_proba(data.X)[:, ::-1], abs=1e-6
    )


def test_draws_are_made_when_read_and_belong_to_the_last_fit():
    data = groups(100, 5, offset=0, between=0)
    model = LLPClassifier().fit(data.X, data.y, data.ids)
    assert len(pickle.dumps(model)) < 8 * 1000 * 4
    for y in (data.y, 1 - data.y):
        model.fit(data.X, y, data.ids)
        assert model.coef_draws_.mean(axis=0) == pytest.approx(model.coef_[0])
        assert model.coef_draws_.var(axis=0) == pytest.approx(
            model.coef_covariance_.diagonal(), 0.2
        )


@pytest.mark.parametrize("report", ["under 5", "tens", "masked", "at least one", "noisy"])
def test_totals_as_they_are_published(report):
    data, q = (groups(3000, 5, offset=-3), 5) if report == "at least one" else (groups(), 30)
    k, is_masked = data.counts, data.ids % 4 == 0
    low, high = {
        "under 5": (np.where(k < 5, 0, k), np.maximum(k, 4)),
        "tens": (k // 10 * 10, np.minimum(k // 10 * 10 + 9, q)),
        "masked": (np.where(is_masked, 0, k), np.where(is_masked, q, k)),
        "at least one": (k.clip(0, 1), q * k.clip(0, 1)),
        "noisy": (k + np.random.default_rng(1).laplace(0, 1.5, 3000).round()[data.ids],) * 2,
    }[report]
    model = LLPClassifier(noisy_totals=report == "noisy")
    model.fit(data.X, low / q, data.ids, y_upper=high / q)
    lowest, highest = model.coef_interval(0.999).T
    assert ((lowest < WEIGHTS) & (highest > WEIGHTS)).all()
    # The doubt about rows or bags is 0.2 |w| at most, and all the rest may be as large again.
    assert (highest - lowest < 2 * 3.29 * 2**0.5 * 0.2 * np.linalg.norm(WEIGHTS)).all()
    assert model.predict_proba(data.X)[:, 1].mean() == pytest.approx(data.labels.mean(), rel=0.1)
    if report != "noisy":
        sums = np.bincount(data.ids, model.posterior(data.X, low / q, data.ids, y_upper=high / q))
        assert ((low - 0.01 < sums[data.ids]) & (sums[data.ids] < high + 0.01)).all()


def test_probabilities_are_those_of_the_label_as_it_is_counted():
    data = groups(400, 20)
    truth = data.X @ WEIGHTS > 0
    seen = truth & (np.random.default_rng(1).random(len(truth)) > 0.2)
    model = LLPClassifier().fit(data.X, np.bincount(data.ids, seen)[data.ids] / 20, data.ids)
    assert model.chance_limits_ == pytest.approx([0, 0.8], abs=0.03)
    assert model.predict_proba(data.X)[:, 1].mean() == pytest.approx(seen.mean(), abs=0.005)
    assert np.mean(model.predict(data.X) != truth) < 0.02


def test_labelled_rows_give_the_intervals_of_logistic_regression():
    data = groups(100, 30, offset=0)
    model, full = LLPClassifier().fit(data.X, data.labels), LogisticRegression(alpha=1e-7)
    spread = full.fit(data.X, data.labels).predict_proba(data.X).prod(axis=1)
    Z = np.c_[data.X, np.ones(3000)]
    errors = np.sqrt(np.linalg.inv(Z.T * spread @ Z).diagonal()[:4])
    assert model.coef_interval() == pytest.approx(
        full.coef_.T + 1.96 * np.c_[-errors, errors], abs=0.015
    )


def test_sparse_rows_stay_sparse():
    rng, n = np.random.default_rng(0), 100_000
    X = sparse.csr_array((np.ones(n), rng.integers(200, size=n), np.arange(n + 1)))
    log_odds, ids = X @ rng.normal(0, 1.5, 200), np.arange(n) // 10
    y = np.bincount(ids, rng.random(n) < expit(log_odds))[ids] / 10
    LLPClassifier().fit(X[:1000], y[:1000], ids[:1000])  # Compiling is no part of the peak.
    tracemalloc.start()
    model = LLPClassifier().fit(X, y, ids)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * n * 200 / 3
    assert np.corrcoef(model.decision_function(X), log_odds)[0, 1] > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_weight": [1, 1, -1, 1]}, "none may be negative"),
        ({"sample_weight": [1, 1]}, "one number a row"),
        ({"sample_weight": [1e12] * 4}, "past the limit"),
        ({"bag_size": [9, 9, 1, 1]}, "bag 'b' has bag_size 1, but its rows stand for 2"),
        ({"bag_size": [9, 8, 9, 9]}, "bag 'a' has rows that disagree about its size"),
        ({"y_upper": [0.2] * 4}, "bag 'a' has y_upper below y .so do 1 more: 'b'"),
    ],
)
def test_bad_reports_name_their_cause(options, message):
    with pytest.raises(ValueError, match=message):
        LLPClassifier().fit(np.arange(4.0)[:, None], [0.5] * 4, list("aabb"), **options)


def test_a_sparse_column_of_timestamps_keeps_its_digits():
    data = groups(100, 10)
    near, far = (
        LLPClassifier().fit(sparse.csr_array(data.X + np.array([shift, 0, 0, 0])), data.y, data.ids)
        for shift in (0, 1.7e9)
    )
    assert far.coef_ == pytest.approx(near.coef_, abs=1e-3)


@pytest.mark.parametrize("kind", ["fractional heads", "a billion people"])
def test_awkward_sizes_keep_the_rate_and_the_counts(kind):
    data = groups(100, 10, offset=0, effect=0.5)
    heads = np.random.default_rng(0).uniform(0.2, 2, 1000) if "heads" in kind else np.ones(1000)
    heads *= 1e8 if "billion" in kind else 1
    counts = np.bincount(data.ids, heads * data.labels)
    y = (counts / np.bincount(data.ids, heads))[data.ids]
    options = {"sample_weight": heads}
    model = LLPClassifier().fit(data.X, y, data.ids, **options)
    # Fractional head counts are rounded to a hundredth of the mean row.
    assert heads @ model.predict_proba(data.X)[:, 1] == pytest.approx(counts.sum(), rel=1e-3)
    chances = model.posterior(data.X, y, data.ids, **options)
    assert np.bincount(data.ids, heads * chances) == pytest.approx(counts, rel=1e-6)


def test_a_few_unanimous_large_bags_do_not_hide_the_bags_effects():
    """Noise in the totals would explain such bags too, and would give the effects to the rows."""
    data = groups(200, 10, offset=0, effect=0.5)
    inner, heads = data.y.clip(0.1, 0.9), np.full(2000, 1000)
    assert 0 < len(set(data.ids[inner != data.y])) < 20
    with_them, without = (
        LLPClassifier().fit(data.X, y, data.ids, sample_weight=heads) for y in (data.y, inner)
    )
    assert with_them.coef_ == pytest.approx(without.coef_, abs=0.1)
