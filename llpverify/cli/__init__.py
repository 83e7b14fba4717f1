"""The ``llpverify`` command: parse, call, print.

Each module in ``COMMANDS`` has ``register(commands)``, which adds its parser and sets ``run``.
It imports the library inside ``run``, so that ``--help`` loads no numerical package.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

COMMANDS = ["verify", "claims", "plan", "reproduce", "scaling", "fit", "predict"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code; bad input gives a message and code 2."""
    parser = argparse.ArgumentParser(
        prog="llpverify",
        description="Verify, benchmark and use PAC learning of halfspaces from label proportions.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"llpverify.cli.{name}").register(commands)
    arguments = parser.parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except (ValueError, OSError) as error:
        print(f"llpverify: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("llpverify: interrupted", file=sys.stderr)
        return 130
