"""The phrases that every report of a run shares."""

from collections import Counter
from collections.abc import Iterable
from math import isfinite

from llpverify.engine.declaration import Case
from llpverify.engine.results import Evidence, Figure, Result, Run
from llpverify.reports.text import printable

FORMS = {
    "printed": "as printed in the paper",
    "reconstructed": "reconstructed, since its display is missing from our copy of the paper",
    "corrected": "our correction of the paper",
    "ours": "our own; not in the paper",
}

STANDINGS = {
    "proved": "proved",
    "sampled": "held on samples",
    "ordinary": "held on the ordinary range",
    "refuted": "refuted",
    "gap": "on gaps in proofs",
    "slip": "on slips of notation",
    "inconclusive": "inconclusive",
    "skipped": "skipped",
    "unfinished": "not run",
}

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def verdict(result: Result) -> str:
    """The verdict, with the part of the range that it is about."""
    if result.only_at:
        return f"fails only at {result.only_at}"
    if not result.finished:
        return "holds on the ordinary range" if result.verdict == "holds" else "not run"
    if result.proved:
        return "proved" if result.verdict == "holds" else "refuted, with a certificate"
    return result.verdict


def standing(run: Run, result: Result) -> str:
    """How a result is counted. A slip of notation is no false result."""
    if not result.finished:
        return "ordinary" if result.verdict == "holds" else "unfinished"
    if result.verdict == "holds":
        return "proved" if result.proved else "sampled"
    erratum = run.erratum_of(result) if result.verdict == result.expected == "refuted" else None
    return erratum.consequence if erratum and erratum.consequence in STANDINGS else result.verdict


def strength(result: Result) -> str:
    """How hard a claim that holds was tested."""
    if result.verdict != "holds":
        return ""
    if result.proved:
        return "for all parameters"
    shares = [e for e in result.evidence if e.unit == "share"]
    exponents = [e for e in result.evidence if e.unit == "exponent"]
    parts = []
    if sampled := [e.detectable for e in shares if e.statistical]:
        parts.append(f"detects {percent(max(sampled))}")
    if sampled := [e.detectable for e in exponents if e.statistical]:
        parts.append(f"exponents to {max(sampled):.2g}")
    if near := [e.tightness for e in shares if e.tightness is not None]:
        # Both ends, since one part that reaches equality does not make a statement tight.
        low, high = (f"{min(share, 1):.2f}" for share in (min(near), max(near)))
        parts.append(f"tightness {_span(low, high)}")
    return ", ".join(parts) or "exact"


def resolution(evidence: Evidence) -> str:
    """The smallest error that one comparison detects, in its own unit."""
    if evidence.unit == "exponent":
        return f"{evidence.detectable:.2g} in the exponent"
    return percent(evidence.detectable)


def tried(results: Iterable[Result], names: Iterable[str] | None = None) -> str:
    """The range that these results cover together: "d = 2 to 50, q = 3"."""
    ends: dict[str, list[float]] = {}
    for result in results:
        for name, pair in result.tried.items():
            ends.setdefault(name, []).extend(pair)
    return ", ".join(
        f"{name} = {_span(_plain(min(ends[name])), _plain(max(ends[name])))}"
        for name in (ends if names is None else names)
        if name in ends
    )


def exponents(evidence: Evidence) -> str:
    """The measured exponents of one comparison: "1.98 to 2.04"."""
    values = [entry.measured for entry in evidence.points]
    return _span(f"{min(values):z.2f}", f"{max(values):z.2f}")


def figure(found: Figure) -> str:
    at = f" at {parameters(found.parameters)}" if found.parameters else ""
    return f"{found.name}: {_short(found.value)} ± {_short(found.standard_error)}{at}"


def headlines(result: Result) -> list[str]:
    """A line for each kind of figure. The span is given, since a median can hide a bad corner."""
    lines = list(result.remarks)
    for median in (f for f in result.figures if not f.parameters):
        cases = [f.value for f in result.figures if f.parameters and f.name == median.name]
        if len(cases) < 2:
            lines.append(figure(median))
            continue
        low, high = _short(min(cases)), _short(max(cases))
        span = f"{low} in all" if low == high else f"from {low} to {high} in"
        lines.append(f"{median.name}: median {_short(median.value)} ({span} {len(cases)} cases)")
    return lines


def percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"


def number(value: float, digits: int = 4) -> str:
    """Rounded to ``digits``, with a power of ten where that is shorter."""
    if not isfinite(value):
        return "∞"
    mantissa, power = (float(part) for part in f"{value:.{digits - 1}e}".split("e"))
    if -4 < power < 4:
        return f"{mantissa * 10**power:g}".replace("-", "−")
    factor = {1.0: "", -1.0: "-"}.get(mantissa, f"{mantissa:g}·")
    return factor.replace("-", "−") + "10" + f"{power:.0f}".translate(SUPERSCRIPTS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def parameters(case: Case) -> str:
    return ", ".join(f"{name} = {value}" for name, value in case.items()) or "its only case"


def explanation(result: Result) -> list[str]:
    """Why a claim was refuted, skipped or left undecided, line by line."""
    if example := result.counterexample:
        where = [f"at {parameters(example.parameters)}"] if example.parameters else []
        lines = [*where, example.finding, example.replay]
    elif result.expected == "refuted" and result.verdict == "holds":
        lines = [f"no counterexample was found in {result.cases} cases"]
    else:
        lines = [result.reason] if result.reason else []
    return [printable(line) for line in lines]


def tally(run: Run, results: Iterable[Result]) -> str:
    """How many claims have each standing: "3 proved, 1 refuted"."""
    found = Counter(standing(run, result) for result in results)
    return ", ".join(f"{found[name]} {label}" for name, label in STANDINGS.items() if found[name])


def certificates(results: Iterable[Result]) -> str:
    refuted = [result.proved for result in results if result.verdict == "refuted"]
    return f"{sum(refuted)} of {counted(len(refuted), 'counterexample')}" if refuted else ""


def forms(results: Iterable[Result]) -> str:
    """How many of these claims are about each form: "2 printed, 1 corrected"."""
    found = Counter[str](result.form for result in results)
    return ", ".join(f"{found[name]} {name}" for name in FORMS if found[name])


def summary(run: Run) -> str:
    unexpected = sum(result.finished and not result.as_expected for result in run.results)
    endings = ["INTERRUPTED"] if run.interrupted else []
    endings += [f"{unexpected} NOT as expected"] if unexpected else []
    return f"{tally(run, run.results) or 'No verdict'}: {', '.join(endings) or 'all as expected'}"


def form(result: Result) -> str:
    return "our own form" if result.form == "ours" else f"{result.form} form"


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def _plain(value: float) -> str:
    text = f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def _short(value: float) -> str:
    return f"{value:.2f}" if 0.01 <= abs(value) < 1e4 else f"{value:.2g}"
