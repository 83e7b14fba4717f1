import json
import sys

import pytest
from threadpoolctl import threadpool_info

from llpverify.experiments import fingerprint, store, sweep
from llpverify.experiments.sweep import SERIAL, Runner

COUNTED = 'with (HERE / "calls").open("a") as calls: calls.write(".")'


@pytest.fixture
def calls(tmp_path):
    return lambda: len((tmp_path / "calls").read_text())


def test_results_depend_on_neither_workers_nor_order(trials, scores):
    wanted = trials("algorithm4-printed", "random")
    serial = scores(SERIAL.run(wanted))
    assert scores(Runner(jobs=2).run(wanted)) == serial
    assert scores(SERIAL.run(wanted[::-1]))[::-1] == serial
    assert len({outcome.error for outcome in serial}) == len(wanted)


@pytest.mark.parametrize("jobs", [1, 2])
def test_blas_has_one_thread_in_a_trial(trials, jobs):
    def threads(*_):
        raise RuntimeError(max(pool["num_threads"] for pool in threadpool_info()))

    before = threadpool_info()
    outcomes = Runner(jobs=jobs).run(trials(threads)).values()
    assert {outcome.failure for outcome in outcomes} == {"RuntimeError: 1"}
    assert threadpool_info() == before


def test_progress_rises_to_its_total(trials):
    seen = []
    Runner(progress=lambda done, total: seen.append(done / total)).run(trials("algorithm4"))
    assert seen == pytest.approx([done / 6 for done in range(7)])


def test_only_new_trials_run(tmp_path, own_learner, trials, calls):
    runner, learner = Runner(tmp_path), own_learner(COUNTED)
    first = list(runner.run(trials(learner)).values())
    assert list(runner.run(trials(learner, repeats=8)).values())[:6] == first
    assert calls() == 8
    runner.run(trials(learner, seed=1))
    assert calls() == 14


def test_a_line_cut_short_costs_one_trial(tmp_path, own_learner, trials, scores, calls):
    runner, wanted, path = (
        Runner(tmp_path),
        trials(own_learner(COUNTED)),
        tmp_path / store.FILE_NAME,
    )
    first = scores(runner.run(wanted))
    path.write_bytes(path.read_bytes()[:-9])
    assert scores(runner.run(wanted)) == scores(runner.run(wanted)) == first
    assert calls() == 7


@pytest.mark.parametrize("change", [{"format": store.FORMAT + 1}, {"code": "another"}])
def test_trials_of_another_format_or_code_are_not_used(
    tmp_path, own_learner, trials, calls, change
):
    runner, wanted, path = (
        Runner(tmp_path),
        trials(own_learner(COUNTED)),
        tmp_path / store.FILE_NAME,
    )
    runner.run(wanted)
    lines = path.read_text().strip().splitlines()
    path.write_text("\n".join(json.dumps(json.loads(line) | change) for line in lines))
    runner.run(wanted)
    assert calls() == 12


def test_an_edited_learner_runs_again(tmp_path, own_learner, trials, calls):
    Runner(tmp_path).run(trials(own_learner(COUNTED)))
    Runner(tmp_path).run(trials(own_learner(COUNTED + "\nbags = bags[:30]")))
    assert calls() == 12


def test_the_digest_follows_what_a_learner_imports(tmp_path, own_learner, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source = own_learner("from near import x").removesuffix(":learn")
    (tmp_path / "near.py").write_text("import far\nx = 1")

    def digest(name, text):
        (tmp_path / name).write_text(text)
        sys.path_importer_cache.clear()
        fingerprint._read.cache_clear()  # As a new process would.
        return fingerprint.user_code(source)

    assert digest("far.py", "y = 1") == digest("unused.py", "z = 1") != digest("far.py", "y = 2")


def test_the_digest_of_the_project_follows_its_learners(monkeypatch):
    read, digest = fingerprint._read, fingerprint.own_code.__wrapped__

    def edited(name):
        monkeypatch.setattr(fingerprint, "_read", lambda f: read(f) + b"#" * (f.name == name))
        return digest()

    assert digest() == edited("progress.py") != edited("moments.py")


def test_a_learner_in_memory_is_never_kept(tmp_path, trials):
    Runner(tmp_path).run(trials(lambda bags, k, rng: bags[0, 0]))
    assert not (tmp_path / store.FILE_NAME).read_text()


def test_code_that_changes_after_the_start_stops_the_sweep(own_learner, trials, monkeypatch):
    wanted = trials(own_learner())
    own_learner("k = 2")
    with pytest.raises(ValueError, match="differs between the start of the sweep and a worker"):
        SERIAL.run(wanted)
    monkeypatch.setattr(sweep, "own_code", lambda: "another")
    with pytest.raises(ValueError, match="another version"):
        SERIAL.run(trials("algorithm4"))


def test_a_failed_trial_is_reported_and_tried_again(tmp_path, own_learner, trials):
    wanted = trials(own_learner('assert (HERE / "mended").exists(), "broken"'), "algorithm4")
    failures = [outcome.failure for outcome in Runner(tmp_path).run(wanted).values()]
    assert failures == ["AssertionError: broken"] * 6 + [""] * 6
    (tmp_path / "mended").touch()
    assert not any(outcome.failure for outcome in Runner(tmp_path).run(wanted).values())


def test_a_worker_that_dies_is_reported(own_learner, trials):
    with pytest.raises(ChildProcessError, match="worker process died"):
        Runner(jobs=2).run(trials(own_learner("os._exit(1)")))
