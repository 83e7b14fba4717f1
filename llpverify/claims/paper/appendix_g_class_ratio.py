"""Matching the label proportion of one bag (Appendix G)."""

import numpy as np
from hypothesis import strategies as st

from llpverify.claims.strategies import dimensions, parameters
from llpverify.engine import Checks, Trial, claim, equal
from llpverify.problems import Halfspace
from llpverify.problems.instances import unit_vector


@claim(
    "appendix-G",
    "Appendix G",
    formula=r"\{\sigma(B, \mathrm{pos}(r^T x - s)) : s \in \{-\infty, s_1, \ldots, s_n\}\}"
    r" = \{0, 1/n, \ldots, 1\}",
    form="printed",
    over=parameters(n=st.integers(1, 60), d=dimensions()),
)
def every_proportion(trial: Trial, n: int, d: int) -> Checks:
    """Thresholds at the projections of n Gaussian rows reach every label proportion j/n."""
    rows, normal = trial.rng.standard_normal((n, d)), unit_vector(d, trial.instance)
    thresholds = [-np.inf, *(rows @ normal)]
    sums = [Halfspace(normal, -s).labels(rows).sum() for s in thresholds]
    yield equal("label sums", np.sort(sums), np.arange(n + 1))
