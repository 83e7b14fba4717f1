"""``llpverify fit``: learn to label rows from the totals of their bags."""

import argparse
import sys
from typing import Any, TextIO

from llpverify.cli.arguments import Commands, add_seed

TABLE = "a CSV, Excel or Parquet file"


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "fit",
        help="learn a classifier from your rows and their bags' totals",
        description="Learn to label rows from the number or share of positives in each bag. "
        "Exits with 1 if the data do not determine the model.",
    )
    parser.add_argument("rows", metavar="ROWS", help=f"{TABLE}, one line a row")
    add_totals(parser, needs_bag=True)
    parser.add_argument(
        "--size", metavar="COLUMN", help="the people in the whole bag, if the rows are a sample"
    )
    parser.add_argument("--out", required=True, metavar="MODEL.json", help="the model to write")
    parser.add_argument(
        "--posterior",
        metavar="ROWS.csv",
        help="also write the rows, each with its probability given its bag's total",
    )
    add_columns(parser, "--columns", "use only these as features (default: all that can be)")
    add_columns(parser, "--exclude", "never use these as features")
    add_columns(parser, "--categorical", "read these as categories, whatever they hold")
    add_spelling(parser)
    add_seed(parser)
    parser.set_defaults(run=run)


def add_totals(parser: argparse.ArgumentParser, *, needs_bag: bool) -> None:
    parser.add_argument(
        "--bag",
        required=needs_bag,
        action="append",
        default=[],
        metavar="COLUMN",
        help="the id of the row's bag; repeat it for a key of several columns",
    )
    total = parser.add_mutually_exclusive_group(required=True)
    for name, text in (
        ("--proportion", "the bag's share of positives, as 0.35 or 35%%"),
        ("--percent", "the same share, as 35"),
        ("--count", "the bag's number of positives, as 7, <5, 5-9, or * if unknown"),
    ):
        total.add_argument(name, metavar="COLUMN", help=text)
    parser.add_argument(
        "--totals", metavar="BAGS", help="a second file with the totals, one line a bag"
    )
    parser.add_argument(
        "--published",
        choices=["exact", "noisy", "pooled"],
        help='whether the totals have added noise, or are pooled tests where 1 means "at least '
        'one" (default: as they show)',
    )
    parser.add_argument("--weight", metavar="COLUMN", help="the people that the row stands for")


def add_columns(parser: argparse.ArgumentParser, name: str, text: str) -> None:
    parser.add_argument(name, nargs="+", action="extend", default=[], metavar="COLUMN", help=text)


def add_spelling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help="the decimal mark, . or , (needed only where the file leaves it open)",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of CSV files (utf-8)")


def prepare(arguments: argparse.Namespace, *outputs: str) -> tuple[dict[str, Any], TextIO]:
    """Check the output files; return the library's keywords, and the stream for the report."""
    from llpverify.files import check_writable, is_stdout

    options = {key: value for key, value in vars(arguments).items() if key != "run"}
    paths = [path for path in map(options.pop, outputs) if path is not None]
    check_writable(paths, inputs=filter(None, [arguments.rows, arguments.totals]))
    return options, sys.stderr if any(map(is_stdout, paths)) else sys.stdout


def run(arguments: argparse.Namespace) -> int:
    from llpverify.reports.model import print_model
    from llpverify.reports.progress import progress
    from llpverify.tabular import fit
    from llpverify.tabular.writing import check_table_name

    options, stream = prepare(arguments, "out", "posterior")
    check_table_name(arguments.posterior or "")
    with progress("Fitting") as update:
        model = fit(**options, posterior=bool(arguments.posterior), progress=update)
    notes = (
        model.posterior.notes + model.posterior.save(arguments.posterior) if model.posterior else []
    )
    model.save(arguments.out)
    print_model(model, notes, [arguments.out, arguments.posterior], stream)
    return 1 if model.warning else 0
