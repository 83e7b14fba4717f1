"""``llpverify history``."""

import argparse
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from llpverify.cli.arguments import Commands, add_seed, at_least
from llpverify.cli.compare import READING, add_file_options, read_files
from llpverify.errors import InputError

DATA, RULES, ROWS = ["gaussian", "noisy"], ["skewed:8", "fixed:1/4"], 2000


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "history",
        help="track your learner over the commits of its git repository",
        description="Measure a learner's error, time and bags needed at each commit, and name the "
        "commits that changed them. Exits 0 only if the newest commit is shown to be no worse than "
        "the oldest, 1 if it is not, and 2 on a usage error.",
    )
    add, count = parser.add_argument, at_least(2)
    several: dict[str, Any] = {"action": "extend", "nargs": "+"}
    add("span", metavar="RANGE", nargs="?", default="HEAD", help="such as main..HEAD (all of HEAD)")
    add("--learner", **several, required=True, help="[NAME=]FILE.py:OBJECT or MODULE:OBJECT")
    add(
        "--data",
        **several,
        metavar="NAME",
        help="data sets or files, as in compare (gaussian noisy)",
    )
    add("--bags", **several, metavar="RULE", help="as in compare (skewed:8, or else fixed:1/4)")
    add("--rows", type=count, metavar="N", help="training rows, as in compare (2000)")
    add("--steps", type=count, metavar="N", help="start from N commits, and bisect changes (all)")
    add("--error", type=float, metavar="SHARE", help="the error that bags_needed must reach")
    add("--repeats", type=count, default=4096, metavar="N", help="the most data sets a cell (4096)")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="the limit of a fit (600)")
    add("--jobs", type=at_least(1), default=1, metavar="N", help="processes for each commit (1)")
    add("--out", required=True, metavar="DIR", help="for the results; run again to resume")
    add_seed(parser)
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(given: argparse.Namespace) -> int:
    from llpverify.experiments.compare.scenarios import make_scenarios
    from llpverify.experiments.history.git import Repository
    from llpverify.experiments.history.measuring import Bench
    from llpverify.experiments.history.walk import Walk
    from llpverify.reports.history import folder
    from llpverify.reports.progress import progress

    if not given.timeout > 0 or not (given.error is None or 0 < given.error < 0.5):
        raise InputError("--timeout must be positive, and --error a share between 0 and 0.5")
    repository, out = Repository(Path.cwd()), Path(given.out)
    span, learners = repository.span(given.span), _learners(given.learner, repository.root)
    reading = {name: value for name in READING if (value := getattr(given, name)) is not None}
    data, rows = given.data or DATA, given.rows or (None if given.data else ROWS)
    tables = read_files(data, given.bags or [], reading)
    rules = [given.bags] if given.bags else [[rule] for rule in RULES]
    choices = [make_scenarios(data, each, rows, tables) for each in rules]
    for cell in choices[0]:
        cell.draw(0, given.seed)  # A rule that does not fit the data is no fault of a commit.
    folder.prepare(out, tables)
    tracks = {}
    for name, learner in learners.items():
        bench = Bench(repository, learner, out, given.seed, given.jobs, given.timeout)
        with closing(bench), progress(f"Measuring {name}") as update:
            walk = Walk(bench, span, choices, given.steps, given.repeats, given.error, update)
            tracks[name] = walk.run()
    folder.report(tracks, repository, span, out)
    return 0 if all(track.passes for track in tracks.values()) else 1


def _learners(texts: list[str], root: Path) -> dict[str, str]:
    """Each learner's SOURCE:OBJECT by its name, with a file's path from the current folder."""
    from llpverify.experiments.learners import named

    learners = {}
    for name, text in map(named, texts):
        source, _, attribute = text.rpartition(":")
        if source.endswith(".py"):
            file = Path(source).parent.resolve() / Path(source).name
            source = os.path.relpath(file) if file.is_relative_to(root) else ""
        if not source or not attribute.isidentifier():
            raise InputError(f"{text!r} is not FILE.py:OBJECT or MODULE:OBJECT in {root}")
        learners[name or text] = f"{source}:{attribute}"
    if len(learners) < len(texts):
        raise InputError(f"give learners with different names, got {texts}")
    return learners
