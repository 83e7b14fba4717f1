"""What was learned from a table: a model's terms, a check on true labels, subgroups' rates."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from llpverify.reports.figures.canvas import BLUE, RED, canvas, title
from llpverify.reports.text import printable
from llpverify.tabular import Model, Predictions, Rates

MOST_TERMS = 25
MOST_GROUPS = 60


def coefficient_figure(model: Model) -> Figure:
    """Draw a model's largest effects on the log-odds, with their 95% intervals.

    An effect is that of a category, or of one standard deviation of a number.

    Parameters
    ----------
    model : Model
        What ``llpverify.tabular.fit`` returned.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> from llpverify.tabular import fit
    >>> rows = pd.DataFrame({"town": np.arange(300) // 6, "age": np.arange(300) * 37 % 90})
    >>> rows["retired"] = (rows.age > 65).groupby(rows.town).transform("sum")
    >>> model = fit(rows, bag="town", count="retired")
    >>> coefficient_figure(model).axes[0].get_yticklabels()[0].get_text()
    'age'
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
    """Draw predicted probabilities against the true share of positives, where labels are known.

    Parameters
    ----------
    predictions : Predictions
        What ``llpverify.tabular.predict`` returned.
    labels : array_like of shape (n,)
        The true label of each row.
    groups : int, default 10
        The rows are sorted by their probability into this many equal groups, each with one dot.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> from llpverify.tabular import fit, predict
    >>> rows = pd.DataFrame({"town": np.arange(300) // 6, "age": np.arange(300) * 37 % 90})
    >>> rows["retired"] = (rows.age > 65).groupby(rows.town).transform("sum")
    >>> model = fit(rows, bag="town", count="retired")
    >>> len(calibration_figure(predict(model, rows), rows.age > 65).axes)
    1
    """
    rows = pd.DataFrame({"predicted": predictions.probabilities, "true": np.asarray(labels, float)})
    means = rows.groupby(pd.qcut(rows.predicted.rank(method="first"), groups), observed=True).mean()
    figure, (panel,) = canvas(1, width=4.4, height=4)
    panel.plot([0, 1], [0, 1], color="black", lw=0.8)
    panel.plot(means.predicted, means.true, "o-", color=BLUE)
    panel.set(xlabel="predicted probability", ylabel="share of true labels that are 1")
    title(panel, f"{np.mean(predictions.labels == rows.true):.1%} of the rows labelled rightly")
    return figure


def rates_figure(rates: Rates) -> Figure:
    """Draw each group's rate and interval, inside the bounds that the counts alone prove.

    Parameters
    ----------
    rates : Rates
        What ``llpverify.tabular.rates`` returned.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> from llpverify.tabular import rates
    >>> areas = pd.DataFrame({"a": [90, 10, 50], "b": [10, 90, 50], "yes": [80, 20, 50]})
    >>> len(rates_figure(rates(areas, groups=["a", "b"], count="yes")).axes)
    1
    """
    known = rates.table.dropna()
    table = known.loc[known.people.nlargest(MOST_GROUPS).index].sort_index()
    places = np.arange(len(table))
    figure, (panel,) = canvas(1, width=7.5, height=1.3 + 0.36 * len(table))
    panel.plot(table.rate, places, "o", color="black", ms=5, zorder=3, clip_on=False, label="rate")
    panel.hlines(places, table.low, table.high, color=BLUE, lw=3, label="95% interval")
    label = "bounds that the counts alone prove"
    panel.barh(places, table.most - table.least, 0.6, table.least, color="#dddddd", label=label)
    names = [printable(name if len(name) <= 40 else name[:39] + "…") for name in table.group]
    panel.set_yticks(places, names, parse_math=False)
    panel.set(
        xlim=(0, 1), ylim=(len(table) - 0.5, -0.5), xlabel="share of the group that is positive"
    )
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    if len(table) < len(known):
        title(panel, f"The {len(table)} largest of {len(known):,} groups")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
