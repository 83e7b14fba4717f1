"""From satisfied bags to correct labels (Appendix D)."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

import theory
from llpverify.arrays import Floats
from llpverify.claims.specification import BAGS
from llpverify.claims.strategies import bag_types, dimensions, ells, grid, parameters
from llpverify.engine import (
    Checks,
    Function,
    Trial,
    at_least,
    at_most,
    claim,
    equal,
    provable,
    rate_of,
    untestable,
)
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from llpverify.problems import shaped_problem
from theory import as_printed, generalisation

_SMALL = np.append(0, np.geomspace(1e-4, 0.49, 15))
CLASS_ERRORS = np.concatenate([_SMALL, 1 - _SMALL])
"""Dense near 0 and 1. At exactly 1/2, rounding would decide "BagErr < 1/2"."""

CHANCES = np.linspace(0, 1, 41)

DELTA = 1e-7
"""With C0 = 1, Hoeffding's inequality leaves each hypothesis a chance below δ² of a false alarm."""


def errors_near_the_target(
    trial: Trial, sample_bags: Function, m: int, q: int, k: int, d: int, ell: float, count: int
) -> tuple[Floats, Floats, Floats]:
    """The sample bag error, oracle bag error and instance error of ``count`` halfspaces.

    They lie at distances 0.003 to 1 from the target, and every other one is complemented.
    """
    problem = shaped_problem(d, trial.instance, ell=ell, condition=10, shift=1)
    gaussian = problem.mean, problem.cov
    moves = np.geomspace(0.003, 1, count)[:, None] * trial.instance.standard_normal((count, d + 1))
    planes = (np.append(*problem.target) + moves) * np.resize([1, -1], (count, 1))
    normals, offsets = planes[:, :-1], planes[:, -1]
    bags = sample_bags(*gaussian, *problem.target, m, q, k, trial.rng)
    sums = np.sum([bags[:, row] @ normals.T > -offsets for row in range(q)], axis=0, dtype=np.int8)
    angles = theory.whitened_angle(problem.cov, problem.normal, normals)
    whitened = angles, ell, theory.ell(*gaussian, normals, offsets)
    oracle = generalisation.bag_error(q, k, *generalisation.class_errors(*whitened))
    return (sums != k).mean(axis=0), oracle, theory.whitened_disagreement(*whitened)


@claim(
    "theorem-D.1",
    "Theorem D.1",
    formula=r"\mathrm{BagErr}_{\mathrm{oracle}} - \mathrm{BagErr}_{\mathrm{sample}}"
    r" \le \sqrt{C_0\, d\, (\log q + \log(1/\delta))/m}",
    form="reconstructed",
    over=parameters(bag_types(), d=dimensions(4), ell=ells(2), m=st.integers(100, 2000)),
    corners=[{"q": 3, "k": 1, "d": 2, "ell": 0.0, "m": 4000}],
    examples=20,
)
def sample_to_oracle(
    trial: Trial, sample_bags: Function, q: int, k: int, d: int, ell: float, m: int
) -> Checks:
    """Each of 256 halfspaces has an oracle bag error within the bound of its sample bag error.

    The check takes C0 = 1 where the paper allows 1000. It does not show that the bound is uniform
    over all halfspaces.
    """
    sampled, oracle, _ = errors_near_the_target(
        trial, sample_bags, trial.size(m), q, k, d, ell, 256
    )
    eps = generalisation.deviation_bound(trial.size(m), d, q, DELTA, constant=1)
    yield at_most("oracle less sample bag error", oracle - sampled, eps)


CONSTANT_OF_D_1 = untestable(
    "constant-of-theorem-D.1",
    "Theorem D.1",
    "That C0 ≤ 1000 serves all halfspaces in every dimension is a supremum that no finite "
    "search reaches. The claim theorem-D.1 tests C0 = 1 on a finite family.",
)


@provable(
    "theorem-D.2-printed",
    "Theorem D.2",
    formula=r"1 \le k \le q,\ \mathrm{BagErr} \le \varepsilon' < \frac{1}{4q}"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon'",
    form="reconstructed",
    erratum="F7",
    expected="refuted",
)
def oracle_to_instances_as_printed() -> Proofs:
    """A bag error ε' < 1/(4q) gives an instance error of at most 4ε', for any k from 1 to q.

    The rows are N(0, I), f = pos(x1) and h = pos(x1 + offset). At k = q no bag holds a negative
    row, so nothing restrains h on those. Bags with both labels give no counterexample.
    """

    def steps(q: Real, k: Real, offset: Real, error: Real) -> Steps:
        yield error < 1 / (4 * q)
        yield ndtr(offset) - ndtr(0) > as_printed.instance_error_bound(error, q, k)

    name = "h is right on every positive row, so its bag error is 0, yet Pr[f ≠ h] exceeds 4ε'"
    yield refutation(prove(name, steps, q=3, k=3, offset=0.5, error=0.01))


def _on_a_grid(q: int, k: int, prior: float) -> tuple[Floats, Floats]:
    """The bag error and the instance error for all pairs of class errors."""
    missed, added = CLASS_ERRORS[:, None], CLASS_ERRORS
    wrong = prior * missed + (1 - prior) * added
    if 2 * k == q:
        wrong = np.minimum(wrong, prior * (1 - missed) + (1 - prior) * (1 - added))
    return generalisation.bag_error(q, k, missed, added), wrong


@claim(
    "theorem-D.2-corrected",
    "Theorem D.2",
    formula=r"1 \le k \le q - 1,\ \mathrm{BagErr} \le \varepsilon' < \frac{1}{4q}"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon'",
    form="corrected",
    erratum="F7",
    over=parameters(bag_types(50), prior=grid(0, 1, 10)),
    corners=[{"q": 3, "k": 1, "prior": 1.0}],
    examples=40,
)
def oracle_to_instances(q: int, k: int, prior: float) -> Checks:
    """A bag error ε' < 1/(4q) gives an instance error of at most 4ε', if bags hold both labels.

    For balanced bags it is h or its complement. The check ranges over both class errors and the
    mass of the positive class, and so over every distribution and hypothesis.
    """
    error, wrong = _on_a_grid(q, k, prior)
    bound = generalisation.instance_error_bound(error, q, k)
    applies = (error > 0) & (bound < 1)
    yield at_most("instance error", wrong[applies], bound[applies])


@claim(
    "theorem-D.2-sharp",
    "Theorem D.2",
    formula=r"\mathrm{BagErr} < \frac{1}{2} \Rightarrow \Pr[f \ne h] \le \mathrm{BagErr}",
    over=parameters(bag_types(50), prior=grid(0, 1, 10)),
    corners=[{"q": 3, "k": 1, "prior": 1.0}, {"q": 2, "k": 1, "prior": 0.0}],
    examples=40,
)
def oracle_to_instances_sharp(q: int, k: int, prior: float) -> Checks:
    """A bag error below 1/2 bounds the instance error, with no factor 4 and for any bag size.

    For balanced bags it is h or its complement. The bound is attained at k = 1.
    """
    error, wrong = _on_a_grid(q, k, prior)
    bound = generalisation.sharp_instance_error_bound(error)
    yield at_most("instance error", wrong[bound < 1], bound[bound < 1])


@claim(
    "lemma-D.3",
    "Lemma D.3",
    formula=r"\Pr[X_1 \ne X_2] \ge 1 - \sqrt{p^*}",
    form="printed",
    over=parameters(u=st.integers(1, 50), v=st.integers(1, 50)),
    corners=[{"u": 1, "v": 1}],
    examples=40,
)
def binomials_differ(u: int, v: int) -> Checks:
    """Two independent binomials differ with probability at least 1 - √p*."""
    p1, p2 = CHANCES[:, None], CHANCES[1:-1]
    differ = generalisation.binomials_differ(u, p1, v, p2)
    yield at_least("chance to differ", differ, generalisation.differ_bound(p1, p2))


@claim(
    "lemma-D.3-sharp",
    "Lemma D.3",
    formula=r"\Pr[X_1 \ne X_2] \ge 1 - p^*",
    over=parameters(u=st.integers(1, 50), v=st.integers(1, 50)),
    corners=[{"u": 1, "v": 1}],
    examples=40,
)
def binomials_differ_sharp(u: int, v: int) -> Checks:
    """Two independent binomials differ with probability at least 1 - p*, with no root."""
    p1, p2 = CHANCES[:, None], CHANCES[1:-1]
    differ = generalisation.binomials_differ(u, p1, v, p2)
    yield at_least("chance to differ", differ, generalisation.sharp_differ_bound(p1, p2))


@provable(
    "lemma-D.3-steps",
    "Lemma D.3, Theorem D.2",
    formula=r"\binom{n}{r} \le \binom{n}{r-1} + \binom{n}{r+1},"
    r"\quad 1 - \sqrt{1 - \varepsilon} \ge \frac{\varepsilon}{2}",
    form="printed",
)
def binomial_steps() -> Proofs:
    """A binomial coefficient is at most the sum of its neighbours, and 1 - √(1 - ε) ≥ ε/2."""

    def neighbours(r: Real, s: Real) -> Steps:
        yield r / (s + 1) + s / (r + 1) >= 1

    def root(p1: Real, p2: Real) -> Steps:
        epsilon = 1 - min(max(p1, 1 - p1), max(p2, 1 - p2))
        yield generalisation.sharp_differ_bound(p1, p2) == epsilon
        yield generalisation.differ_bound(p1, p2) == 1 - np.sqrt(1 - epsilon)

    name = "The neighbours of C(r + s, r), over it, sum to at least 1; this is symmetric in r and s"
    yield prove(name, neighbours, r=0, s="1..inf")
    yield prove(name, neighbours, r="1..inf", s="r..inf")
    yield prove("1 - √(1 - ε) ≥ ε/2", lambda x: 1 - np.sqrt(1 - x) >= x / 2, x="[0, 1]")
    yield prove("The bounds of Lemma D.3 are 1 - p* and 1 - √p*", root, p1="[0, 1]", p2="[0, 1]")


@claim(
    "bag-error-law",
    "Theorem D.2",
    formula=r"\mathrm{BagErr}_{\mathrm{oracle}} = \Pr[\mathrm{Bin}(k, a) \ne \mathrm{Bin}(q-k, b)]",
    form="reconstructed",
    over=parameters(bag_types(8), ell=ells(2)),
    corners=[{"q": 5, "k": 1, "ell": 0.5}],
    examples=4,
)
def bag_error_law(trial: Trial, sample_bags: Function, q: int, k: int, ell: float) -> Checks:
    """A bag fails when h misses more or fewer positives than it adds: two independent binomials.

    Here a = Pr[h = 0 | f = 1] and b = Pr[h = 1 | f = 0]. The proof of Theorem D.2 rests on this,
    and so do its other claims.
    """
    m = trial.size(18_000)
    sampled, oracle, _ = errors_near_the_target(trial, sample_bags, m, q, k, 2, ell, 12)
    yield equal("bag error", rate_of(np.rint(m * sampled), m), oracle, scale=1)


@provable(
    "whole-bag-printed",
    "Theorem D.2",
    formula=r"\varepsilon' < \frac{1}{4q} \Rightarrow 1 - 4q\varepsilon' > \varepsilon'",
    form="printed",
    erratum="P3",
    expected="refuted",
)
def whole_bag_as_printed() -> Proofs:
    """The union bound 1 - qε on a whole bag exceeds ε', where ε = 4ε' and ε' < 1/(4q)."""

    def steps(q: Real, error: Real) -> Steps:
        yield error < 1 / (4 * q)
        yield 1 - q * generalisation.instance_error_bound(error, q, 1) < error

    yield refutation(prove("ε' < 1/(4q), and yet 1 - qε < ε'", steps, q=3, error=0.08))


@provable(
    "whole-bag-corrected",
    "Theorem D.2",
    formula=r"\varepsilon' < \frac{1}{4q} \Rightarrow (1 - 4\varepsilon')^q > \varepsilon'",
    form="corrected",
    erratum="P3",
)
def whole_bag() -> Proofs:
    """The rows are independent, so (1 - ε)^q may replace 1 - qε, and that does exceed ε'."""

    def bound(q: Real, k: Real, error: Real) -> Steps:
        stated = 4 * error if error < 1 / (4 * q) else 1
        yield generalisation.instance_error_bound(error, q, k) == stated

    def steps(q: Real, error: Real) -> Steps:
        yield q * np.log(1 - 4 * error) >= -8 * q * error > -2
        yield np.exp(-2) > error

    yield prove("ε = 4ε' where ε' < 1/(4q)", bound, **BAGS, error="[0, 1]")
    yield prove("(1 - ε)^q > exp(-2) > ε'", steps, q="2..inf", error="[0, 1/(4*q))")


@provable(
    "drop-the-offset-printed",
    "Lemma 2.3",
    formula=r"\Pr[\mathrm{pos}(r^T X + c) \ne \mathrm{pos}(\hat r^T X + c)]"
    r" \le \Pr[\mathrm{pos}(r^T X) \ne \mathrm{pos}(\hat r^T X)]",
    form="reconstructed",
    erratum="P1",
    expected="refuted",
)
def drop_the_offset_as_printed() -> Proofs:
    """Under N(0, Σ), two planes with one offset disagree no more than they do through the origin.

    Σ = diag(condition, 1), and the unit normals have the first entries ``first`` and 1.
    """

    def steps(condition: Real, first: Real, offset: Real) -> Steps:
        along, across = np.sqrt(condition) * first, np.sqrt(1 - first**2)
        masses = ndtr(offset / np.sqrt(along**2 + across**2)) - ndtr(offset / np.sqrt(condition))
        yield masses > np.arctan(across / along) / np.pi

    name = (
        "Two halfspaces disagree at least as much as their masses differ, "
        "and here that exceeds their disagreement through the origin, the whitened angle over π"
    )
    yield refutation(prove(name, steps, condition=10_000, first=0.6, offset=75))


@claim(
    "drop-the-offset-corrected",
    "Lemma 2.3",
    formula=r"\Pr[\text{disagree at } c] \le \Pr[\text{disagree at } 0]"
    r" + \frac{|\log(\|\Gamma r\|/\|\Gamma \hat r\|)|}{\sqrt{2\pi e}}",
    form="corrected",
    erratum="P1",
    over=parameters(
        condition=st.sampled_from([1, 10, 100, 10_000]), first=grid(0, 1, 10), other=grid(0, 1, 10)
    ),
    corners=[{"condition": 10_000, "first": 0.9, "other": 1.0}],
    examples=40,
)
def drop_the_offset(condition: int, first: float, other: float) -> Checks:
    """The step holds with one more term, since whitening puts the planes at different distances.

    That term is at most 0.25 ε1 √(λmax/λmin), so it only enlarges the lemma's constant c0. Here
    Σ = diag(condition, 1), and the unit normals have the first entries ``first`` and ``other``.
    """
    cov, offsets = np.diag([condition, 1.0]), np.geomspace(0.1, 300)
    r, s = (np.array([x, np.sqrt(1 - x * x)]) for x in (first, other))
    spreads, angle = np.sqrt([r @ cov @ r, s @ cov @ s]), theory.whitened_angle(cov, r, s)
    wrong = theory.whitened_disagreement(angle, -offsets / spreads[0], -offsets / spreads[1])
    parallel_shift = abs(np.log(spreads[0] / spreads[1])) / np.sqrt(2 * np.pi * np.e)
    yield at_most("disagreement", wrong, angle / np.pi + parallel_shift)
