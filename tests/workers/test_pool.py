import os
import sys
from functools import partial

import pytest

from llpverify.workers import activity, pool
from llpverify.workers.loading import load_module
from llpverify.workers.pool import Pool

USERS_CODE = """
import multiprocessing, subprocess, sys, time
from concurrent.futures import ProcessPoolExecutor

def square(x):
    return x * x

def in_a_pool(method):
    if method == "joblib":
        from joblib import Parallel, delayed
        return Parallel(2)(delayed(square)(x) for x in (2, 3))
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as own:
        return list(own.map(square, (2, 3)))

def in_another_python():
    code = "import os; print(os.environ.get('PYTHONPATH'))"
    return subprocess.check_output([sys.executable, "-S", "-c", code], text=True).strip()

def sleep():
    time.sleep(600)

def poll():
    while True:
        time.sleep(0.01)

def spin():
    while True:
        pass
"""


@pytest.fixture
def call(tmp_path):
    """A task that calls a function of a user's file, whose name no import statement could use."""
    (file := tmp_path / "my.code.py").write_text(USERS_CODE)

    def run(name, *arguments):
        function = getattr(load_module(str(file)), name)
        with activity.calling(name):
            return function(*arguments)

    return lambda *arguments: partial(run, *arguments)


def test_a_users_code_may_start_processes_of_any_kind(call, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    methods = ["spawn", "joblib", *(["fork", "forkserver"] if sys.platform == "linux" else [])]
    tasks = {method: call("in_a_pool", method) for method in methods}
    with Pool(1, lambda _: 600) as workers:
        found = dict(workers.run(tasks | {"other": call("in_another_python")}))
    assert found == {method: [4, 9] for method in methods} | {"other": "None"}


@pytest.mark.parametrize("has_proc", [True, False])
def test_every_kind_of_hang_is_stopped_and_the_next_task_runs(call, monkeypatch, has_proc):
    if not has_proc:  # As on macOS and Windows.
        monkeypatch.setattr(pool, "queued", lambda pid: 0.0)
    monkeypatch.setattr(pool, "POLL_SECONDS", 0.02)
    tasks = {name: call(name) for name in ("sleep", "poll", "spin")}
    tasks |= {"crash": partial(os._exit, 7), "fine": partial(abs, -1)}
    with Pool(1, lambda function: 0.05 if function else 600) as workers:
        *hung, crashed, fine = (value for _, value in workers.run(tasks))
    assert [(loss.doing.function, loss.what) for loss in hung] == [
        (name, "did not return in 0.05 s") for name in ("sleep", "poll", "spin")
    ]
    assert (crashed.what, fine) == ("ended the process with exit code 7", 1)


def test_the_wait_for_a_processor_does_not_count(monkeypatch):
    monkeypatch.setattr(pool, "queued", lambda pid: pool.time.monotonic())
    with Pool(1, lambda _: 0.01) as workers:
        assert dict(workers.run({"": partial(pool.time.sleep, 0.5)})) == {"": None}
