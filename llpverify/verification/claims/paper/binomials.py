"""Binomial tools (Theorem B.1 and Lemma D.3)."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import betainc, binom

from llpverify.verification import Checks, at_least, at_most, claim
from llpverify.verification.strategies import grid, parameters
from theory import generalisation as bounds

CHANCES = np.linspace(0, 1, 41)


@claim(
    "theorem-B.1",
    "Theorem B.1",
    formula=r"\Pr[S \ge (1 + \delta)\mu] \le \exp\left(-\frac{\delta^2 \mu}{2 + \delta}\right)",
    form="reconstructed",
    over=parameters(n=st.integers(1, 300), p=grid(0.01, 0.99)),
    corners=[{"n": 300, "p": 0.01}],
    examples=40,
)
def chernoff(n: int, p: float) -> Checks:
    """Chernoff's bound holds for a sum of independent coins.

    The display is missing from our copy, so this is the usual form for every δ > 0.
    """
    sums = np.arange(np.floor(n * p) + 1, n + 1)
    bound = bounds.chernoff_bound(n * p, sums / (n * p) - 1)
    yield at_most("upper tail", betainc(sums, n - sums + 1, p), bound)


@claim(
    "lemma-D.3",
    "Lemma D.3",
    formula=r"\Pr[X_1 \ne X_2] \ge 1 - p^* \ge 1 - \sqrt{p^*}",
    form="printed",
    over=parameters(u=st.integers(1, 40), v=st.integers(1, 40)),
    corners=[{"u": 1, "v": 1}],
    examples=40,
)
def binomials_differ(u: int, v: int) -> Checks:
    """Two independent binomials differ with probability at least 1 - √p*.

    The root is not needed: the sharper 1 - p* is our own, and is attained.
    """
    p1, p2 = CHANCES[:, None], CHANCES[1:-1]
    differ = bounds.binomials_differ(u, p1, v, p2)
    yield at_least("chance to differ", differ, bounds.differ_bound(p1, p2))
    yield at_least("chance to differ, sharp", differ, bounds.sharp_differ_bound(p1, p2))


@claim(
    "lemma-D.3-steps",
    "Lemma D.3, Theorem D.2",
    formula=r"\binom{n}{r} \le \binom{n}{r-1} + \binom{n}{r+1},"
    r"\quad 1 - \sqrt{1 - \varepsilon} \ge \frac{\varepsilon}{2}",
    form="printed",
    over=parameters(n=st.integers(1, 200)),
)
def binomial_steps(n: int) -> Checks:
    """A binomial coefficient is at most the sum of its neighbours, and 1 - √(1 - ε) ≥ ε/2."""
    row = np.pad(binom(n, np.arange(n + 1)), 1)
    yield at_most("binomial coefficient", row[1:-1], row[:-2] + row[2:])
    eps = 1 / (n + 1)
    yield at_least("1 - √(1 - ε)", bounds.differ_bound(eps, 0), eps / 2)
