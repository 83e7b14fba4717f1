"""``llpverify fit``, ``predict`` and ``rates``: learn from the totals in a user's tables."""

import argparse
import sys
from typing import Any, TextIO

from llpverify.cli.arguments import Commands, add_seed
from llpverify.errors import InputError

TABLE = "a CSV, Excel or Parquet file"
COLUMNS: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}


class Once(argparse.Action):
    """argparse would let a second value replace the first in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if getattr(namespace, self.dest) is not None:
            raise InputError(f"{option_string} is given twice, but takes one value")
        setattr(namespace, self.dest, values)


COLUMN: dict[str, Any] = {"action": Once, "metavar": "COLUMN"}


def register(commands: Commands) -> None:
    fit = commands.add_parser(
        "fit",
        help="learn a classifier from your rows and their bags' totals",
        description="Learn to label rows from the number or share of positives in each bag. "
        "Exits with 1 if the data do not determine the model.",
    )
    add = fit.add_argument
    add("rows", metavar="ROWS", help=f"{TABLE}, one line a row")
    _add_totals(fit, needs_bag=True)
    add("--out", required=True, metavar="MODEL.json", help="the model to write")
    add("--posterior", metavar="ROWS.csv", help="write each row's probability given its total")
    add("--columns", **COLUMNS, help="use only these as features (default: all that can be)")
    add("--exclude", **COLUMNS, help="never use these as features")

    predict = commands.add_parser(
        "predict",
        help="label rows with a model from fit",
        description="Copy a table and add the 0/1 column 'prediction' and its probability. "
        "Exits with 1 if the training data did not determine the model.",
    )
    add = predict.add_argument
    add("model", metavar="MODEL.json", help="written by llpverify fit")
    add("rows", metavar="ROWS", help=f"{TABLE} with its columns")
    add("--out", required=True, metavar="FILE", help="a .csv, .tsv or .parquet file to write")

    rates = commands.add_parser(
        "rates",
        help="estimate each subgroup's rate from the totals of areas",
        description="Estimate the share of each subgroup that is positive, with a 95% interval "
        "and the bounds that the counts alone prove.",
    )
    add = rates.add_argument
    add("rows", metavar="ROWS", help=f"{TABLE}, one line a person, cell or area")
    add("--groups", **COLUMNS, help="for one line an area: each group's head count or share")
    kinds = ["count", "proportion", "percent"]
    add("--groups-as", action=Once, choices=kinds, help="what --groups hold: 7, 0.35 or 35")
    add("--by", **COLUMNS, help="for one line a person or cell: its group")
    _add_totals(rates, needs_bag=False)
    add("--out", metavar="RATES.csv", help="write the table")
    add("--plot", metavar="RATES.png", help="draw it, as .png, .svg or .pdf")
    add("--covariates", **COLUMNS, help="further columns that may explain the totals (none)")

    for parser, run in ((fit, _fit), (predict, _predict), (rates, _rates)):
        add = parser.add_argument
        add("--sum-lines", choices=["drop", "keep"], help="what to do with lines of totals")
        add("--decimal", choices=[".", ","], metavar="MARK", help="if the file leaves it open")
        add("--encoding", metavar="NAME", help="of CSV files (utf-8)")
        parser.set_defaults(run=run)


def _add_totals(parser: argparse.ArgumentParser, *, needs_bag: bool) -> None:
    add, total = parser.add_argument, parser.add_mutually_exclusive_group(required=True)
    add(
        "--bag",
        required=needs_bag,
        action="append",
        default=[],
        metavar="COLUMN",
        help="the id of the row's bag; repeat it for a key of several columns",
    )
    total.add_argument("--proportion", **COLUMN, help="the bag's share of positives: 0.35 or 35%%")
    total.add_argument("--percent", **COLUMN, help="the same share, as 35")
    total.add_argument("--count", **COLUMN, help="the bag's number of positives: 7, <5 or 5-9")
    add("--totals", action=Once, metavar="BAGS", help="a file with the totals, one line a bag")
    add(
        "--published",
        action=Once,
        choices=["exact", "noisy", "pooled"],
        help='whether the totals have added noise, or are group tests where 1 means "at least one"',
    )
    add(
        "--code",
        nargs=2,
        action="append",
        default=[],
        metavar=("CELL", "MEANING"),
        help="what a total stands for, as in --code -1 unknown or --code '*' '<5'; repeat it",
    )
    add("--weight", **COLUMN, help="the people that the row stands for")
    add("--size", **COLUMN, help="all the bag's people, if the table leaves some out; or a number")
    add("--categorical", **COLUMNS, help="read these as categories, whatever they hold")
    add_seed(parser)


def _prepare(arguments: argparse.Namespace, table: str, other: str) -> tuple[Any, TextIO]:
    """Check the two output files; return the library's keywords, and the report's stream."""
    from llpverify.files import check_writable, is_stdout
    from llpverify.tabular.writing import check_table_name

    options = {key: value for key, value in vars(arguments).items() if key != "run"}
    check_table_name(options[table] or "")
    paths = [path for path in map(options.pop, (table, other)) if path is not None]
    check_writable(paths, inputs=filter(None, [arguments.rows, arguments.totals]))
    return options, sys.stderr if any(map(is_stdout, paths)) else sys.stdout


def _fit(arguments: argparse.Namespace) -> int:
    from llpverify.reports.progress import progress
    from llpverify.reports.tabular import print_model
    from llpverify.tabular import fit

    options, stream = _prepare(arguments, "posterior", "out")
    with progress("Fitting") as update:
        model = fit(**options, posterior=bool(arguments.posterior), progress=update)
    rows = model.posterior
    notes = rows.notes + rows.save(arguments.posterior) if rows else []
    model.save(arguments.out)
    print_model(model, notes, [arguments.out, arguments.posterior], stream)
    return 1 if model.warning else 0


def _predict(arguments: argparse.Namespace) -> int:
    from llpverify.files import check_writable
    from llpverify.reports.tabular import print_predictions
    from llpverify.tabular import Model, predict

    check_writable([arguments.out], inputs=[arguments.model, arguments.rows])
    options = {name: getattr(arguments, name) for name in ("sum_lines", "decimal", "encoding")}
    result = predict(Model.load(arguments.model), arguments.rows, **options)
    print_predictions(result, result.save(arguments.out), arguments.out)
    return 1 if result.warning else 0


def _rates(arguments: argparse.Namespace) -> int:
    from llpverify.reports.progress import progress
    from llpverify.reports.tabular import print_rates
    from llpverify.tabular import rates

    options, stream = _prepare(arguments, "out", "plot")
    if arguments.plot and not arguments.plot.lower().endswith((".png", ".svg", ".pdf")):
        raise InputError(f"cannot draw {arguments.plot}; end the name in .png, .svg or .pdf")
    with progress("Fitting") as update:
        result = rates(**options, progress=update)
    if arguments.plot:
        from llpverify.reports.figures import rates_figure  # Only a picture needs Matplotlib.
        from llpverify.reports.style import save

        save(rates_figure(result), arguments.plot, dpi=150)
    notes = result.save(arguments.out) if arguments.out else []
    print_rates(result, notes, [arguments.out, arguments.plot], stream)
    return 0
