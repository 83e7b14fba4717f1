"""``llpverify verify``."""

import argparse
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import all_suffixes
from pathlib import Path

from llpverify.cli.arguments import Commands, add_jobs, add_seed
from llpverify.errors import InputError

REPORTS = ("json", "junit", "html")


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
        help="quick detects an error of 10%% or less in every sampled value, and full 3%% (quick)",
    )
    add_seed(parser)
    add_jobs(parser)
    parser.add_argument(
        "--implementation", metavar="FILE.py|MODULE", help="run the claims on these functions"
    )
    parser.add_argument(
        "--claims", metavar="FILE.py|MODULE", help="run these claims in place of the catalogue"
    )
    parser.add_argument(
        "--range",
        choices=["ordinary", "all"],
        default="all",
        help="ordinary leaves out the extreme cases, and allows for single precision (all)",
    )
    parser.add_argument(
        "--as-good-as",
        choices=["auto", "printed", "pooled"],
        default="auto",
        help="the version of the paper's algorithm whose error your learner must match; "
        "auto takes the one that it meets on an easy problem (auto)",
    )
    parser.add_argument("--replay", metavar="CASE", help="run one case, as a refutation prints it")
    parser.add_argument("--long", action="store_true", help="list every claim, not one screen")
    parser.add_argument("--json", metavar="FILE", help="write the results as JSON")
    parser.add_argument("--junit", metavar="FILE", help="write the results as JUnit XML")
    parser.add_argument("--html", metavar="FILE", help="write a self-contained report")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.engine.replay import parse_case
    from llpverify.files import is_stdout, write_text
    from llpverify.reports.progress import progress
    from llpverify.reports.verification import render, terminal
    from llpverify.verification import Interrupted, verify

    outputs = {kind: path for kind in REPORTS if (path := vars(arguments)[kind])}
    _check_outputs(list(outputs.values()), [arguments.implementation, arguments.claims])
    try:
        with progress("Verifying") as update, _sigterm_as_ctrl_c():
            found = verify(
                arguments.names,
                level=arguments.level,
                seed=arguments.seed,
                implementation=arguments.implementation,
                claims=arguments.claims,
                range=arguments.range,
                as_good_as=arguments.as_good_as,
                replay=None if arguments.replay is None else parse_case(arguments.replay),
                jobs=arguments.jobs,
                progress=update,
            )
    except Interrupted as stop:
        found = stop.run
    try:
        for kind, path in outputs.items():
            write_text(path, render(found, kind))
    finally:  # A full disk must not cost the verdicts.
        terminal.show_run(found, long=arguments.long, stderr=any(map(is_stdout, outputs.values())))
    return 130 if found.interrupted else 0 if found.passed else 1


def _check_outputs(outputs: list[str], sources: list[str | None]) -> None:
    """No report replaces a module, since a user's code may import any of them at any time."""
    from llpverify.files import check_writable

    check_writable(outputs, inputs=[s for s in sources if s and Path(s).is_file()])
    for path in map(Path, outputs):
        suffixes = {path.suffix.lower(), path.resolve().suffix.lower()}
        if path.exists() and suffixes & {*all_suffixes(), ".pyx"}:
            raise InputError(f"cannot write {path}: it is a Python module, and may be an input")


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """A CI system that cancels a job sends SIGTERM, and should get the verdicts so far too."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield
