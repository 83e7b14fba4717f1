"""A verification run in a notebook."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from llpverify.engine.results import Result, Run
from llpverify.reports.style import BLUE, canvas, title
from llpverify.reports.verification.words import parameters, strength


def verdict_table(run: Run) -> pd.DataFrame:
    """Tabulate a run: for each claim, how hard it was tested or its counterexample."""
    rows = [(r.id, r.statement, r.form, r.verdict, _evidence(r)) for r in run.results]
    columns = ["claim", "statement", "form", "verdict", "evidence"]
    return pd.DataFrame(rows, columns=columns).set_index("claim")


def evidence_figure(run: Run) -> Figure:
    """Draw measured against predicted values, with a panel for each claim's first comparison.

    The bars are two standard errors long on either side.
    """
    results = [result for result in run.results if result.evidence]
    figure, row = canvas(len(results), width=3.3, height=3.3)
    for panel, result in zip(row, results, strict=True):
        evidence = result.evidence[0]
        predicted, measured, error = np.transpose(evidence.points)
        panel.errorbar(predicted, measured, 2 * error, fmt="o", color=BLUE, ms=3, lw=0.8)
        span = np.array([predicted.min(), predicted.max()])
        panel.plot(span, span, color="black", lw=0.8)
        if span[0] > 0 and measured.min() > 0 and span[1] > 20 * span[0]:
            panel.loglog()
        panel.set(xlabel="predicted" if evidence.relation == "=" else "bound", ylabel="measured")
        title(panel, f"{result.id}\n{evidence.name}")
    return figure


def _evidence(result: Result) -> str:
    if example := result.counterexample:
        if result.proved:  # A certificate names its own parameters.
            return example.finding
        return f"at {parameters(example.parameters)}: {example.finding}"
    return strength(result) or result.reason
