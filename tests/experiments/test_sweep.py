import json
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info

from llpverify.experiments import fingerprint, store
from llpverify.experiments.learners import find_learner
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.experiments.trials import Job


def reused(runner, wanted):
    with runner.start() as sweep:
        sweep.run(wanted)
    return sweep.reused


def test_results_depend_on_neither_workers_nor_order(trials, scores):
    wanted = trials("algorithm4-printed", "random")
    serial = scores(SERIAL.run(wanted))
    assert scores(Runner(jobs=2).run(wanted)) == serial
    assert scores(SERIAL.run(wanted[::-1]))[::-1] == serial
    assert len({result.scores["error"] for result in serial}) == len(wanted)


@pytest.mark.parametrize("timeout", [None, 600])
def test_blas_has_one_thread_in_a_trial(trials, timeout):
    def threads(*_):
        raise RuntimeError(
            max(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas")
        )

    before = threadpool_info()
    results = Runner(timeout=timeout).run(trials(threads)).values()
    assert {result.failure for result in results} == {"RuntimeError: 1"}
    assert threadpool_info() == before


def test_progress_rises_to_its_total(trials):
    seen = []
    Runner(progress=lambda done, total: seen.append(done / total)).run(trials("algorithm4"))
    assert seen == pytest.approx([done / 6 for done in range(7)])


def test_only_new_trials_run_and_the_others_are_counted(tmp_path, trials, caplog):
    runner = Runner(tmp_path)
    first = list(runner.run(trials("A=algorithm4")).values())
    assert not caplog.text
    assert list(runner.run(trials("A=algorithm4", repeats=8)).values())[:6] == first
    assert "Reused 6 of 8 trials" in caplog.text
    assert reused(runner, trials("A=algorithm4", seed=1) + trials("A=random")) == 0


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
def test_a_damaged_line_costs_its_own_trial(tmp_path, trials, scores, damage):
    runner, wanted = Runner(tmp_path), trials("algorithm4")
    first, path = scores(runner.run(wanted)), tmp_path / store.FILE_NAME
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, damage(last)]))
    assert [reused(runner, wanted), reused(runner, wanted)] == [5, 6]
    assert scores(runner.run(wanted)) == first


def test_a_change_to_any_code_of_a_learner_ends_the_use_of_its_trials(
    tmp_path, own_learner, trials, scores, monkeypatch
):
    record = tmp_path / "site-packages" / "any-1.0.dist-info" / "RECORD"
    record.parent.mkdir(parents=True)
    record.write_text("any.py,sha256=a,1")
    monkeypatch.syspath_prepend(record.parents[1])
    (tmp_path / "near.py").write_text("from far import bags_used")
    (tmp_path / "far.py").write_text("bags_used = 60")
    runner = Runner(tmp_path)
    wanted = trials(own_learner('bags = bags[: __import__("ne" + "ar").bags_used]'))
    before = scores(runner.run(wanted))
    (tmp_path / "unused.py").write_text("x = 1")
    assert reused(runner, wanted) == 6

    (tmp_path / "far.py").write_text("bags_used = 30")
    assert scores(runner.run(wanted)) != before
    assert store.Store(tmp_path).get(wanted[0])
    record.write_text("any.py,sha256=b,1")
    assert not store.Store(tmp_path).get(wanted[0])

    assert find_learner(own_learner("k = 2")).code != wanted[0].learner.code
    with pytest.raises(ValueError, match="differs between the start of the sweep and a worker"):
        wanted[0].learner.load()


def test_trials_during_which_a_module_changes_are_not_kept(tmp_path, own_learner, trials, caplog):
    (tmp_path / "near.py").write_text("x = 1")
    learner = own_learner('import near\n(HERE / "near.py").write_text("x = 2")')
    Runner(tmp_path).run(wanted := trials(learner, repeats=1))
    assert "near.py changed during the run" in caplog.text
    assert not store.Store(tmp_path).get(wanted[0])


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


def test_a_worker_with_another_version_stops_the_sweep(trials):
    with pytest.raises(ValueError, match="another version"):
        Job(code="another").run(trials("algorithm4"), {})


BREAKS = """
if (HERE / "crash").exists():
    (HERE / "crash").unlink()
    os._exit(7)
if (HERE / "hang").exists():
    (HERE / "hang").unlink()
    time.sleep(600)
if (HERE / "raise").exists():
    (HERE / "raise").unlink()
    raise KeyError(3)
"""


def test_a_trial_that_crashes_hangs_or_raises_fails_alone_and_is_not_kept(
    tmp_path, own_learner, trials
):
    for name in ("crash", "hang", "raise"):
        (tmp_path / name).touch()
    wanted = trials("algorithm4", own_learner(BREAKS), "random", repeats=4)
    results = Runner(tmp_path, timeout=2).run(wanted)
    assert {(t.learner, r.failure) for t, r in results.items() if r.failure} == {
        (wanted[4].learner, "your learner ended the process with exit code 7"),
        (wanted[4].learner, "your learner did not return in 2 s; --timeout sets that limit"),
        (wanted[4].learner, "KeyError: 3"),
    }
    kept = store.Store(tmp_path)
    assert sum(bool(kept.get(trial)) for trial in wanted) == 9


def test_an_import_that_crashes_is_the_users_error(tmp_path):
    (folder := tmp_path / "rate=0.1").mkdir()
    (folder / "mine.py").write_text("import os\nos._exit(7)")
    with pytest.raises(ValueError, match=r"rate=0.1.mine.py: the import ended the process"):
        find_learner(f"C=1={folder}/mine.py:learn")


def test_the_best_times_are_kept_and_a_first_fit_is_not_one(trials, monkeypatch):
    now, fits, yards = [0.0], iter([1, 6, 4, 5]), iter([3, 1, 2])

    def taking(seconds):
        now[0] += seconds
        return seconds

    monkeypatch.setattr("llpverify.experiments.trials.clock", lambda: now[0])
    monkeypatch.setattr("llpverify.experiments.trials.yardstick", lambda: taking(next(yards)))
    monkeypatch.setattr("llpverify.experiments.cells.clock", lambda: now[0])

    def compiles(bags, k, rng):
        taking(next(fits))
        return bags[0, 0]

    (result,) = SERIAL.run(trials(compiles, repeats=1), timed=10).values()
    assert (result.seconds, result.scores["yardstick"]) == (4, 1)
