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
    parser.add_argument(
        "--repeats", type=at_least(1), default=25, metavar="N", help="data sets a cell (25)"
    )
    add_sweep_options(parser)
    parser.set_defaults(run=run)


def add_sweep_options(parser: argparse.ArgumentParser) -> None:
    """The options that ``reproduce`` and ``scaling`` share."""
    parser.add_argument(
        "--out",
        required=True,
        metavar="DIR",
        help="for the results and the finished trials; run again to resume",
    )
    add_seed(parser)
    add_jobs(parser)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, not on local processes"
    )


def run(arguments: argparse.Namespace) -> int:
    from llpverify.experiments.reproduce import reproduce
    from llpverify.experiments.sweep import Runner
    from llpverify.experiments.tables import TABLES
    from llpverify.reports.experiments.tables import show_tables, write_tables
    from llpverify.reports.progress import progress

    with progress("Reproducing") as update:
        found = reproduce(
            arguments.table or TABLES,
            repeats=arguments.repeats,
            seed=arguments.seed,
            runner=Runner(arguments.out, arguments.jobs, arguments.scheduler, update),
        )
    write_tables(found, arguments.out)
    show_tables(found, arguments.out)
    return 1 if any(found.trials.failure) else 0
