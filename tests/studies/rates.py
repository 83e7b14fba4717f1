"""``rates`` on tables whose true subgroup rates are known, beside least squares and PyEI.

FOLDER holds senc.csv from the R package eiPack, and census.csv and reg.csv from the R package eco,
each saved by write.csv. The other tables are summed from the real groups, which need the extra
``data``. --elections takes districts/, truth.csv and two_group_truth.csv, cut from the R package
ei.Datasets as ``elections`` reads them. PyEI is no dependency: install it apart,
and name that environment's Python.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

from llpverify.problems.real import REAL_GROUPS, load_real
from llpverify.tabular import rates

REPEATS = {"vote-race/state", "vote-politics/state"}
"""These have the label, the bags and the groups of vote-demographics/state."""

# PyEI's summary weights each area by all its people. The truth weights it by the group's, as here.
PYEI = """
import json, sys, time, numpy as np, arviz
from pyei.two_by_two import TwoByTwoEI
table = {name: np.array(values) for name, values in json.load(sys.stdin).items()}
people, start = table["a"] + table["b"], time.process_time()
model = TwoByTwoEI("king99_pareto_modification", pareto_scale=15, pareto_shape=2)
shares = (table["yes_a"] + table["yes_b"] + 1e-6) / people
model.fit(table["a"] / people, shares, people, tune=500, draws=500, chains=1, random_seed=0)
answer = {"seconds": time.process_time() - start}
for group, name in ("a", "b_1"), ("b", "b_2"):
    draws = model.sim_trace["posterior"][name].values[0] @ table[group] / table[group].sum()
    answer[group] = [draws.mean(), *np.quantile(draws, [0.025, 0.975])]
    answer[group + "_ess"] = float(arviz.ess(draws))
print(json.dumps(answer))
"""


def ecological(folder):
    """Each table has a line an area: the head counts a and b, and the positives among each."""
    senc = pd.read_csv(folder / "senc.csv")
    black = {"a": senc.black, "yes_a": senc.bldem}
    yield (
        "senc",
        pd.DataFrame(black | {"b": senc.total - senc.black, "yes_b": senc.dem - senc.bldem}),
    )
    for name in ("reg", "census"):
        areas = pd.read_csv(folder / f"{name}.csv")
        a = (areas.N * areas.X).round()
        b = areas.N - a
        yield (
            name,
            pd.DataFrame({"a": a, "b": b, "yes_a": a * areas.W1, "yes_b": b * areas.W2}).round(),
        )


def summed(rank):
    """A table from each set of real groups, split by a two-valued feature that 10% to 90% have.

    Rank 0 takes the feature whose share differs most between bags, and rank 1 the next.
    """
    for name in REAL_GROUPS:
        if name in REPEATS:
            continue
        data = load_real(name)
        rows, (ids,) = pd.DataFrame(data.rows, columns=data.names), data.groups.values()
        has = (rows == rows.max()).loc[:, rows.nunique() == 2]
        has = has.loc[:, has.mean().between(0.1, 0.9)]
        between = has.groupby(ids).transform("mean").var() / has.var()
        between = between[between.between(0.001, 0.99)].sort_values(ascending=False, kind="stable")
        for feature in between.index[rank : rank + 1]:
            a = has[feature]
            people = {"a": a, "b": ~a, "yes_a": a & data.labels, "yes_b": ~a & data.labels}
            yield f"{name}: {feature}", pd.DataFrame(people).groupby(ids).sum()


def elections(folder):
    """The leading candidate's rates: in their own party and the rest, and in every party.

    A district's file has a line a polling station, and the columns party1... and cand1...
    """
    pairs, cells = (pd.read_csv(folder / f"{name}.csv") for name in ("two_group_truth", "truth"))
    for number, path in enumerate(sorted(folder.glob("districts/*.csv"))):
        table, pair = pd.read_csv(path), pairs[pairs.table == path.stem]
        parties, half = table.filter(like="party"), "held out" if number % 2 else "tuning"
        own = parties[pair.own_column.iloc[0]]
        two = pd.DataFrame({"own": own, "rest": parties.sum(axis=1) - own})
        truth = cells[(cells.table == path.stem) & (cells.outcome == "cand1")].set_index("group")
        for form, heads, true in [("two", two, pair), ("all", parties, truth.loc[parties.columns])]:
            found = estimate(f"{path.stem} {form}", heads, table.cand1, true.true_rate.to_numpy())
            yield found.assign(family=f"{form}, {half}")


def simulated():
    rng = np.random.default_rng(0)
    a = rng.integers(0, 201, 40)
    yes = {"yes_a": rng.binomial(a, 0.7), "yes_b": rng.binomial(200 - a, 0.4)}
    yield "simulated", pd.DataFrame({"a": a, "b": 200 - a, **yes})


def estimate(name, heads, yes, truth):
    """A line for each group. Least squares is Goodman's regression, on one point an area."""
    start, options = time.process_time(), {"groups_as": "count", "published": "exact"}
    found = rates(heads.assign(yes=yes), groups=list(heads), count="yes", **options).table
    seconds, people = time.process_time() - start, heads.sum(axis=1).clip(lower=1)
    squares = np.linalg.lstsq(heads.div(people, axis=0), yes / people)[0]
    return found.assign(table=name, truth=truth, squares=squares, seconds=seconds)


def measure(name, table):
    heads, yes = table[["a", "b"]], table[["yes_a", "yes_b"]]
    return estimate(name, heads, yes.sum(axis=1), yes.sum().to_numpy() / heads.sum().to_numpy())


def pyei(tables, python, path):
    """PyEI's answers, which are kept in a file because they are slow."""
    answers = json.loads(path.read_text()) if path.exists() else {}
    for name in tables.keys() - answers.keys() if python else []:
        table = json.dumps(tables[name].astype(int).to_dict("list"))
        done = subprocess.run(
            [python, "-c", PYEI], input=table, text=True, capture_output=True, check=True
        )
        answers[name] = json.loads(done.stdout.splitlines()[-1])
        path.write_text(json.dumps(answers))
    lines = [
        (name, g, *each[g], each[f"{g}_ess"], each["seconds"])
        for name, each in answers.items()
        for g in "ab"
    ]
    names = ["table", "group", "pyei", "pyei_low", "pyei_high", "pyei_draws", "pyei_seconds"]
    return pd.DataFrame(lines, columns=names)


def summary(lines):
    def error(estimate):
        return (estimate - lines.truth).abs().mean()

    def covered(low, high):
        return lines.truth.between(low - 1e-9, high + 1e-9).mean()

    figures = {
        "tables": lines.table.nunique(),
        "covered": covered(lines.low, lines.high),
        "Winkler's score": (lines.high - lines.low).mean()
        + 40 * error(lines.truth.clip(lines.low, lines.high)),
        "within the bounds": covered(lines.least, lines.most),
        "width of the interval": (lines.high - lines.low).mean(),
        "width of the bounds": (lines.most - lines.least).mean(),
        "error": error(lines.rate),
        "error of least squares": error(lines.squares),
        "  cut to the bounds": error(lines.squares.clip(lines.least, lines.most)),
        "error of the overall rate": error(
            (lines.truth * lines.people).groupby(lines.table).transform("sum")
            / lines.people.groupby(lines.table).transform("sum")
        ),
        "CPU seconds a table": lines.seconds.mean(),
    }
    if "pyei" in lines and lines.pyei.notna().all():
        figures["error of PyEI"] = error(lines.pyei)
        figures["covered by PyEI"] = covered(lines.pyei_low, lines.pyei_high)
        figures["width of PyEI's interval"] = (lines.pyei_high - lines.pyei_low).mean()
        figures["PyEI's median effective draws"] = lines.pyei_draws.median()
        figures["PyEI's CPU seconds a table"] = lines.pyei_seconds.mean()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--second", action="store_true", help="split by the second feature instead")
    parser.add_argument("--elections", type=Path, metavar="FOLDER")
    parser.add_argument("--pyei-answers", type=Path, metavar="FILE.json")
    parser.add_argument(
        "--pyei-python", metavar="PYTHON", help="run PyEI where the file has no answer"
    )
    parser.add_argument("--smoke", action="store_true")
    arguments = parser.parse_args()
    if arguments.elections:
        lines = pd.concat(elections(arguments.elections), ignore_index=True)
        figures = {name: summary(part) for name, part in lines.groupby("family")}
        print(pd.DataFrame(figures).round(3).to_string())
        return
    published = dict(ecological(arguments.folder)) if arguments.folder else {}
    tables = published | dict(simulated() if arguments.smoke else summed(int(arguments.second)))
    measure(*next(simulated()))  # Loads the compiled code, which no table should pay for.
    lines = pd.concat([measure(*item) for item in tables.items()], ignore_index=True)
    parts = {"published": lines.table.isin(published), "summed": ~lines.table.isin(published)}
    parts["all"] = lines.table.notna()
    if arguments.pyei_answers:
        lines = lines.merge(pyei(tables, arguments.pyei_python, arguments.pyei_answers), how="left")
        parts["with PyEI"] = lines.pyei.notna()
    shown = ["table", "group", "truth", "rate", "low", "high", "least", "most", "squares", "pyei"]
    missed = np.where(lines.truth.between(lines.low, lines.high), "", "missed")
    print(lines.filter(shown).assign(_=missed).round(3).to_string(index=False), end="\n\n")
    figures = {name: summary(lines[part]) for name, part in parts.items() if part.any()}
    print(pd.DataFrame(figures).round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
