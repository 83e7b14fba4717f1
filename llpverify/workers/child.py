"""The inside of a worker: read a task, run it, and send back its value or its exception."""

import faulthandler
import mmap
import os
import pickle
import signal
import sys
import traceback
from contextlib import chdir, suppress
from pathlib import Path

from llpverify.workers import activity


def serve(record: Path) -> None:
    """Run tasks until the input ends. ``record`` is the file of this worker's activity."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    # The pipes move aside, so that a user's code can neither read a task nor print into a reply.
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    del sys.argv[1:]
    descriptor = os.open(record, os.O_RDWR | os.O_APPEND)
    activity.share(mmap.mmap(descriptor, activity.SIZE))
    faulthandler.enable(descriptor, all_threads=False)  # A crash adds its stack to the file.
    with suppress(OSError):  # Both sides have it open, so a killed parent leaves nothing behind.
        record.unlink()
        record.parent.rmdir()
    while tasks.peek(1):
        activity.examining("")
        replies.write(_reply(pickle.load(tasks)))
        replies.flush()


def _reply(task: bytes) -> bytes:
    try:
        with chdir(Path.cwd()):  # The next task finds its files, wherever this one went.
            return pickle.dumps(pickle.loads(task)())
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps(error)
    finally:
        sys.stderr.flush()
