"""From a table of rows and their bags' totals to a ``Model``."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from llpverify.tabular.inputs import Inputs, Options
from llpverify.tabular.model import Model
from llpverify.tabular.reading import Source
from llpverify.tabular.selection import select_features
from llpverify.tabular.table import as_list
from llpverify.tabular.writing import annotate


def fit(
    rows: Source,
    *,
    bag: str | Sequence[str],
    columns: Sequence[str] = (),
    exclude: Sequence[str] = (),
    posterior: bool = False,
    **options: Any,
) -> Model:
    """Learn to label rows from their bags' totals. The keywords are the command's options.

    >>> import pandas as pd
    >>> rows = pd.DataFrame({"town": np.arange(600) // 6})
    >>> rows["age"] = np.random.default_rng(0).uniform(18, 90, 600)
    >>> rows["retired"] = (rows.age > 65).groupby(rows.town).transform("sum")
    >>> model = fit(rows, bag="town", count="retired")
    >>> model.warning, model.terms[0].weight > 0
    (None, True)
    """
    given = Options(bag=bag, **options)
    inputs = Inputs(rows, given, as_list(columns), as_list(exclude))
    bags, known = inputs.bags()
    features, remarks = select_features(inputs.features, bags, known, inputs.table.origin)
    if len(features) > 1:  # An outer join gives a bag with no rows one line of empty cells.
        lone = np.flatnonzero(((bags.rows == 1) & (bags.people > 0))[bags.codes])
        empty = np.all([feature.take(lone).empty for feature in features], axis=0)
        wrong = np.isin(np.arange(len(bags.ids)), bags.codes[lone[empty]])
        bags.refuse((wrong, lambda _: "has no rows: its one line has no features. Delete it"))
    inputs.refuse_fractions(bags, known)
    notes, sources = inputs.notes + known.notes + remarks, inputs.sources
    training = {"bag": bag, inputs.kind: inputs.total, "published": given.published}
    kept = inputs.table if posterior else None
    del inputs  # The text takes more memory than the learner.

    from llpverify.tabular.learning import learn  # `predict` needs no scikit-learn.

    fitted = learn(features, bags, known, given.seed, given.progress)
    estimator, arguments, heads = fitted.estimator, fitted.arguments, bags.heads[fitted.rows]
    is_stated = (known.low == known.high).all()
    shares = arguments["y"] if is_stated else estimator.posterior(**arguments)
    training |= {"rows": len(bags.codes), "bags": len(bags.ids), "people": float(heads.sum())}
    training |= {"positives": float(heads @ shares), "seed": given.seed}
    floor, ceiling = estimator.chance_limits_.tolist()
    notes += fitted.notes
    if (floor, ceiling) != (0, 1):
        notes.append(
            f"labels seem to flip or be missed: probabilities run from {floor:.2g} to {ceiling:.2g}"
        )
    check = asdict(estimator.diagnosis_)
    model = Model(fitted.intercept, fitted.terms, check, training, notes, (floor, ceiling))
    if kept is None:
        return model
    chances = np.full(len(kept), np.nan)  # A bag of no people has no total.
    chances[fitted.rows] = estimator.posterior(**arguments) if is_stated else shares
    result = annotate(
        replace(kept, notes=()), sources, "posterior", chances > 0.5, chances, model.warning
    )
    return replace(model, posterior=result)
