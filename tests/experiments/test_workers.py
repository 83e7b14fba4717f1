"""A real cluster of two worker processes, on the loopback address."""

import socket

import pytest

from llpverify.experiments.sweep import SERIAL, Runner

distributed = pytest.importorskip("distributed")

DIES_ONCE = """
try:
    (HERE / "doomed").rename(HERE / "died")
    os.kill(os.getpid(), 9)
except FileNotFoundError:
    pass
"""


def test_a_cluster_gives_the_serial_results_even_if_a_worker_is_lost(
    tmp_path, own_learner, trials, scores
):
    wanted = trials(own_learner(DIES_ONCE), "algorithm4-printed", "random", repeats=20)
    serial = scores(SERIAL.run(wanted))
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=2,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path,
    ) as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        assert scores(runner.run(wanted)) == serial
        workers = set(cluster.scheduler.workers)
        (tmp_path / "doomed").touch()
        assert scores(runner.run(wanted)) == serial
        assert (tmp_path / "died").exists()
        assert len(workers - set(cluster.scheduler.workers)) == 1


def test_an_address_without_a_scheduler_is_an_error(trials):
    import dask

    with socket.socket() as own, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        own.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        with pytest.raises(OSError, match=address):
            Runner(scheduler=address).run(trials("algorithm4"))
