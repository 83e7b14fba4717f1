"""A plan in words."""

from collections.abc import Iterator
from textwrap import fill

from theory.sharp import Plan

ALGORITHMS = {
    2: ("1.4", "a centred Gaussian, and a plane through its mean"),
    3: ("1.3", "the standard Gaussian, and a plane through its mean"),
    4: ("1.5", "any Gaussian, and any plane"),
}


def describe(plan: Plan) -> str:
    theorem, assumptions = ALGORITHMS[plan.algorithm]
    estimator = "pooled" if plan.pooled else "as printed"
    bound = f"{plan.bound:.2g}" if plan.bound < 1e300 else "over 1e+300"
    facts = {
        "Algorithm": f"{plan.algorithm}, {estimator}: {assumptions}",
        "Bags": f"{plan.q} rows with {plan.k} positive, so {plan.bags * plan.q} rows in all",
        "New rows": f"{plan.d} features, {_percent(plan.positive_rate)} positive "
        f"(ell = {plan.ell:.3g})",
        "Mean error": f"{100 * plan.mean_error:.2g}%",
        f"Theorem {theorem}": f"{bound} bags for N(0, I), with its constant set to 1",
    }
    headline = (
        f"{plan.bags} {'bag gives' if plan.bags == 1 else 'bags give'} an error of at most "
        f"{_percent(plan.error)} with probability {_percent(plan.confidence)}."
    )
    table = "\n".join(f"  {name:<13}{fact}" for name, fact in facts.items())
    return "\n\n".join([headline, table, *(fill(note, 90) for note in _notes(plan))])


def _notes(plan: Plan) -> Iterator[str]:
    if 2 * plan.k == plan.q:
        yield (
            "Balanced bags cannot tell a classifier from its opposite, so the error is that of "
            "the better of the two."
        )
    if plan.bags > 1.2 * plan.bags_if_sign_known:
        yield (
            f"The direction alone needs {plan.bags_if_sign_known} bags. The rest tell the "
            "classifier from its opposite, which is easier with smaller or less balanced bags. "
            "The mean error includes the runs that get this wrong."
        )
    if (minority := min(plan.positive_rate, 1 - plan.positive_rate)) <= plan.error:
        yield (
            f"Always answering {int(plan.positive_rate > 0.5)} has an error of only "
            f"{_percent(minority)}. Ask for less than that to learn the rarer class."
        )


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%" if share > 0.99 else f"{100 * share:.3g}%"
