"""``llpverify reproduce``."""

import argparse

from llpverify.cli.arguments import Commands, add_jobs, add_seed, at_least


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "reproduce",
        help="run the paper's Tables 1 to 12 again",
        description="Run the experiments of Section 6 and Appendix F, and write CSV, Markdown, "
        "LaTeX and plots. Exits 1 if a trial failed, and 2 on a usage error.",
    )
    parser.add_argument(
        "--table",
        type=int,
        choices=range(1, 13),
        action="extend",
        nargs="+",
        metavar="N",
        help="a table from 1 to 12; may be repeated (all)",
    )
    add_learners(parser, "adds a column to every table")
    parser.add_argument(
        "--repeats", type=at_least(1), default=25, metavar="N", help="data sets a cell (25)"
    )
    add_sweep_options(parser)
    parser.set_defaults(run=run)


def add_learners(parser: argparse.ArgumentParser, purpose: str) -> None:
    """``--learner``, which names entries of the one registry."""
    parser.add_argument(
        "--learner",
        action="extend",
        nargs="+",
        metavar="[NAME=]LEARNER",
        help=f"{purpose}. Yours as FILE.py:OBJECT or MODULE:OBJECT, or a built-in one such as llp, "
        "algorithm4, algorithm2-printed, sdp or supervised (an unknown name lists them all)",
    )


def add_sweep_options(parser: argparse.ArgumentParser) -> None:
    """The options that every command that runs a sweep has."""
    parser.add_argument(
        "--out",
        required=True,
        metavar="DIR",
        help="for the results and the finished trials; run again to resume",
    )
    add_seed(parser)
    add_jobs(parser)
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="the longest that one fit may take (600 for your own learner; no limit for ours)",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, not on local processes"
    )


def run(arguments: argparse.Namespace) -> int:
    from llpverify.experiments.reproduce import reproduce
    from llpverify.experiments.sweep import Runner
    from llpverify.experiments.tables import TABLES
    from llpverify.reports.experiments.tables import read_tables, show_tables, write_tables
    from llpverify.reports.progress import progress

    read_tables(arguments.out)  # Refuses, before any work, a folder that cannot be added to.
    with progress("Reproducing") as update:
        found = reproduce(
            arguments.table or TABLES,
            learners=arguments.learner or (),
            repeats=arguments.repeats,
            seed=arguments.seed,
            runner=Runner(
                arguments.out, arguments.jobs, arguments.scheduler, update, arguments.timeout
            ),
        )
    write_tables(found, arguments.out)
    show_tables(found, arguments.out)
    return 1 if any(found.trials.failure) else 0
