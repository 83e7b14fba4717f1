"""``llpverify scaling``."""

import argparse

from llpverify.cli.arguments import Commands, at_least
from llpverify.cli.reproduce import add_learners, add_sweep_options
from llpverify.errors import InputError

_BASE = {
    "error": (float, "EPS", "the target error, as a share (0.02)"),
    "dim": (int, "D", "features (10)"),
    "bag_size": (int, "Q", "rows a bag (4)"),
    "positives": (int, "K", "positive rows a bag (1); their share stays as Q varies"),
    "ell": (float, "L", "distance from the mean to the plane, in standard deviations (0)"),
    "condition": (float, "C", "the covariance's largest eigenvalue over its smallest (1)"),
}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "scaling",
        help="measure the bags and the time that a learner needs",
        description="Measure the bags that reach an error with probability 1 - delta, and the time "
        "to fit them, as one setting at a time moves from a base point; then fit exponents. "
        "Exits 1 if a trial failed, and 2 on a usage error.",
    )
    add_learners(parser, "the learners to measure (algorithm4 and llp)")
    parser.add_argument(
        "--vary",
        type=_axis,
        action="extend",
        nargs="+",
        metavar="AXIS[=V,V,...]",
        help="error, dim, bag-size, ell or condition, as in dim=5,10,20; may be repeated (all)",
    )
    base = parser.add_argument_group("the base point")
    for name, (kind, metavar, text) in _BASE.items():
        base.add_argument("--" + name.replace("_", "-"), type=kind, metavar=metavar, help=text)
    parser.add_argument(
        "--delta", type=float, default=0.1, metavar="P", help="the chance of a miss (0.1)"
    )
    parser.add_argument(
        "--repeats", type=at_least(1), metavar="N", help="data sets for each number of bags (5/P)"
    )
    parser.add_argument(
        "--max-bags",
        type=at_least(2),
        metavar="M",
        help="where the search gives up (1e6; 1e10 as printed, 1e4 for random, 2000 for sdp)",
    )
    add_sweep_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.experiments.axes import Point
    from llpverify.experiments.scaling import LEARNERS, scaling
    from llpverify.experiments.sweep import Runner
    from llpverify.reports.experiments.scaling import read_scaling, show_scaling, write_scaling
    from llpverify.reports.progress import progress

    base = {name: value for name in _BASE if (value := vars(arguments)[name]) is not None}
    vary = dict(arguments.vary) if arguments.vary else None
    if vary and len(vary) < len(arguments.vary):
        raise InputError("--vary names an axis twice; list its values once, as in dim=5,10,20")
    read_scaling(arguments.out)  # Refuses, before any work, a folder that cannot be added to.
    with progress("Measuring") as update:
        found = scaling(
            arguments.learner or LEARNERS,
            vary,
            base=Point(**base),
            delta=arguments.delta,
            repeats=arguments.repeats,
            max_bags=arguments.max_bags,
            seed=arguments.seed,
            runner=Runner(
                arguments.out, arguments.jobs, arguments.scheduler, update, arguments.timeout
            ),
        )
    write_scaling(found, arguments.out)
    show_scaling(found, arguments.out)
    return 1 if any(found.trials.failure) else 0


def _axis(text: str) -> tuple[str, list[float] | None]:
    name, has_values, values = text.partition("=")
    try:
        numbers = [float(value) for value in values.split(",")] if has_values else None
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected numbers, as in dim=5,10,20, got {text}"
        ) from None
    return name.strip().lower().replace("-", "_"), numbers
