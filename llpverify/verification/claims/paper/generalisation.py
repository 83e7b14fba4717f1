"""From satisfied bags to correct labels (Theorem 2.2 and Appendix D)."""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.problems import shaped_problem
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Function, Trial, at_most, claim, equal, rate_of
from llpverify.verification.strategies import bag_types, dimensions, ells, grid, parameters
from theory import as_printed
from theory import generalisation as bounds

DELTA = 1e-7
"""With C0 = 1, Hoeffding's inequality leaves each hypothesis a chance below δ² of a false alarm."""

_SMALL = np.append(0, np.geomspace(1e-4, 0.49, 15))
CHANCES = np.concatenate([_SMALL, 1 - _SMALL])
"""Class errors, dense near 0 and 1. At exactly 1/2, rounding would decide "BagErr < 1/2"."""


def _errors(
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
    oracle = bounds.bag_error(q, k, *bounds.class_errors(*whitened))
    return (sums != k).mean(axis=0), oracle, theory.whitened_disagreement(*whitened)


def _on_a_grid(q: int, k: int, prior: float) -> tuple[Floats, Floats]:
    """The bag error and the instance error for all pairs of class errors."""
    missed, added = CHANCES[:, None], CHANCES
    wrong = prior * missed + (1 - prior) * added
    if 2 * k == q:
        wrong = np.minimum(wrong, prior * (1 - missed) + (1 - prior) * (1 - added))
    return bounds.bag_error(q, k, missed, added), wrong


@claim(
    "theorem-2.2",
    "Theorem 2.2",
    formula=r"\mathrm{BagErr}_{\mathrm{sample}}(h) \le \varepsilon"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon",
    form="reconstructed",
    over=parameters(bag_types(6), d=dimensions(3), ell=ells(2)),
    corners=[{"q": 3, "k": 1, "d": 2, "ell": 0.0}, {"q": 4, "k": 2, "d": 2, "ell": -1.0}],
    examples=6,
)
def sample_to_instances(
    trial: Trial, sample_bags: Function, q: int, k: int, d: int, ell: float
) -> Checks:
    """A halfspace that fails on at most ε of enough bags has an instance error of at most 4ε.

    For balanced bags it is the halfspace or its complement. The check takes C0 = 1 in the sample
    size of Theorem D.1 and drops the condition ε < 1/(4q), as the repair of gap P4 permits.
    """
    m = trial.size(8000)
    sampled, _, wrong = _errors(trial, sample_bags, m, q, k, d, ell, 32)
    eps = bounds.deviation_bound(m, d, q, DELTA, constant=1)
    wrong = np.minimum(wrong, 1 - wrong) if 2 * k == q else wrong
    yield at_most("instance error", wrong[sampled <= eps], 4 * eps)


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
    """No halfspace does much worse on the oracle's bags than on a sample of them.

    The check takes C0 = 1 where the paper allows 1000, but it sees only 256 halfspaces a sample.
    So it tests the rate in m, and not that the bound is uniform over all halfspaces.
    """
    sampled, oracle, _ = _errors(trial, sample_bags, trial.size(m), q, k, d, ell, 256)
    eps = bounds.deviation_bound(trial.size(m), d, q, DELTA, constant=1)
    yield at_most("oracle less sample bag error", oracle - sampled, eps)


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
    sampled, oracle, _ = _errors(trial, sample_bags, m, q, k, 2, ell, 12)
    yield equal("bag error", rate_of(np.rint(m * sampled), m), oracle, scale=1)


def _with_any_count(q: int) -> st.SearchStrategy[dict[str, int]]:
    return st.integers(0, q - 1).map(lambda negatives: {"q": q, "k": q - negatives})


@claim(
    "theorem-D.2-printed",
    "Theorem D.2",
    formula=r"1 \le k \le q,\ \mathrm{BagErr} \le \varepsilon' < \frac{1}{4q}"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon'",
    form="reconstructed",
    erratum="F7",
    over=parameters(
        st.integers(3, 6).flatmap(_with_any_count), angle=grid(0.1, 0.5, 10), offset=grid(0, 1, 2)
    ),
    examples=300,
    expected="refuted",
)
def oracle_to_instances_as_printed(q: int, k: int, angle: float, offset: float) -> Checks:
    """A bag error ε' < 1/(4q) gives an instance error of at most 4ε', for any k from 1 to q.

    The rows are N(0, I), f = pos(x1) and h = pos(x1 cos(angle) + x2 sin(angle) + offset). At k = q
    no bag holds a negative row, so nothing restrains h on those.
    """
    error = bounds.bag_error(q, k, *bounds.class_errors(angle, 0, -offset))
    wrong = theory.whitened_disagreement(angle, 0, -offset)
    yield at_most("instance error", wrong, as_printed.instance_error_bound(error, q, k))


@claim(
    "theorem-D.2-corrected",
    "Theorem D.2",
    formula=r"1 \le k \le q - 1,\ \mathrm{BagErr} \le \varepsilon' < \frac{1}{4q}"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon'",
    form="corrected",
    erratum="F7",
    over=parameters(bag_types(30), prior=grid(0, 1, 10)),
    corners=[{"q": 3, "k": 1, "prior": 1.0}],
    examples=40,
)
def oracle_to_instances(q: int, k: int, prior: float) -> Checks:
    """A bag error ε' < 1/(4q) gives an instance error of at most 4ε', if bags hold both labels.

    For balanced bags it is h or its complement. The check ranges over both class errors and the
    mass of the positive class, and so over every distribution and hypothesis.
    """
    error, wrong = _on_a_grid(q, k, prior)
    bound = bounds.instance_error_bound(error, q, k)
    applies = (error > 0) & (bound < 1)
    yield at_most("instance error", wrong[applies], bound[applies])


@claim(
    "theorem-D.2-sharp",
    "Theorem D.2",
    formula=r"\mathrm{BagErr} < \frac{1}{2} \Rightarrow \Pr[f \ne h] \le \mathrm{BagErr}",
    over=parameters(bag_types(30), prior=grid(0, 1, 10)),
    corners=[{"q": 3, "k": 1, "prior": 1.0}, {"q": 2, "k": 1, "prior": 0.0}],
    examples=40,
)
def oracle_to_instances_sharp(q: int, k: int, prior: float) -> Checks:
    """A bag error below 1/2 bounds the instance error, with no factor 4 and for any bag size.

    For balanced bags it is h or its complement. The bound is attained at k = 1.
    """
    error, wrong = _on_a_grid(q, k, prior)
    bound = bounds.sharp_instance_error_bound(error)
    yield at_most("instance error", wrong[bound < 1], bound[bound < 1])
