"""The three theorems, end to end.

Each algorithm runs as printed on the true oracle, whose bags are not drawn (``problems.undrawn``).
It runs twice: with the theorem's m, to test the statement, and with the far smaller m that
``theory.sharp`` gives, where there is no slack to hide a fault.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from scipy.special import ndtr

from llpverify import reference
from llpverify.arrays import Floats
from llpverify.claims.learners import plane
from llpverify.claims.runs import learn_often, search_bags
from llpverify.claims.sampling import draw_problem, our_bags
from llpverify.claims.strategies import bag_types, conditions, gaussians, parameters
from llpverify.engine import Checks, Estimate, Function, Trial, claim, equal
from llpverify.engine.asymptotics import pac_guarantee, quantile_of
from llpverify.engine.declaration import Case
from llpverify.problems.instances import covariance
from llpverify.problems.undrawn import Oracle
from theory import sample_sizes, sharp

SHOWN = {"d": 10, "q": 10, "k": 8, "delta": 0.1}
"""The cell of the paper's grid on which the bags asked and the bags needed are reported."""


def _case(
    d: int, q: int, k: int, epsilon: float = 0.01, delta: float = 0.1, **gaussian: float
) -> Case:
    return {"d": d, "q": q, "k": k, "epsilon": epsilon, "delta": delta} | gaussian


def _shown(**gaussian: float) -> list[Case]:
    return [SHOWN | {"epsilon": epsilon} | gaussian for epsilon in (0.04, 0.02, 0.01)]


@claim(
    "theorem-1.3",
    "Theorem 1.3",
    formula=r"m = \frac{d}{\eta^2\varepsilon^2}\log\frac{d}{\delta}"
    r"\;\Rightarrow\; \Pr[\mathrm{error} > \varepsilon] \le \delta",
    form="corrected",
    over=st.just(_case(12, 3, 1, delta=0.01)),
    corners=[*_shown(), _case(100, 100, 49)],
    full_corners=[_case(20, 5, 4, delta=0.001), _case(500, 500, 249)],
    examples=1,
)
def standard(trial: Trial, epsilon: float, delta: float, d: int, q: int, k: int) -> Checks:
    """Under N(0, I), Algorithm 3 learns the halfspace from the theorem's number of bags.

    The bags are unbalanced. The constant of the O() is taken as 1, and the factor 1/η² is erratum
    F2's. With the bags that are really needed, the 1 - δ quantile of the error is ε within 10% for
    δ ≥ 0.1, and at the full level within 3% for δ ≥ 0.01.
    """
    asked = sample_sizes.theorem_1_3(epsilon, delta, d, q, k)
    yield from _learns(trial, 3, asked, epsilon, delta, q, k, {"d": d})


@claim(
    "theorem-1.4",
    "Theorem 1.4",
    formula=r"m = \frac{d}{\varepsilon^4}\log\frac{d}{\delta}\,"
    r"\left(\frac{\lambda_{\max}}{\lambda_{\min}}\right)^6 q^8"
    r"\;\Rightarrow\; \Pr[\mathrm{error} > \varepsilon] \le \delta",
    form="reconstructed",
    over=st.just(_case(12, 3, 1, delta=0.01, condition=10)),
    corners=[
        *_shown(condition=1),
        _case(100, 100, 70, condition=1),
        _case(20, 4, 2, delta=0.2, condition=1e7),
    ],
    full_corners=[
        _case(20, 11, 5, delta=0.001, condition=100),
        _case(30, 50, 1, condition=1e4),
        _case(500, 500, 350, epsilon=0.02, condition=10),
    ],
    examples=1,
)
def centred(trial: Trial, epsilon: float, delta: float, q: int, k: int, **shape: Any) -> Checks:
    """Under N(0, Σ), Algorithm 2 learns the halfspace from the theorem's number of bags.

    Balanced bags leave a flip open. The constant of the O() is taken as 1. Where that asks for
    more bags than float64 resolves, which is at most 2e29, the test uses as many as it does. With
    the bags that are really needed, the 1 - δ quantile of the error is ε within 10% for δ ≥ 0.1,
    and at the full level within 3% for δ ≥ 0.01.
    """
    asked = sample_sizes.theorem_1_4(epsilon, delta, shape["d"], q, shape["condition"])
    yield from _learns(trial, 2, asked, epsilon, delta, q, k, shape)


@claim(
    "theorem-1.5",
    "Theorem 1.5",
    formula=r"m = \frac{d}{\varepsilon^4}\log\frac{d}{\delta}\,"
    r"\frac{\max(1, \ell^2)\, C^4 (\sqrt{C} + |\mu|/\sqrt{\lambda_{\min}})^4 q^8}"
    r"{(\Phi(\ell)(1 - \Phi(\ell)))^4}"
    r"\;\Rightarrow\; \Pr[\mathrm{error} > \varepsilon] \le \delta",
    form="corrected",
    over=st.just(_case(20, 4, 2, epsilon=0.02, delta=0.01, ell=0, condition=1, shift=0)),
    corners=[
        *_shown(ell=1, condition=1, shift=0),
        _case(100, 100, 70, ell=-0.5, condition=10, shift=3),
        _case(30, 3, 1, epsilon=0.003, delta=0.2, ell=-2.5, condition=1e6, shift=1e3),
    ],
    full_corners=[
        _case(40, 5, 2, delta=0.001, ell=2, condition=100, shift=10),
        _case(50, 4, 2, epsilon=0.0005, delta=0.2, ell=3, condition=1, shift=0),
        _case(500, 500, 350, epsilon=0.02, ell=0.5, condition=10, shift=3),
    ],
    examples=1,
)
def general(trial: Trial, epsilon: float, delta: float, q: int, k: int, **shape: Any) -> Checks:
    """Under N(μ, Σ), Algorithm 4 learns any halfspace from the theorem's number of bags.

    This is tested as Theorem 1.4 is, with C = λmax/λmin. The last power is the proof's (P2), and
    the offset's sign is corrected (F6). In every case ε is under half the share of the rarer class,
    so a constant classifier fails.
    """
    assert epsilon < ndtr(-abs(shape["ell"])) / 2
    asked = sample_sizes.theorem_1_5(epsilon, delta, q=q, **shape)
    yield from _learns(trial, 4, asked, epsilon, delta, q, k, shape)


def _learns(
    trial: Trial,
    algorithm: int,
    asked: ArrayLike,
    epsilon: float,
    delta: float,
    q: int,
    k: int,
    shape: dict[str, Any],
) -> Checks:
    problem, d, is_full = draw_problem(trial, shape), shape["d"], trial.level == "full"
    s = search_bags(algorithm, epsilon, q, k, 150 if is_full else 25)

    def errors(m: int, runs: int) -> Floats:
        return learn_often(problem, m, q, k, runs, trial.rng, algorithm, pooled=False, s=s).error

    most = Oracle(problem, q, k).most_bags(pooled=False)
    asked = np.asarray(asked).item()
    yield pac_guarantee(trial, errors, epsilon=epsilon, delta=delta, m=min(asked, most))

    risk = max(delta, 0.01 if is_full else 0.1)  # A quantile further out takes too many runs.
    setting = (d, q, k, shape.get("ell", 0), algorithm, False)
    m = int(sharp.bags_needed(epsilon, *setting, 1 - risk, known_sign=True, search=s))
    trial.note(m=m)
    least, usual = 9 / risk, 1200 / (d * risk**0.5)  # The more features, the less an error varies.
    runs = trial.size(max(least, usual), full=max(1.6 * least, 12 * usual))
    reached = quantile_of(errors(m, runs), 1 - risk)
    within = 0.03 if is_full else 0.1
    yield equal("1 - δ quantile at the bags needed", reached, epsilon, rtol=within, resolution=0.1)
    if {"d": d, "q": q, "k": k, "delta": delta} == SHOWN:
        needed = m * (reached.value / epsilon) ** 2
        trial.report("bags asked", Estimate(np.array(asked), np.zeros(())))
        error = 2 * needed * reached.standard_error / reached.value
        trial.report("bags needed", Estimate(needed, error))


@claim(
    "affine-equivariance",
    "Beyond the paper",
    formula=r"h_{AX + b}(Ax + b) = h_X(x)",
    over=parameters(bag_types(), gaussians(), stretch=conditions(1e6)),
    examples=12,
)
def equivariance(trial: Trial, q: int, k: int, stretch: float, **shape: Any) -> Checks:
    """Algorithm 2 commutes with every linear map of the features, and Algorithm 4 with affine ones.

    So their error does not depend on Σ at all, where the theorems pay (λmax/λmin)⁶.
    """
    problem = draw_problem(trial, shape)
    d, seed = problem.dim, trial.rng.integers(2**63)
    bags = problem.whiten(our_bags(trial, problem, 301, q, k))
    A = covariance(np.geomspace(1, np.sqrt(stretch), d), trial.instance) @ _rotation(trial, d)
    b = trial.instance.standard_normal(d) * 10

    def margins(learn: Function, rows: Floats, pooled: bool) -> Floats:
        normal, offset = plane(learn(rows, k, np.random.default_rng(seed), pooled=pooled))
        values = (rows @ normal + offset).ravel()
        return np.asarray(values / values.std())

    for name, learn, shift in (
        ("2", reference.learn_centered, 0),
        ("4", reference.learn_general, b),
    ):
        for pooled in (True, False):
            before, after = margins(learn, bags, pooled), margins(learn, bags @ A + shift, pooled)
            # On a tie either sign is right. A rounding of 1e-16 grows by the condition (1e6), and
            # by one over the spectral gap, which noise could bring down to 1e-4 but hardly lower.
            moved = min(abs(after - before).max(), abs(after + before).max())
            yield equal(f"change of a margin in Algorithm {name}", moved, 0, scale=1, rtol=1e-4)


def _rotation(trial: Trial, d: int) -> Floats:
    return np.asarray(np.linalg.qr(trial.instance.standard_normal((d, d))).Q)
