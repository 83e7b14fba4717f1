"""``llpverify claims``."""

import argparse

from llpverify.cli.arguments import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "claims",
        help="list the claims, or explain some",
        description="List the catalogue of claims, or explain those that are named.",
    )
    parser.add_argument(
        "names", nargs="*", metavar="CLAIM", help="an id, a glob, 'Lemma B.2' or F1"
    )
    parser.add_argument("--claims", metavar="FILE.py|MODULE", help="your own claims")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.claims.suite import PAPER
    from llpverify.engine.catalogue import arrange, flat
    from llpverify.reports.verification import listing

    chosen = arrange(PAPER, arguments.names, arguments.claims)
    if arguments.names:
        listing.explain(PAPER, flat(chosen))
    else:
        listing.show_catalogue(chosen)
    return 0
