"""Real workers: a Dask cluster on the loopback address, and a command that a user stops."""

import os
import signal
import socket
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

from llpverify.cli import main
from llpverify.experiments.store import FILE_NAME
from llpverify.experiments.sweep import SERIAL, Runner

DIES_ONCE = """
try:
    (HERE / "doomed").rename(HERE / "died")
    os.kill(os.getppid(), 9)  # The Dask worker.
    time.sleep(600)
except FileNotFoundError:
    pass
"""


def test_a_cluster_gives_the_serial_results_even_if_a_worker_is_lost(
    tmp_path, own_learner, trials, scores
):
    distributed = pytest.importorskip("distributed")
    wanted = trials(own_learner(DIES_ONCE), "algorithm4-printed", "random", repeats=4)
    serial = scores(SERIAL.run(wanted))
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path,
    ) as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        workers = set(cluster.scheduler.workers)
        (tmp_path / "doomed").touch()
        assert scores(runner.run(wanted)) == serial
        assert (tmp_path / "died").exists()
        assert len(workers - set(cluster.scheduler.workers)) == 1
        (crashed,) = runner.run(trials(own_learner("os._exit(1)", "fatal"), repeats=1)).values()
        assert "exit code 1" in crashed.failure
        cluster.scheduler.allowed_failures = 0
        (tmp_path / "doomed").touch()
        with pytest.raises(ChildProcessError, match="Dask workers keep dying"):
            runner.run(wanted[:1])


def test_an_address_without_a_scheduler_is_an_error(trials):
    dask = pytest.importorskip("dask")

    with socket.socket() as own, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        own.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        with pytest.raises(OSError, match=address):
            Runner(scheduler=address).run(trials("algorithm4"))


STALLS = """
if len(bags) > 40 and (HERE / "stall").exists():
    (HERE / "stalled").touch()
    time.sleep(300)
"""


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_a_stopped_sweep_resumes_to_the_same_result(tmp_path, own_learner, monkeypatch):
    command = ["scaling", "--learner", own_learner(STALLS), "--dim", "3", "--repeats", "10"]
    command += ["--vary", "error=0.1,0.2", "--out"]
    (tmp_path / "stall").touch()
    for how in ("Ctrl-C", "kill -9"):
        (tmp_path / "stalled").unlink(missing_ok=True)
        with subprocess.Popen(
            [sys.executable, "-m", "llpverify", *command, tmp_path / "cut", "--jobs", "2"],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                wait_for(lambda: (tmp_path / "stalled").exists() or process.poll() is not None)
                workers = psutil.Process(process.pid).children()
                if how == "Ctrl-C":
                    os.killpg(process.pid, signal.SIGINT)
                    assert process.stderr.read().splitlines()[-1] == "llpverify: interrupted"
                    assert process.wait() == 130
            finally:
                process.kill()
            wait_for(lambda workers=workers: all(map(has_ended, workers)))
    kept = (tmp_path / "cut" / FILE_NAME).read_text().count("\n")
    (tmp_path / "stall").unlink()

    monkeypatch.setattr("llpverify.reports.style.save", lambda *_: None)
    results = []
    for folder in (tmp_path / "cut", tmp_path / "whole"):
        assert main([*command, str(folder), "--jobs", "1"]) == 0
        tables = [pd.read_csv(folder / name) for name in ("scaling.csv", "scaling-trials.csv")]
        results.append([table.filter(regex="^(?!seconds)").to_csv() for table in tables])
        assert 0 < kept < len(tables[1]) == (folder / FILE_NAME).read_text().count("\n")
    assert results[0] == results[1]
