"""LLPClassifier against the field, with every cell that it loses: tables of docs/evidence.md."""

import argparse
from pathlib import Path

import pandas as pd

from llpverify.experiments.compare import compare
from llpverify.experiments.compare.summary import CELL, standings, summarise
from llpverify.experiments.learners import label_of
from llpverify.experiments.sweep import Runner
from llpverify.problems.real import REAL_GROUPS

FIELD = ["naive", "mean-map", "invcal", "alter-svm", "proportion-matching", "easyllp"]
FIELD += ["square-matching"]
NATURAL = [name for name, source in REAL_GROUPS.items() if source.natural]
PARTS = {
    "synthetic": {"data": ["synthetic"]},
    "bundled": {"data": ["breast-cancer", "digits", "diabetes"]},
    "natural groups": {"data": NATURAL, "rows": 5000},
    "groups by features": {"data": [n for n in REAL_GROUPS if n not in NATURAL], "rows": 5000},
}
METRICS = {"auc": "AUC", "log_loss": "log-loss"}


def markdown(rows):
    return pd.DataFrame(rows).to_markdown(index=False, disable_numparse=True)


def by_learner(summary):
    table = standings(summary).drop("supervised").sort_values("log_loss_gap")
    names = {"accuracy": "accuracy", **METRICS}
    return markdown(
        {"learner": label_of(learner)}
        | {f"best in {name}": f"{row[f'{m}_best']:.0f}" for m, name in names.items()}
        | {f"gap in {name}": f"{row[f'{m}_gap']:.3f}" for m, name in names.items()}
        for learner, row in table.iterrows()
    )


def by_part(summary):
    rows = []
    for part, own in [*summary.groupby("part", sort=False), ("all", summary)]:
        table = standings(own)
        rows.append({"data": part, "cells": table.cells["llp"]})
        for metric, name in METRICS.items():
            gaps = table[f"{metric}_gap"]
            rival = gaps.drop(["llp", "supervised"]).idxmin()
            rows[-1][f"best in {name}"] = f"{table[f'{metric}_best']['llp']:.0f}"
            rows[-1][f"gap in {name}"] = f"{gaps['llp']:.3f}"
            rows[-1][f"the field's gap in {name}"] = f"{gaps[rival]:.3f} ({label_of(rival)})"
    return markdown(rows)


def losses(summary):
    rows, judged = [], summary[summary.metric.isin(list(METRICS))]
    for (data, bags, metric), cell in judged.groupby([*CELL, "metric"], sort=False):
        cell = cell.set_index("learner").drop("supervised")
        if not cell.best["llp"]:
            winner = cell.gap.drop("llp").idxmin()
            rows.append({"data": f"`{data}`", "bags": f"`{bags}`", "metric": METRICS[metric]})
            rows[-1]["LLPClassifier"] = f"{cell['mean']['llp']:.3f}"
            rows[-1]["the best"] = f"{cell['mean'][winner]:.3f} ({label_of(winner)})"
    return markdown(rows) if rows else "It loses in no cell."


def scores(parts, learners, runner, **options):
    found = [
        compare(learners, runner=runner, **where, **options).scores.assign(part=part)
        for part, where in parts.items()
    ]
    return pd.concat(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true")
    parser.add_argument("--against", nargs="+", default=FIELD)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", help="keep finished trials here, to resume")
    parser.add_argument("--field", type=Path, help="a CSV that keeps the others' scores for reuse")
    arguments = parser.parse_args()
    parts, runner = PARTS, Runner(arguments.out, arguments.jobs)
    options = {"repeats": arguments.repeats, "seed": arguments.seed}
    if arguments.smoke:
        parts, runner = {"wine": {"data": "wine", "bags": "random:4"}}, Runner()
        arguments.against, options = ["naive"], {"repeats": 2}
    if arguments.field and arguments.field.exists():
        field = pd.read_csv(arguments.field).query("seed == @arguments.seed")
        print(f"Reusing {len(field)} trials from {arguments.field}")
    else:
        field = scores(parts, [*arguments.against, "supervised"], runner, **options)
        if arguments.field:
            field.to_csv(arguments.field, index=False)
    trials = pd.concat([scores(parts, ["llp"], runner, **options), field])
    print(f"{trials.accuracy.isna().sum()} of {len(trials)} trials failed")
    summary = pd.concat(
        summarise(own).assign(part=part) for part, own in trials.groupby("part", sort=False)
    )
    print(by_learner(summary), by_part(summary), losses(summary), sep="\n\n")
