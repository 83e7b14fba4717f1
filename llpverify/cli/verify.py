"""``llpverify verify``."""

import argparse
import json
from typing import Any

from llpverify.cli.arguments import Commands, add_jobs, add_seed


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "verify",
        help="check the paper's statements against the algorithms",
        description="Check the paper's statements against its algorithms, or against your own. "
        "Exits 0 if every claim got its expected verdict, 1 if not, and 2 on a usage error.",
    )
    parser.add_argument(
        "names", nargs="*", metavar="CLAIM", help="an id, a glob, 'Lemma B.2' or F1 (all)"
    )
    parser.add_argument(
        "--level",
        choices=["quick", "full"],
        default="quick",
        help="quick detects a 3%% error in a sampled moment, and full 1%% (quick)",
    )
    add_seed(parser)
    add_jobs(parser)
    parser.add_argument(
        "--implementation", metavar="FILE.py|MODULE", help="run the claims on these functions"
    )
    parser.add_argument(
        "--range",
        choices=["ordinary", "all"],
        default="all",
        help="ordinary leaves out the extreme cases, and allows for single precision (all)",
    )
    parser.add_argument(
        "--as-good-as",
        choices=["printed", "pooled"],
        default="printed",
        help="the version of the paper's algorithm whose error your learner must match (printed)",
    )
    parser.add_argument(
        "--replay", type=_case, metavar="JSON", help="run one case, as a refutation prints it"
    )
    parser.add_argument("--json", metavar="FILE", help="write the results as JSON")
    parser.add_argument("--junit", metavar="FILE", help="write the results as JUnit XML")
    parser.add_argument("--html", metavar="FILE", help="write a self-contained report")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.files import check_writable, write_text
    from llpverify.reports.progress import progress
    from llpverify.reports.verification import render, terminal
    from llpverify.verification import verify

    outputs = {kind: path for kind in ("json", "junit", "html") if (path := vars(arguments)[kind])}
    check_writable(outputs.values(), inputs=filter(None, [arguments.implementation]))
    with progress("Verifying") as update:
        found = verify(
            arguments.names,
            level=arguments.level,
            seed=arguments.seed,
            implementation=arguments.implementation,
            range=arguments.range,
            as_good_as=arguments.as_good_as,
            replay=arguments.replay,
            jobs=arguments.jobs,
            progress=update,
        )
    for kind, path in outputs.items():
        write_text(path, render(found, kind))
    terminal.show_run(found)
    return 0 if found.passed else 1


def _case(text: str) -> Any:
    try:
        return json.loads(text) | {}
    except (ValueError, TypeError):
        raise argparse.ArgumentTypeError(f"must be a JSON object, got {text}") from None
