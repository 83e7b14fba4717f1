"""``llpverify compare``."""

import argparse
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llpverify.cli.arguments import Commands, at_least
from llpverify.cli.reproduce import add_learners, add_sweep_options
from llpverify.errors import InputError

if TYPE_CHECKING:
    from llpverify.problems.labelled import LabelledRows

READING = (
    "label",
    "positive",
    "meanings",
    "sum_lines",
    "columns",
    "exclude",
    "categorical",
    "decimal",
    "encoding",
)
_OPTIONS = ("learners", "data", "bags", "rows", "repeats", "seed", *READING)
_SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+"}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="benchmark learners against the field, or against a saved run",
        description="Score learners on the same data sets and bags, and write CSV, Markdown, LaTeX "
        "and plots. Exits 1 if a trial failed or, with --baseline, unless every learner is shown "
        "to be no worse; and 2 on a usage error.",
    )
    add_learners(parser, "whom to compare; all (the default) is every built-in one that applies")
    parser.add_argument(
        "--data",
        **_SEVERAL,
        metavar="NAME",
        help="your own labelled CSV or Parquet file; a collection (paper, synthetic, bundled, "
        "real); or one data set, such as digits or noisy:50 (heavy-tailed, noisy, breast-cancer "
        "and digits)",
    )
    parser.add_argument(
        "--bags",
        **_SEVERAL,
        metavar="RULE",
        help="random:Q, skewed:Q or fixed:K/Q for Q rows a bag, clusters:M for M bags, "
        "column:NAME, or paper (the data's own groups, or else random:4, 16, 64, skewed:16 "
        "and clusters:20)",
    )
    parser.add_argument("--repeats", type=at_least(1), metavar="N", help="data sets a cell (5)")
    parser.add_argument(
        "--rows",
        type=at_least(1),
        metavar="N",
        help="training rows to draw for synthetic data (2000), and the most to use of other data",
    )
    parser.add_argument(
        "--baseline",
        metavar="DIR",
        help="run the comparison saved there again, judge each learner against it, and write "
        "junit.xml",
    )
    for name, what in [("margin", "each loss (10%%)"), ("time-margin", "time (50%%)")]:
        parser.add_argument(
            f"--{name}", type=share, metavar="RISE", help=f"the rise to rule out in {what}"
        )
    add_sweep_options(parser)
    add_file_options(parser)
    parser.set_defaults(run=run, seed=None)  # Left unset, it can come from the baseline.


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """The options ``READING``."""
    files = parser.add_argument_group("your own file")
    files.add_argument("--label", metavar="COLUMN", help="the column with each row's label")
    files.add_argument("--positive", metavar="VALUE", help="the label that counts as positive")
    files.add_argument(
        "--code",
        dest="meanings",  # In the saved settings, "code" is the digest of our source.
        nargs=2,
        action="append",
        metavar=("CELL", "MEANING"),
        help="what a label stands for; --code NA unknown leaves those rows out",
    )
    files.add_argument("--sum-lines", choices=["drop", "keep"], help="for lines of totals")
    files.add_argument("--columns", **_SEVERAL, metavar="COLUMN", help="the only features")
    files.add_argument(
        "--exclude", **_SEVERAL, metavar="COLUMN", help="columns that are no features"
    )
    files.add_argument("--categorical", **_SEVERAL, metavar="COLUMN", help="numbers that are codes")
    files.add_argument("--decimal", choices=".,", metavar="MARK", help="the decimal mark")
    files.add_argument("--encoding", metavar="NAME", help="the text encoding, such as cp1252")


def share(text: str) -> float:
    """An argparse type for a rise, as 0.1 or 10%. A bare 10 could mean either."""
    rise = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < rise < (math.inf if text.endswith("%") else 1):
        raise argparse.ArgumentTypeError(f"give a rise above 0, as in 0.1 or 150%, got {text}")
    return rise


def run(arguments: argparse.Namespace) -> int:
    from llpverify.experiments.compare import compare, regressions
    from llpverify.experiments.paired import MARGIN, TIME_MARGIN
    from llpverify.experiments.sweep import Runner
    from llpverify.files import check_writable
    from llpverify.reports.compare import folder
    from llpverify.reports.compare.regressions import as_a_baseline, scope
    from llpverify.reports.progress import progress

    given = vars(arguments) | {"learners": arguments.learner}
    options = {name: given[name] for name in _OPTIONS if given[name] is not None}
    baseline, out = None, Path(arguments.out)
    if arguments.baseline is not None:
        if out.exists() and Path(arguments.baseline).exists() and out.samefile(arguments.baseline):
            raise InputError("--out would replace the baseline; give another folder")
        folder.begin_judging(out)
        baseline = folder.read_comparison(arguments.baseline)
        options = _as_saved(baseline.settings, options)
    reading = {name: options.pop(name) for name in READING if name in options}
    tables = read_files(options.get("data", []), options.get("bags", []), reading)
    check_writable([out / name for name in [*folder.FILES, folder.JUNIT]], inputs=tables)
    for name, table in tables.items():
        if baseline and baseline.settings["digests"].get(name, table.digest) != table.digest:
            raise InputError(f"{name} has changed since the baseline was saved; save a new one")

    with progress("Comparing") as update:
        kept = None if baseline else out  # A kept trial cannot see a change outside the code.
        runner = Runner(kept, arguments.jobs, arguments.scheduler, update, arguments.timeout)
        found = compare(**options, tables=tables, runner=runner, twice=not baseline)
    found.settings.update(reading)
    margins = arguments.margin or MARGIN, arguments.time_margin or TIME_MARGIN
    tests = []
    if baseline:
        tests = regressions.find_regressions(*regressions.in_common(baseline, found), *margins)
    notes = scope(baseline, tests, *margins) if baseline else as_a_baseline(found, margins[0])
    folder.show_comparison(found, tests, f"{notes}\n{folder.write_comparison(found, tests, out)}")
    return int(any(test.findings for test in tests) or any(found.scores.failure))


def _as_saved(settings: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The baseline's options. The user may change which trials run, but not what a trial is."""
    for name in ("seed", "rows"):
        if given.get(name, settings[name]) != settings[name]:
            raise InputError(
                f"the baseline was saved with another --{name}, so its data sets would differ. "
                f"Leave --{name} out"
            )
    return {name: settings[name] for name in _OPTIONS if name in settings} | given


def read_files(
    data: list[str], rules: list[str], reading: dict[str, Any]
) -> dict[str, LabelledRows]:
    """The entries of ``--data`` that are files, by the name that they were given under."""
    from llpverify.experiments.compare.scenarios import is_built_in
    from llpverify.reports.text import printable

    reading = {"code" if name == "meanings" else name: value for name, value in reading.items()}
    paths = [name for name in data if not is_built_in(name)]
    paths = [name for name in paths if Path(name).suffix or Path(name).exists()]
    if not paths:
        if reading and all(map(is_built_in, data)):
            option = min(reading).replace("_", "-")
            raise InputError(f"--{option} is for your own file, and --data names none")
        return {}
    from llpverify.tabular.labelled import read_labelled

    if "label" not in reading:
        raise InputError(f"name the column of {paths[0]} that holds the labels, with --label")
    groups = [rule.partition(":")[2] for rule in rules if rule.lower().startswith("column:")]
    tables = {}
    for path in paths:
        tables[path], notes = read_labelled(path, groups=groups, **reading)
        for note in notes:
            print(printable(f"{path}: {note}"), file=sys.stderr)
    return tables
