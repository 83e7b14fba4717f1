from typing import NamedTuple

import numpy as np
import pytest

from llpverify.problems import iid_bags, random_problem


class Rows(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    ids: np.ndarray
    labels: np.ndarray


@pytest.fixture
def data():
    """Bags of 3 standard rows, which suit every estimator, with the rows in a random order."""
    rng = np.random.default_rng(0)
    sample = iid_bags(random_problem("standard", 3, rng), 400, 3, rng)
    order = rng.permutation(1200)
    ids = order // 3
    X, labels = sample.rows.reshape(-1, 3)[order], sample.labels.ravel()[order]
    return Rows(X, sample.counts[ids] / 3, ids, labels)
