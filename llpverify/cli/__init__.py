"""The ``llpverify`` command: parse, call, print.

Each module in ``COMMANDS`` has ``register(commands)``, which adds its parser and sets ``run``.
It imports the library inside ``run``, so that ``--help`` loads no numerical package.
"""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from llpverify.errors import InputError

COMMANDS = [
    "verify",
    "claims",
    "plan",
    "reproduce",
    "scaling",
    "compare",
    "history",
    "tabular",
]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code.

    Codes 0 and 1 are the command's own answer. Bad input or too little memory gives 2, a bug in
    llpverify 3, Ctrl-C 130, and a reader that closed the pipe 141.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every encoding has the paper's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _parser().parse_args(argv)
        code = int(arguments.run(arguments))
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 141
    except MemoryError as error:
        return _fail(2, f"error: out of memory. {error}".strip())
    except (InputError, OSError) as error:
        return _fail(2, f"error: {error}")
    except KeyboardInterrupt:
        return _fail(130, "interrupted")
    except Exception:
        traceback.print_exc()
        return _fail(3, "internal error: this is a bug, and the lines above show where")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="llpverify",
        description="Verify, benchmark and use PAC learning of halfspaces from label proportions.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"llpverify.cli.{name}").register(commands)
    return parser


def _fail(code: int, message: str) -> int:
    print(f"llpverify: {message}", file=sys.stderr)
    return code
