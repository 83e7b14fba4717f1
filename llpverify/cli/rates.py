"""``llpverify rates``: each subgroup's rate, from head counts and the bags' totals."""

import argparse

from llpverify.cli.arguments import Commands, add_seed
from llpverify.cli.fit import TABLE, add_columns, add_spelling, add_totals, prepare


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "rates",
        help="estimate each subgroup's rate from the totals of areas",
        description="Estimate the share of each subgroup that is positive, with a 95% interval "
        "and the bounds that the counts alone prove.",
    )
    parser.add_argument("rows", metavar="ROWS", help=f"{TABLE}, one line a person, cell or area")
    add_columns(parser, "--groups", "for one line an area: each group's head count")
    add_columns(parser, "--by", "for one line a person or cell: its group")
    add_totals(parser, needs_bag=False)
    parser.add_argument(
        "--size",
        metavar="COLUMN",
        help="with --groups: all the area's people, if the groups leave some out or are shares",
    )
    parser.add_argument("--out", metavar="RATES.csv", help="write the table")
    parser.add_argument("--plot", metavar="RATES.png", help="draw it, as .png, .svg or .pdf")
    add_columns(parser, "--covariates", "further columns that may explain the totals (none)")
    add_columns(parser, "--categorical", "covariates to read as categories")
    add_spelling(parser)
    add_seed(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.reports.progress import progress
    from llpverify.reports.rates import check_picture_name, print_rates, save_picture
    from llpverify.tabular import rates
    from llpverify.tabular.writing import check_table_name

    options, stream = prepare(arguments, "out", "plot")
    check_table_name(arguments.out or "")
    if arguments.plot:
        check_picture_name(arguments.plot)
    with progress("Fitting") as update:
        result = rates(**options, progress=update)
    if arguments.plot:
        save_picture(result, arguments.plot)
    notes = result.save(arguments.out) if arguments.out else []
    print_rates(result, notes, [arguments.out, arguments.plot], stream)
    return 0
