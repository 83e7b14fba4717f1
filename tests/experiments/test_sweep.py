import importlib
import json
import sys
import time
from pathlib import Path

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
    assert len({result.scores["error"] for result in serial}) == len(wanted)


@pytest.mark.parametrize("jobs", [1, 2])
def test_blas_has_one_thread_in_a_trial(trials, jobs):
    def threads(*_):
        raise RuntimeError(
            max(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas")
        )

    before = threadpool_info()
    results = Runner(jobs=jobs).run(trials(threads)).values()
    assert {result.failure for result in results} == {"RuntimeError: 1"}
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


def edit_record(**change):
    return lambda line: json.dumps(json.loads(line) | change)


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line[:-9],
        lambda line: line.replace('"error": 0.', '"error": 0.1'),
        lambda line: "[" * 10**5,
        lambda line: "null",
        edit_record(scores={"error": "high"}),
        edit_record(scores=[]),
        edit_record(seconds=-1),
        edit_record(format=store.FORMAT + 1),
        edit_record(code="another"),
    ],
)
def test_a_damaged_line_costs_its_own_trial(tmp_path, own_learner, trials, scores, calls, damage):
    runner, wanted = Runner(tmp_path), trials(own_learner(COUNTED))
    first, path = scores(runner.run(wanted)), tmp_path / store.FILE_NAME
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, damage(last)]))
    assert scores(runner.run(wanted)) == scores(runner.run(wanted)) == first
    assert calls() == 7


def test_installing_a_package_ends_the_use_of_kept_trials(
    tmp_path, own_learner, trials, calls, monkeypatch
):
    wanted, site = trials(own_learner(COUNTED)), tmp_path / "site-packages"
    record = site / "any-1.0.dist-info" / "RECORD"
    record.parent.mkdir(parents=True)
    monkeypatch.syspath_prepend(site)
    for content in ("any.py,sha256=a,1", "any.py,sha256=b,1"):
        record.write_text(content)
        Runner(tmp_path).run(wanted)
    assert calls() == 12


def test_an_edited_learner_runs_again(tmp_path, own_learner, trials, calls):
    Runner(tmp_path).run(trials(own_learner(COUNTED)))
    Runner(tmp_path).run(trials(own_learner(COUNTED + "\nbags = bags[:30]")))
    assert calls() == 12


@pytest.fixture
def helpers(tmp_path, monkeypatch):
    """A module ``near`` that imports ``far``. Both are forgotten after the test."""
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "near.py").write_text("from far import bags_used")
    (tmp_path / "far.py").write_text("bags_used = 60")
    time.sleep(0.05)  # File times are coarser than the clock.
    yield
    for name in ("near", "far"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_edit_to_anything_that_a_learner_imports_takes_effect(
    tmp_path, own_learner, trials, scores, calls, helpers, jobs
):
    learner = own_learner(COUNTED + '\nbags = bags[: __import__("ne" + "ar").bags_used]')
    runner = Runner(tmp_path, jobs)
    before = scores(runner.run(trials(learner)))
    (tmp_path / "unused.py").write_text("x = 1")
    assert scores(runner.run(trials(learner))) == before
    assert calls() == 6
    (tmp_path / "far.py").write_text("bags_used = 30  # Fewer.")
    after = scores(runner.run(trials(learner)))
    assert after == scores(SERIAL.run(trials(own_learner("bags = bags[:30]", "plain")))) != before


def test_trials_of_a_module_that_is_loaded_in_an_old_form_are_not_used_again(
    tmp_path, own_learner, trials, calls, helpers
):
    learner = own_learner(COUNTED + "\nimport near")
    importlib.import_module("near")
    (tmp_path / "far.py").write_text("bags_used = 30  # Fewer.")
    for _ in range(2):
        with pytest.warns(UserWarning, match="may have changed since it was imported"):
            Runner(tmp_path).run(trials(learner))
    assert calls() == 12


def test_the_digest_of_the_project_follows_its_learners(monkeypatch):
    read, digest = Path.read_bytes, fingerprint.own_code.__wrapped__
    original = digest()

    def edited(name):
        monkeypatch.setattr(Path, "read_bytes", lambda f: read(f) + b"#" * (f.name == name))
        return digest()

    assert original == edited("progress.py") != edited("algorithm1.py")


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
    failures = [result.failure for result in Runner(tmp_path).run(wanted).values()]
    assert failures == ["AssertionError: broken"] * 6 + [""] * 6
    (tmp_path / "mended").touch()
    assert not any(result.failure for result in Runner(tmp_path).run(wanted).values())


def test_a_worker_that_dies_is_reported(own_learner, trials):
    with pytest.raises(ChildProcessError, match="worker process died"):
        Runner(jobs=2).run(trials(own_learner("os._exit(1)")))
