"""``llpverify compare``."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llpverify.cli.arguments import Commands, at_least
from llpverify.cli.reproduce import add_learners, add_sweep_options
from llpverify.errors import InputError

if TYPE_CHECKING:
    from llpverify.problems.labelled import LabelledRows

READING = ("label", "positive", "columns", "exclude", "categorical", "decimal", "encoding")
_OPTIONS = ("learners", "data", "bags", "rows", "repeats", "seed", *READING)
_SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+"}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="benchmark learners against the field, or against a saved run",
        description="Score learners on the same data sets and bags, and write CSV, Markdown, LaTeX "
        "and plots. Exits 1 if a trial failed or, with --baseline, if a learner got worse; and 2 "
        "on a usage error.",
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
        help="run the comparison saved there again, test whether a learner got worse, and write "
        "junit.xml",
    )
    add_sweep_options(parser)
    add_file_options(parser)
    parser.set_defaults(run=run, seed=None)  # Left unset, it can come from the baseline.


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """The options ``READING``."""
    files = parser.add_argument_group("your own file")
    files.add_argument("--label", metavar="COLUMN", help="the column with each row's label")
    files.add_argument("--positive", metavar="VALUE", help="the label that counts as positive")
    files.add_argument("--columns", **_SEVERAL, metavar="COLUMN", help="the only features")
    files.add_argument(
        "--exclude", **_SEVERAL, metavar="COLUMN", help="columns that are no features"
    )
    files.add_argument("--categorical", **_SEVERAL, metavar="COLUMN", help="numbers that are codes")
    files.add_argument("--decimal", choices=".,", metavar="MARK", help="the decimal mark")
    files.add_argument("--encoding", metavar="NAME", help="the text encoding, such as cp1252")


def run(arguments: argparse.Namespace) -> int:
    from llpverify.experiments.compare import compare, find_regressions
    from llpverify.experiments.sweep import Runner
    from llpverify.files import check_writable
    from llpverify.reports.compare import folder
    from llpverify.reports.progress import progress

    given = vars(arguments) | {"learners": arguments.learner}
    options = {name: given[name] for name in _OPTIONS if given[name] is not None}
    baseline, out = None, Path(arguments.out)
    if arguments.baseline is not None:
        baseline = folder.read_comparison(arguments.baseline)
        if out.exists() and out.samefile(arguments.baseline):
            raise InputError("--out would replace the baseline; give another folder")
        options = _as_saved(baseline.settings, options)
    reading = {name: options.pop(name) for name in READING if name in options}
    tables = read_files(options.get("data", []), options.get("bags", []), reading)
    check_writable([out / name for name in [*folder.FILES, folder.JUNIT]], inputs=tables)
    for name, table in tables.items():
        if baseline and baseline.settings["digests"].get(name, table.digest) != table.digest:
            raise InputError(f"{name} has changed since the baseline was saved; save a new one")

    with progress("Comparing") as update:
        runner = Runner(out, arguments.jobs, arguments.scheduler, update, arguments.timeout)
        found = compare(**options, tables=tables, runner=runner)
    found.settings.update(reading)
    tests = find_regressions(baseline.scores, found.scores) if baseline else []
    folder.write_comparison(found, tests, out)
    folder.show_comparison(found, tests, out)
    return int(any(test.findings for test in tests) if baseline else any(found.scores.failure))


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

    paths = [name for name in data if not is_built_in(name)]
    paths = [name for name in paths if Path(name).suffix or Path(name).exists()]
    if not paths:
        if reading and all(map(is_built_in, data)):
            raise InputError(f"--{min(reading)} is for your own file, and --data names none")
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
