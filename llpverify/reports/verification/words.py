"""The phrases that every report of a run shares."""

from collections import Counter

from llpverify.verification.declaration import Case
from llpverify.verification.results import Result, Run


def strength(result: Result) -> str:
    """How hard a claim that was not refuted was tested."""
    if not result.evidence or result.counterexample:
        return ""
    # The power of an inequality is worth a word only where its tightness says nothing.
    sampled = [e for e in result.evidence if e.statistical]
    shown = [e.detectable for e in sampled if e.relation == "=" or not result.tightness]
    parts = [f"detects {percent(max(shown))}"] if shown else []
    if result.tightness is not None and (result.tightness or not shown):
        parts.append("tight" if result.tightness > 0.995 else f"tightness {result.tightness:.2g}")
    return ", ".join(parts) or "exact"


def percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"


def parameters(case: Case) -> str:
    return ", ".join(f"{name} = {value}" for name, value in case.items()) or "its only case"


def explanation(result: Result) -> list[str]:
    """Why a claim was refuted, skipped or left undecided, line by line."""
    if example := result.counterexample:
        lines = [f"at {parameters(example.parameters)}", example.finding, example.replay]
    elif result.expected == "refuted" and result.verdict == "holds":
        lines = [f"no counterexample was found in {result.cases} cases"]
    else:
        lines = [result.reason] if result.reason else []
    return [printable(line) for line in lines]


def summary(run: Run) -> str:
    tally = Counter[str](result.verdict for result in run.results)
    verdicts = ("holds", "refuted", "inconclusive", "skipped")
    counts = ", ".join(f"{tally[v]} {v.replace('holds', 'hold')}" for v in verdicts if tally[v])
    unexpected = sum(not result.as_expected for result in run.results)
    ending = f"{unexpected} NOT as expected" if unexpected else "all as expected"
    return f"{counts}: {ending}"


def printable(text: str) -> str:
    """A user's text with control characters spelled out, so that it stays text anywhere."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
