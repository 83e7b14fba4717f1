"""``llpverify fit``: learn to label rows from the totals of their bags."""

import argparse

from llpverify.cli.arguments import Commands, add_seed


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "fit",
        help="learn a classifier from your rows and their bags' totals",
        description="Learn to label rows from the number or share of positives in each bag. "
        "Exits with 1 if the data do not determine the model.",
    )
    parser.add_argument("rows", metavar="ROWS", help="a CSV or Parquet file, one line a row")
    parser.add_argument("--bag", required=True, metavar="COLUMN", help="the id of the row's bag")
    total = parser.add_mutually_exclusive_group(required=True)
    for name, text in (
        ("--proportion", "the bag's share of positives, as 0.35 or 35%%"),
        ("--percent", "the same share, as 35"),
        ("--count", "the bag's number of positives"),
    ):
        total.add_argument(name, metavar="COLUMN", help=text)
    parser.add_argument(
        "--totals", metavar="BAGS", help="a second file with the totals, one line a bag"
    )
    parser.add_argument("--out", required=True, metavar="MODEL.json", help="the model to write")
    for name, text in (
        ("--columns", "use only these as features (default: all that can be)"),
        ("--exclude", "never use these as features"),
        ("--categorical", "read these as categories, whatever they hold"),
    ):
        parser.add_argument(
            name, nargs="+", action="extend", default=[], metavar="COLUMN", help=text
        )
    add_spelling(parser)
    add_seed(parser)
    parser.set_defaults(run=run)


def add_spelling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help="the decimal mark, . or , (needed only where the file leaves it open)",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of CSV files (utf-8)")


def run(arguments: argparse.Namespace) -> int:
    from llpverify.files import check_writable
    from llpverify.reports.model import print_model
    from llpverify.reports.progress import progress
    from llpverify.tabular import fit

    options = {key: value for key, value in vars(arguments).items() if key not in ("run", "out")}
    check_writable([arguments.out], inputs=filter(None, [arguments.rows, arguments.totals]))
    with progress("Fitting") as update:
        model = fit(**options, progress=update)
    model.save(arguments.out)
    print_model(model, arguments.out)
    return 1 if model.warning else 0
