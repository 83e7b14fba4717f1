"""Turning a task into bytes, with any function that a user defined on the spot."""

import io
import pickle
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import cloudpickle

from llpverify.errors import InputError

_FRESH: dict[type, Any] = {
    type(make()): make for make in (threading.Lock, threading.RLock, threading.local)
}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        """Some of Hypothesis's strategies hold a lock, and the worker needs only a new one."""
        make = _FRESH.get(type(value))
        return (make, ()) if make else super().reducer_override(value)


def pack(task: object, by_value: Iterable[ModuleType] = ()) -> bytes:
    """Pickle a task. What it needs from ``by_value`` goes with it, and is not imported again."""
    with ExitStack() as stack, io.BytesIO() as packed:
        for module in by_value:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(packed).dump(task)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"a claim or learner cannot be sent to a worker process ({error}). "
                "Put it in a file, and give the file's name"
            ) from error
        return packed.getvalue()
