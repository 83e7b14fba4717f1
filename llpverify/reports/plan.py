"""A plan in words."""

from collections.abc import Iterator
from textwrap import fill

from theory.sharp import Plan

ALGORITHMS = {
    2: ("1.4", "a centred Gaussian, and a plane through its mean"),
    3: ("1.3", "the standard Gaussian, and a plane through its mean"),
    4: ("1.5", "any Gaussian, and any plane"),
}


def describe(plan: Plan, learner: Plan | None = None) -> str:
    """The text that ``llpverify plan`` prints."""
    headline = f"{_promise(plan)}."
    if learner is not None:
        if learner.error == plan.error < 1:
            answer = f"LLPClassifier needs about {_bags(learner.bags)}"
        else:
            answer = f"With LLPClassifier, {_promise(learner)}"
        headline += f"\nThat is for Algorithm {plan.algorithm}. {answer}."
    table = "\n".join(f"  {name:<13}{fact}" for name, fact in _facts(plan, learner))
    return "\n\n".join([headline, table, *(fill(note, 90) for note in _notes(plan, learner))])


def _promise(plan: Plan) -> str:
    bags, is_one = _bags(plan.bags), plan.bags == 1
    chance = f"with probability {_percent(plan.confidence)}"
    if plan.error == 1:
        return f"{bags} {'is' if is_one else 'are'} too few to promise any error {chance}"
    return f"{bags} give{'s' * is_one} an error of at most {_percent(plan.error)} {chance}"


def _facts(plan: Plan, learner: Plan | None) -> Iterator[tuple[str, str]]:
    if isinstance(plan.algorithm, str):
        yield "Learner", f"{plan.algorithm}: any Gaussian, and any plane"
    else:
        theorem, assumptions = ALGORITHMS[plan.algorithm]
        estimator = "pooled" if plan.pooled else "as printed"
        yield "Algorithm", f"{plan.algorithm}, {estimator}: {assumptions}"
    rows = "independent rows" if plan.k is None else f"rows with {plan.k} positive"
    yield "Bags", f"{plan.q} {rows}, so {plan.bags * plan.q} rows in all"
    classes = f"{_percent(plan.positive_rate)} positive (ell = {plan.ell:.3g})"
    yield "New rows", f"{plan.d} features, {classes}"
    beside = "" if learner is None else f", and {_percent(learner.mean_error, 2)} for LLPClassifier"
    yield "Mean error", _percent(plan.mean_error, 2) + beside
    if plan.bound is not None:
        bound = f"{plan.bound:.2g}" if plan.bound < 1e300 else "over 1e+300"
        yield f"Theorem {theorem}", f"{bound} bags for N(0, I), with its constant set to 1"


def _notes(plan: Plan, learner: Plan | None) -> Iterator[str]:
    if plan.k is not None and 2 * plan.k == plan.q:
        yield (
            "Balanced bags cannot tell a classifier from its opposite, so the error is that of "
            "the better of the two."
        )
    if plan.bags_if_sign_known and plan.bags > 1.2 * plan.bags_if_sign_known:
        yield (
            f"The direction alone needs {plan.bags_if_sign_known} bags. The rest tell the "
            "classifier from its opposite, which is easier with smaller or less balanced bags. "
            "The mean error includes the runs that get this wrong."
        )
    is_measured = plan.d <= 50 and plan.q <= 64 and abs(plan.ell) <= 2.5
    if isinstance((learner or plan).algorithm, str) and not is_measured:
        yield (
            "The figures for LLPClassifier are extrapolated. Its law was measured with up to 50 "
            "features, 64 rows a bag, and at least 0.6% of each class."
        )
    least = min(plan.error, (learner or plan).error)
    if (minority := min(plan.positive_rate, 1 - plan.positive_rate)) <= least < 1:
        yield (
            f"Always answering {int(plan.positive_rate > 0.5)} has an error of only "
            f"{_percent(minority)}. It takes less than that to learn the rarer class."
        )


def _bags(count: int) -> str:
    return "1 bag" if count == 1 else f"{count} bags"


def _percent(share: float, digits: int = 3) -> str:
    return f"{100 * share:.{6 if share > 0.99 else digits}g}%"
