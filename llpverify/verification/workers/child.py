"""The inside of a worker: read a task, run it, and send back its value or its exception."""

import faulthandler
import mmap
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from llpverify.verification import activity


def serve() -> None:
    """Run tasks until the input ends. The program's one argument is the file of its activity."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    faulthandler.enable(all_threads=False)  # A crash in compiled code prints its Python lines.
    # The pipes move aside, so that a user's code can neither read a task nor print into a reply.
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    record = Path(sys.argv.pop())
    with record.open("r+b") as file:
        activity.share(mmap.mmap(file.fileno(), activity.SIZE))
    with suppress(OSError):  # Both sides have it open, so a killed parent leaves nothing behind.
        record.unlink()
        record.parent.rmdir()
    while tasks.peek(1):
        replies.write(_reply(pickle.load(tasks)))
        replies.flush()


def _reply(task: bytes) -> bytes:
    try:
        return pickle.dumps(pickle.loads(task)())
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps(error)
    finally:
        sys.stderr.flush()
