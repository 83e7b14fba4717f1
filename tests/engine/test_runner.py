"""A run on other people's code, which may crash, hang, print or be interrupted."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from llpverify.claims.strategies import bag_types
from llpverify.cli import main
from llpverify.verification import Interrupted, assert_claim, at_most, claim, equal, verify

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

LEMMAS = '''"""A follow-up paper."""
from llpverify.verification import at_most
from llpverify.verification import claim
from llpverify.verification import equal
from llpverify.claims.strategies import bag_types

@claim("lemma-2.1", "Lemma 2.1", over=bag_types(), examples=50)
def false_lemma(q, k):
    """k is at most 2."""
    yield at_most("k", k, 2)

@claim("odd", "Lemma 2.2", over=bag_types())
def odd(eta, q, k):
    yield equal("η", eta(q, k), -eta(q, q - k), scale=1)
'''


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("llpverify.engine.tasks.SECONDS_PER_CALL", 0.5)


def mine(source):
    Path("mine.py").write_text(f"import ctypes, os, re, time\nimport theory\n{source}\n", "utf-8")
    return "mine.py"


@pytest.mark.parametrize(
    ("body", "finding", "jobs"),
    [
        ("os._exit(0)", "eta ended the process with exit code 0", 1),
        pytest.param("ctypes.string_at(0)", "SIGSEGV (mine.py, line 5)", 2, marks=posix),
        ("time.sleep(1000)", "eta did not return in 0.5 s", 1),
        ("re.match('(a+)+b', 'a' * 99)", "eta did not return in 0.5 s", 2),  # It holds the GIL.
    ],
)
def test_a_crash_or_hang_is_a_finding_and_spares_the_others(body, finding, jobs, impatient):
    source = mine(f"kappa1 = theory.kappa1\ndef eta(q, k):\n    {body}")
    before = set(psutil.Process().children())
    eta, kappa1 = verify(["eta", "kappa1"], implementation=source, jobs=jobs).results
    assert (eta.verdict, eta.counterexample.function, kappa1.verdict) == ("refuted", "eta", "holds")
    assert finding in eta.counterexample.finding
    assert eta.counterexample.parameters
    assert set(psutil.Process().children()) <= before


def test_a_function_that_hung_is_not_waited_for_again_on_any_number_of_workers(impatient):
    source = mine("def eta(q, k):\n    time.sleep(1000)")
    one, two = (verify(["eta", "mean-of-a-bag"], implementation=source, jobs=n) for n in (1, 2))
    assert one == two
    first, second = one.results
    assert (first.verdict, second.finished) == ("refuted", False)
    assert second.reason == f"Not run: eta hung in {first.id}."


def test_a_hang_at_an_extreme_is_told_from_a_wrong_answer(impatient):
    source = mine(
        "import numpy as np\ndef kappa1(q, k, ell):\n"
        "    time.sleep(1000 * bool(np.max(np.abs(ell)) > 2))\n    return theory.kappa1(q, k, ell)"
    )
    (result,) = verify("kappa1", implementation=source).results
    assert result.verdict == "refuted"
    assert result.only_at.startswith("|ℓ| = ")


@pytest.mark.parametrize("option", ["--implementation", "--claims"])
def test_a_module_that_ends_the_process_on_import_is_a_finding(option):
    assert main(["verify", option, mine("os._exit(0)"), "--json", "o.json", "--html", "o"]) == 1
    finding = json.loads(Path("o.json").read_text())["claims"][0]["counterexample"]["finding"]
    assert finding == "importing mine.py ended the process with exit code 0"


def test_the_ordinary_range_of_every_claim_runs_first_and_ctrl_c_keeps_it():
    def press_ctrl_c(done, total):
        if done == total / 2:
            raise KeyboardInterrupt

    source = mine("kappa1, kappa2 = theory.kappa1, theory.kappa2\nprint('chatter')")
    with pytest.raises(Interrupted) as stop:
        verify(["kappa1", "kappa2"], implementation=source, progress=press_ctrl_c)
    run = stop.value.run
    assert (run.passed, run.interrupted) == (False, True)
    for result in run.results:
        assert (result.verdict, result.finished) == ("holds", False)
        assert max(map(abs, result.tried["ell"])) <= 2


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", 9)])
def test_no_worker_outlives_a_run_that_is_stopped(number):
    source = mine(
        "import subprocess\neta = theory.eta\ndef kappa1(q, k, ell):\n"
        "    child = subprocess.Popen(['sleep', '100'])\n"
        "    os.write(2, b'%d %d\\n' % (os.getpid(), child.pid))\n    re.match('(a+)+b', 'a' * 99)"
    )
    command = [sys.executable, "-m", "llpverify", "verify", "eta", "kappa1", "--jobs", "1"]
    with subprocess.Popen(
        [*command, "--implementation", source, "--json", "o.json"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        line = next(line for line in parent.stderr if line[:1].isdigit())
        started = [psutil.Process(int(pid)) for pid in line.split()]
        parent.send_signal(number)
        parent.stderr.read()  # It ends when the last process that shares it has ended.
    time.sleep(0.2)
    assert not [p for p in started if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    if number != signal.SIGKILL:
        report = json.loads(Path("o.json").read_text())
        assert (parent.returncode, report["interrupted"], report["passed"]) == (130, True, False)
        assert [claim["verdict"] for claim in report["claims"]] == ["holds", "inconclusive"]


def test_their_code_may_change_folder_and_keep_a_file_open():
    source = mine(
        "log = open('log.txt', 'w')\nos.chdir('..')\nkappa1 = theory.kappa1\n"
        "def eta(q, k):\n    log.write('.')\n    return theory.eta(q, k)"
    )
    assert verify(["eta", "kappa1"], implementation=source).passed
    assert Path("log.txt").read_text()


def test_there_are_no_more_workers_than_claims_or_cores(monkeypatch):
    source = mine("open(f'{os.getpid()}.pid', 'w').close()\nfrom theory import eta, kappa1, kappa2")
    verify(["eta", "lemma-D.3"], implementation=source, jobs=64)
    assert len(list(Path().glob("*.pid"))) == 1
    monkeypatch.setattr("llpverify.engine.runner.cpu_count", lambda: 1)
    verify(["eta", "kappa1", "kappa2"], implementation=source, jobs=64)
    assert len(list(Path().glob("*.pid"))) == 2


def test_a_file_of_claims_gets_the_reports_and_a_replay_and_may_reuse_our_ids(capsys):
    Path("my lemmas.py").write_text(LEMMAS, "utf-8")
    reports = ["--json", "o.json", "--junit", "o.xml", "--html", "o.html"]
    assert main(["verify", "--claims", "my lemmas.py", "--jobs", "1", *reports]) == 1
    false, true = json.loads(Path("o.json").read_text())["claims"]
    assert (false["title"], false["topic"]) == ("k is at most 2.", "A follow-up paper")
    assert (false["verdict"], true["verdict"]) == ("refuted", "holds")
    capsys.readouterr()
    assert main(shlex.split(false["counterexample"]["replay"])[1:]) == 1
    assert false["counterexample"]["finding"] in capsys.readouterr().out


def test_a_check_that_ends_the_process_decides_nothing():
    Path("lemmas.py").write_text(
        LEMMAS.replace('yield at_most("k", k, 2)', "import os; os._exit(0)"), "utf-8"
    )
    (result,) = verify("lemma-2.1", claims="lemmas.py").results
    assert result.verdict == "inconclusive"
    assert "the check ended the process with exit code 0" in result.reason


def limit():
    return 2


@claim("small-k", "Lemma 1", over=bag_types(4) | bag_types(9), examples=50)
def small_k(q, k):
    yield at_most("k", k, limit())


def test_claims_given_as_objects_run_beside_ours_on_any_number_of_workers():
    serial = verify([small_k, "eta"])
    assert [result.verdict for result in serial.results] == ["holds", "refuted"]
    assert verify([small_k, "eta"], jobs=2) == serial
    assert "--claims" in serial.results[1].counterexample.replay


def test_a_claim_that_is_in_no_file_is_replayed_from_python():
    @claim("local", "Lemma 1", over=bag_types(), examples=50)
    def local(q, k):
        yield at_most("k", k, 2)

    example = verify([local], seed=3).results[0].counterexample
    again = eval(example.replay, {"verify": verify, "local": local})
    assert again.results[0].counterexample == example


def test_an_assertion_on_a_users_code_survives_its_exit():
    uses_eta = claim("toy", "Toy")(lambda eta: [equal("η", eta(2, 1), 0)])
    with pytest.raises(AssertionError, match="eta ended the process"):
        assert_claim(uses_eta, implementation=mine("def eta(q, k):\n    os._exit(0)"))


def test_a_claim_that_cannot_reach_a_worker_says_so():
    numbers = (n for n in range(9))
    held = claim("toy", "Toy")(lambda eta: [equal("x", next(numbers), 0)])
    with pytest.raises(ValueError, match="cannot be sent to a worker"):
        verify([held], implementation=mine("eta = theory.eta"))
