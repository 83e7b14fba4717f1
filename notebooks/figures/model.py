"""What was learned from a table: a model's terms, and a check on true labels."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from llpverify.reports.style import BLUE, RED, canvas, title
from llpverify.tabular import Model, Predictions

MOST_TERMS = 25


def coefficient_figure(model: Model) -> Figure:
    """Draw a model's largest effects on the log-odds, with their 95% intervals.

    An effect is that of a category, or of one standard deviation of a number.
    """
    terms = model.coefficients()
    terms = terms.loc[terms.effect.abs().nlargest(MOST_TERMS).index].sort_values("effect")
    names = (terms.column + " " + terms.term.where(~terms.term.str.startswith("per "), "")).tolist()
    figure, (panel,) = canvas(1, width=7, height=1 + 0.22 * len(terms))
    panel.barh(range(len(terms)), terms.effect, color=np.where(terms.effect > 0, RED, BLUE))
    scale = (terms.effect / terms.weight).fillna(1)
    panel.hlines(range(len(terms)), terms.low * scale, terms.high * scale, color="black", lw=1)
    panel.set_yticks(range(len(terms)), [name.strip() for name in names], parse_math=False)
    panel.axvline(0, color="black", lw=0.8)
    panel.set_xlabel("change in log-odds (per s.d. for a number), with its 95% interval")
    return figure


def calibration_figure(predictions: Predictions, labels: ArrayLike, groups: int = 10) -> Figure:
    """Draw predicted probabilities against the true share of positives, where labels are known."""
    rows = pd.DataFrame({"predicted": predictions.probabilities, "true": np.asarray(labels, float)})
    means = rows.groupby(pd.qcut(rows.predicted.rank(method="first"), groups), observed=True).mean()
    figure, (panel,) = canvas(1, width=4.4, height=4)
    panel.plot([0, 1], [0, 1], color="black", lw=0.8)
    panel.plot(means.predicted, means.true, "o-", color=BLUE)
    panel.set(xlabel="predicted probability", ylabel="share of true labels that are 1")
    title(panel, f"{np.mean(predictions.labels == rows.true):.1%} of the rows labelled rightly")
    return figure
