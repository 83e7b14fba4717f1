"""The sharp error law, and plans made from it (beyond the paper)."""

from math import ceil

from hypothesis import strategies as st

from llpverify.problems import shaped_problem
from llpverify.verification import Checks, Trial, claim, equal, mean_of, rate_of
from llpverify.verification.claims._repeats import learn_often
from llpverify.verification.comparisons import Options
from llpverify.verification.strategies import bag_types, conditions, dimensions, ells, parameters
from theory import sharp

TENTH = Options(rtol=0.1, resolution=0.6)
"""The law promises 10%."""


def _law_agrees(
    trial: Trial,
    algorithm: int,
    pooled: bool,
    d: int,
    q: int,
    k: int,
    ell: float = 0.0,
    condition: float = 1.0,
) -> Checks:
    """At an m where the angle is about 0.1, so that the predicted error is under 5%."""
    setting = (d, q, k, ell, algorithm, pooled)
    m = ceil(1e6 * sharp.angle_variance(1e6, *setting) / 0.012)
    shift = 5.0 if algorithm == 4 else 0.0
    problem = shaped_problem(d, trial.instance, ell=ell, condition=condition, shift=shift)
    runs = learn_often(problem, m, q, k, trial.size(20 + 320 / (d - 1)), trial.rng, *setting[-2:])
    yield equal("mean error", mean_of(runs.error), sharp.mean_error(m, *setting), **TENTH)


@claim(
    "sharp-law-pooled",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{m}\,\frac{v + t^2 w/(q-1)}{(1-t)^2}",
    over=parameters(bag_types(5), d=dimensions(4), condition=conditions()),
    corners=[{"q": 40, "k": 20, "d": 2, "condition": 1}],
    examples=1,
)
def pooled_law(trial: Trial, q: int, k: int, d: int, condition: float) -> Checks:
    """At an angle of 0.1, the sharp law gives pooled Algorithm 2's mean error within 10%.

    Here α is the whitened angle of r̂, v the variance within a class along the normal,
    w = v + q κ2/2 and t = v/w. docs/sharp-law.md derives it. A quick run can see only a gross
    miss; the study on that page measures the 10%, and says where the law falls short of it.
    """
    yield from _law_agrees(trial, 2, True, d, q, k, condition=condition)


@claim(
    "sharp-law-one-row",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{m}\,"
    r"\frac{(1-\kappa_1)\,\rho\,(2 + \rho - 2\rho/q)}{(\rho-2)^2}",
    over=parameters(d=dimensions(3)),
    examples=1,
)
def printed_law(trial: Trial, d: int) -> Checks:
    """The sharp law gives the mean error of Algorithm 2 with the printed estimator within 10%.

    Bags of two are the hardest test of it: the row is then always one of the pair.
    """
    yield from _law_agrees(trial, 2, False, d, 2, 1)


@claim(
    "sharp-law-mean",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{\eta^2\, m\, q}",
    over=parameters(q=st.integers(4, 8), d=dimensions(4)),
    examples=1,
)
def mean_law(trial: Trial, q: int, d: int) -> Checks:
    """The sharp law gives the mean error of Algorithm 3 within 10%; as printed, drop the q."""
    for pooled in (True, False):
        yield from _law_agrees(trial, 3, pooled, d, q, 1)


@claim(
    "sharp-law-offset",
    "Beyond the paper",
    formula=r"\mathbb{E}\,\mathrm{error} = \mathbb{E}\,\Pr[\,(g > \ell) \ne "
    r"(g\cos\alpha + y\sin\alpha > \tau)\,]",
    over=parameters(bag_types(4), d=dimensions(4), ell=ells(2), condition=conditions()),
    corners=[{"q": 4, "k": 3, "d": 5, "ell": 3, "condition": 1}],
    examples=1,
)
def offset_law(trial: Trial, q: int, k: int, d: int, ell: float, condition: float) -> Checks:
    """The sharp law gives the mean error of Algorithm 4 within 10%, fitted threshold τ included."""
    yield from _law_agrees(trial, 4, True, d, q, k, ell, condition)


@claim(
    "plan",
    "Beyond the paper",
    formula=r"\Pr[\mathrm{error} \le \varepsilon] = \text{confidence}",
    over=parameters(algorithm=st.just(4), q=st.just(2), ell=ells(1.5)),
    corners=[{"algorithm": 2, "q": 3, "ell": 0}, {"algorithm": 3, "q": 5, "ell": 0}],
    examples=1,
)
def planned_size(trial: Trial, algorithm: int, q: int, ell: float) -> Checks:
    """At the size that `llpverify plan` gives, the target is met as often as was asked.

    So the plan is neither too small nor wasteful. An error that is 10% off would move this chance
    by 0.07, which is allowed.
    """
    d, error, confidence = 3, 0.05, 0.75
    m = int(sharp.bags_needed(error, d, q, 1, ell, algorithm, True, confidence))
    problem = shaped_problem(d, trial.instance, ell=ell)
    runs = learn_often(problem, m, q, 1, trial.size(200), trial.rng, algorithm, True)
    met = rate_of(runs.error <= error)
    yield equal("chance to meet the target", met, confidence, scale=1, rtol=0.07, resolution=0.45)
