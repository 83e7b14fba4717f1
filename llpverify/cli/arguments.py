"""Argument types and options that several commands share."""

import argparse
from collections.abc import Callable

type Commands = argparse._SubParsersAction[argparse.ArgumentParser]


def at_least(least: int) -> Callable[[str], int]:
    """An argparse type for whole numbers from ``least`` up."""

    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}, got {text}")
        return int(text)

    return integer


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=at_least(0), default=0, metavar="N", help="source of all randomness (0)"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=at_least(1),
        metavar="N",
        help="worker processes (one a core); results do not depend on it",
    )
