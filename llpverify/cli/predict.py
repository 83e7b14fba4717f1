"""``llpverify predict``: label the rows of a table with a fitted model."""

import argparse

from llpverify.cli.arguments import Commands
from llpverify.cli.fit import TABLE, add_spelling


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "predict",
        help="label rows with a model from fit",
        description="Copy a table and add the 0/1 column 'prediction' and its probability. "
        "Exits with 1 if the training data did not determine the model.",
    )
    parser.add_argument("model", metavar="MODEL.json", help="written by llpverify fit")
    parser.add_argument("rows", metavar="ROWS", help=f"{TABLE} with its columns")
    parser.add_argument(
        "--out", required=True, metavar="PREDICTIONS", help="a .csv, .tsv or .parquet file to write"
    )
    add_spelling(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.files import check_writable
    from llpverify.reports.model import print_predictions
    from llpverify.tabular import Model, predict

    check_writable([arguments.out], inputs=[arguments.model, arguments.rows])
    model = Model.load(arguments.model)
    result = predict(model, arguments.rows, decimal=arguments.decimal, encoding=arguments.encoding)
    notes = result.save(arguments.out)
    print_predictions(result, notes, arguments.out)
    return 1 if result.warning else 0
