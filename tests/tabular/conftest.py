import itertools
from dataclasses import dataclass
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from llpverify import tabular
from llpverify.estimators.llp import LLPClassifier
from llpverify.tabular import groups, learning


@dataclass
class Verdict:
    status: str = "determined"


class LeastSquares(LLPClassifier):
    """A fast stand-in for tests of reading. It depends on every cell, and keeps its input."""

    def fit(self, X, y, **others):
        rows = np.column_stack([sparse.csr_array(X).toarray(), np.ones(len(y))])
        weights = np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ (4 * y - 2))
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        self.diagnosis_ = Verdict()
        self.chance_limits_ = np.array([0.0, 1.0])
        LeastSquares.given = {
            "X": X,
            "y": y,
            "noisy": self.noisy_totals,
            "scores": rows @ weights,
        } | others
        return self

    @property
    def coef_covariance_(self):
        """Each weight has a standard deviation of its own size, and all move together."""
        return self.coef_.T @ self.coef_

    def posterior(self, X, y, **others):
        return y


def quick_fit(source, **options):
    total = {} if options.keys() & {"count", "proportion", "percent"} else {"count": "yes"}
    with mock.patch.object(learning, "LLPClassifier", LeastSquares):
        return tabular.fit(source, **{"bag": "town", **total, **options})


@pytest.fixture(scope="session")
def _people():
    """People in 120 towns, with labels that a halfspace decides."""
    rng = np.random.default_rng(0)
    towns = np.repeat(np.arange(120), rng.integers(3, 9, 120))
    n = len(towns)
    age, income = rng.integers(18, 90, n), rng.normal(20_000, 20_000, n).round(2)
    party, days = rng.choice(["Green", "Blue", "Red"], n), rng.integers(0, 1500, n)
    labels = (age - 54) / 20 + (income - 20_000) / 20_000 + 2 * (party == "Red") + days / 500 > 2
    rows = pd.DataFrame({"town": [f"T{j:03}" for j in towns], "age": age, "income": income})
    rows["party"] = party
    rows["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    rows["yes"] = np.bincount(towns, labels).astype(int)[towns]
    return rows, labels


@pytest.fixture
def rows(_people):
    return _people[0].copy()


@pytest.fixture
def labels(_people):
    return _people[1]


@pytest.fixture
def sizes(rows):
    return rows.groupby("town").yes.transform("size")


@pytest.fixture(scope="session")
def model(_people):
    return quick_fit(_people[0])


@pytest.fixture
def save(tmp_path):
    """Write a DataFrame, a text or bytes to a new file."""
    numbers = itertools.count()

    def save(content, suffix=".csv"):
        path = tmp_path / f"table{next(numbers)}{suffix}"
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def fit():
    """``tabular.fit`` with the stand-in for the learner."""
    return quick_fit


@pytest.fixture
def given():
    """What ``tabular.fit`` hands to the learner."""

    def given(source, **options):
        quick_fit(source, **options)
        return LeastSquares.given

    return given


@pytest.fixture
def heads(monkeypatch):
    """Each group's people as ``rates`` reads them, without the cost of the estimate."""

    def estimate(cells, *others):
        return cells.groupby("group").heads.sum().to_frame("people"), []

    monkeypatch.setattr(groups, "estimate", estimate)
    return lambda rows, **options: list(tabular.rates(rows, count="yes", **options).table.people)


@pytest.fixture
def assert_clean(_people, model):
    """The model must score the clean rows as the model of the clean table does."""
    expected = tabular.predict(model, _people[0]).probabilities

    def assert_clean(other, source=_people[0], **options):
        # Both read the same numbers; only the order of a sum may differ.
        got = tabular.predict(other, source, **options).probabilities
        np.testing.assert_allclose(got, expected, rtol=0, atol=1e-9)

    return assert_clean
