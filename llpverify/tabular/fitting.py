"""From a table of rows and their bags' totals to a ``Model``."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import numpy as np

from llpverify.errors import InputError
from llpverify.tabular.grouping import Grouping
from llpverify.tabular.impostors import refuse_lone_lines
from llpverify.tabular.inputs import Inputs
from llpverify.tabular.model import Model
from llpverify.tabular.reading import Source
from llpverify.tabular.schema import FEW_ROWS, Feature
from llpverify.tabular.selection import candidates, select_features
from llpverify.tabular.table import as_list
from llpverify.tabular.text import quote
from llpverify.tabular.totals import BagTotals, Published, read_sizes, read_totals, which_total
from llpverify.tabular.writing import annotate


def fit(
    rows: Source,
    *,
    bag: str | Sequence[str],
    proportion: str | None = None,
    percent: str | None = None,
    count: str | None = None,
    totals: Source | None = None,
    weight: str | None = None,
    size: str | None = None,
    published: Published | None = None,
    columns: Sequence[str] = (),
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    posterior: bool = False,
    decimal: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> Model:
    """Learn to label rows from their bags' totals.

    Parameters
    ----------
    rows, totals : path or data frame
        One line a row; and one line a bag, unless the totals stand beside the rows.
    bag : str or list of str
        The column, or columns, with the id of the row's bag.
    proportion, percent, count : str
        The column of the bag's total, as 0.35, 35 or 7. Give exactly one.
    weight, size : str, optional
        The people that a row stands for; and those in its whole bag, if the rows are a sample.
    published : {"exact", "noisy", "pooled"}, optional
        Whether the totals have added noise, or 1 means "at least one". By default they show it.
    columns, exclude, categorical : list of str
        The only features; columns that are none; and columns to read as categories.
    posterior : bool
        Whether to find each row's probability given its bag's total, as ``model.posterior``.
    decimal, encoding : str, optional
        The files' decimal mark and text encoding.
    seed : int
        The source of the learner's randomness.
    progress : callable, optional
        Called with the work done and the total.

    Returns
    -------
    Model
        Its ``warning`` is None only if the data determine it.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = pd.DataFrame({"town": np.arange(600) // 6})
    >>> rows["age"] = np.random.default_rng(0).uniform(18, 90, 600)
    >>> rows["retired"] = (rows.age > 65).groupby(rows.town).transform("sum")
    >>> model = fit(rows, bag="town", count="retired")
    >>> model.warning, model.terms[0].weight > 0
    (None, True)
    """
    kind, total = which_total(proportion, percent, count)
    others = [*as_list(columns), *filter(None, [weight])]
    inputs = Inputs.read(rows, totals, as_list(bag), total, others, decimal, encoding)
    table, bags = inputs.table, inputs.bags(weight, total)
    sizes = (
        bags.people if size is None else read_sizes(inputs.bag_column(size, bags, anywhere=True))
    )
    known = read_totals(inputs.bag_column(total, bags), kind, sizes, published)

    chosen, as_text = table.find_all(columns), table.find_all(categorical)
    usable = candidates(
        table, inputs.reserved(total, weight, size), chosen, table.find_all(exclude)
    )
    features, remarks = select_features(table, usable, chosen, as_text, bags, known)
    if not features:
        raise InputError("; ".join([f"{table.origin} has no column to learn from", *remarks[:10]]))
    refuse_lone_lines(table, features, bags)
    notes = inputs.notes + known.notes + remarks
    if size is None and weight is None and not known.noisy:
        notes += _explain_fractions([] if chosen else features, bags, known)
    kept = table if posterior else None
    del inputs, table  # The text takes more memory than the learner.

    from llpverify.tabular.learning import learn  # `predict` needs no scikit-learn.

    fitted = learn(features, bags, known, seed, progress)
    given = fitted.arguments
    is_stated = (known.low == known.high).all()
    shares = given["y"] if is_stated else fitted.estimator.posterior(**given)
    heads = bags.heads[fitted.rows]
    training = {"bag": bag, kind: total, "rows": len(bags.codes), "bags": len(bags.ids)}
    training |= {"people": float(heads.sum()), "positives": float(heads @ shares), "seed": seed}
    check = asdict(fitted.estimator.diagnosis_)
    floor, ceiling = fitted.estimator.chance_limits_.tolist()
    notes += fitted.notes
    if (floor, ceiling) != (0, 1):
        notes.append(
            f"labels seem to flip or be missed: probabilities run from {floor:.2g} to {ceiling:.2g}"
        )
    model = Model(fitted.intercept, fitted.terms, check, training, notes, (floor, ceiling))
    if kept is None:
        return model
    chances = np.full(len(kept), np.nan)  # A bag of no people has no total.
    chances[fitted.rows] = fitted.estimator.posterior(**given) if is_stated else shares
    sources = [rows] if totals is None else [rows, totals]
    result = annotate(kept, sources, "posterior", chances > 0.5, chances, model.warning)
    return replace(model, posterior=result)


def _explain_fractions(features: Sequence[Feature], bags: Grouping, totals: BagTotals) -> list[str]:
    """Totals that are no whole numbers of rows show that the rows are not the bags' people."""
    stated = ~np.isnan(totals.stated)
    shares = totals.stated / totals.sizes
    is_odd = np.abs(totals.stated - totals.stated.round()) > totals.rounding
    if not is_odd.any():
        return []
    if (lone := is_odd & (bags.rows == 1)).sum() > len(bags.ids) / 2:
        raise InputError(
            f"bag {quote(bags.ids[lone.argmax()])} has one row, which cannot be partly positive, "
            "and so have most. For a table of one line an area, use `llpverify rates --groups`, or "
            "name each area's head count with --weight"
        )
    for feature in features if stated.sum() >= FEW_ROWS else []:
        people, values = bags.sums(feature.values), feature.values
        counts, slack = shares * people, totals.rounding / totals.sizes * people
        is_count = not feature.levels and ((values % 1 == 0) & (values >= 0)).all()
        explains = (np.abs(counts - counts.round()) <= slack.clip(max=0.1))[stated].all()
        if is_count and explains and np.median(people / bags.rows) > 1:
            name = quote(feature.schema.column)
            raise InputError(
                f"column {name} seems to hold head counts: the shares are whole numbers of its "
                f"sums, and not of the rows. Use --weight {name}, or else list it in --columns"
            )
    return ["the totals are no whole numbers of rows. If the rows are a sample, give --size"]
