"""``llpverify plan``."""

import argparse
from functools import partial

from llpverify.cli.arguments import Commands, at_least
from llpverify.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "plan",
        help="how many bags a target error needs, or what error some bags give",
        description="How many bags the paper's algorithms and LLPClassifier need for a target "
        "error on Gaussian rows, or what error a number of bags gives. Write shares as 0.05 or 5%.",
    )
    add = parser.add_argument
    add("--dim", type=at_least(2), required=True, metavar="D", help="features in a row")
    add("--bag-size", type=at_least(2), required=True, metavar="Q", help="rows in a bag")
    counts = parser.add_mutually_exclusive_group(required=True).add_argument
    counts("--positives", type=at_least(1), metavar="K", help="positive rows in every bag")
    counts("--iid", action="store_true", help="bags of independent rows, whose counts vary")
    given = parser.add_mutually_exclusive_group(required=True).add_argument
    given("--error", type=share, metavar="EPS", help="share of new rows that may be mislabelled")
    given("--bags", type=at_least(1), metavar="M", help="the bags you have; finds the error")
    add("--confidence", type=share, default=0.95, metavar="P", help="chance to reach it (0.95)")
    classes = parser.add_mutually_exclusive_group().add_argument
    classes(
        "--positive-rate",
        type=share,
        metavar="P",
        help="share of positives among new rows, which need not be K/Q (0.5)",
    )
    classes("--ell", type=float, metavar="L", help="the same as the paper's ell: P = 1 - Phi(L)")
    add(
        "--algorithm",
        type=int,
        choices=[2, 3, 4],
        help="4: any Gaussian and halfspace; 2: both centred; 3: also Sigma = I and K != Q/2 (4)",
    )
    add("--printed", action="store_true", help="one row and one pair a bag, as the paper has it")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from llpverify.reports.plan import describe
    from theory._domain import DomainError
    from theory.sharp import plan

    if arguments.iid and (arguments.algorithm or arguments.printed):
        raise InputError("the paper's algorithms need --positives; --iid is for LLPClassifier")
    plan_for = partial(
        plan,
        arguments.error,
        arguments.dim,
        arguments.bag_size,
        arguments.positives,
        bags=arguments.bags,
        ell=arguments.ell,
        positive_rate=arguments.positive_rate,
        confidence=arguments.confidence,
    )
    try:
        plans = [plan_for(algorithm="LLPClassifier")]
        if not arguments.iid:
            plans.insert(
                0, plan_for(algorithm=arguments.algorithm or 4, pooled=not arguments.printed)
            )
    except DomainError as error:
        raise InputError(error) from error
    print(describe(*plans))
    return 0


def share(text: str) -> float:
    """An argparse type for a fraction or a percentage."""
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(f"must be between 0 and 1, like 0.05 or 5%, got {text}")
    return value
