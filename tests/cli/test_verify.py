"""``llpverify verify`` and ``claims``, as a user runs them."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from llpverify.claims.suite import PAPER
from llpverify.cli import main
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import run_claim
from llpverify.verification import select


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def claims_of(source, *names):
    Path("mine.py").write_text(f"import numpy as np\nfrom llpverify import reference\n{source}\n")
    code = main(
        ["verify", *names, "--implementation", "mine.py", "--jobs", "1", "--json", "o.json"]
    )
    return code, {claim["id"]: claim for claim in json.loads(Path("o.json").read_text())["claims"]}


def test_a_run_leaves_only_the_files_that_were_asked_for():
    Path("theory.py").write_text(
        "def eta(q, k):\n    return (2 * k / q - 1) * 0.7978845608028654\n"
    )
    command = [sys.executable, "-P", "-m", "llpverify", "verify", "eta", "kappa1", "mean-of-a-bag"]
    options = ["--implementation", "theory.py", "--jobs", "2", "--junit", "out/junit.xml"]
    done = subprocess.run(command + options, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "2 held on samples, 1 skipped: all as expected" in done.stdout
    assert sorted(map(str, Path().rglob("*"))) == ["out", "out/junit.xml", "theory.py"]


def test_help_loads_no_numerical_package():
    command = [sys.executable, "-X", "importtime", "-m", "llpverify", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "verify" in done.stdout
    assert "numpy" not in done.stderr


def test_json_and_junit_tell_an_expected_refutation_from_a_failure():
    assert main(["verify", "F1", "--jobs", "1", "--json", "o.json", "--junit", "o.xml"]) == 0
    report = json.loads(Path("o.json").read_text())
    claims = {claim["id"]: claim for claim in report["claims"]}
    assert report["format"] == 1
    assert claims["lemma-H.4-printed"]["verdict"] == "refuted"
    assert claims["lemma-H.4-printed"]["counterexample"]["measured"] < 2
    assert "counterexample" not in claims["lemma-H.4-corrected"]
    suite = ElementTree.parse("o.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(claims)), "0")


def test_the_printed_command_replays_a_refutation(capsys):
    source = "def estimate_moments(b, r):\n    m = reference.estimate_moments(b, r)\n"
    code, claims = claims_of(source + "    return m[0], m[1], 1.1 * m[2]", "algorithm-1")
    example = claims["algorithm-1"]["counterexample"]
    assert code == 1
    assert example["replay"] in capsys.readouterr().out
    assert main(shlex.split(example["replay"])[1:]) == 1
    assert example["finding"] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("raise KeyError('oops')", "raised KeyError: 'oops' (mine.py, line 4)"),
        ("raise SystemExit(0)", "raised SystemExit"),
        ("return np.ones(1)", "wrong shape: (1,), not ("),
        ("return None", "not real numbers"),
        ("return np.array([1j, 0])", "not real numbers"),
        ("return np.nan * bags[0, 0]", "NaN"),
        ("return 5 * np.eye(bags.shape[2])[0]", "length 5, not a unit normal"),
        ("bags -= 1; return np.array([1, 0])", "mutated its input"),
    ],
)
def test_a_broken_function_is_a_finding_about_it(body, finding, no_shrinking):
    Path("mine.py").write_text(f"import numpy as np\n\ndef learn_mean(bags, k, rng):\n    {body}\n")
    example = run_claim(
        *select("algorithm-3-accuracy"), Settings(implementation="mine.py", suite=PAPER)
    ).counterexample
    assert example.function == "learn_mean"
    assert finding in example.finding


def test_a_users_text_stays_text(capsys):
    Path("m.py").write_text("def eta(q, k):\n    raise ValueError('[/red]<b>\\x1b[2J\\x00')\n")
    assert main(["verify", "eta", "--implementation", "m.py", "--junit", "o.xml"]) == 1
    assert r"[/red]<b>\x1b[2J\x00" in capsys.readouterr().out
    assert r"[/red]<b>\x1b[2J\x00" in ElementTree.parse("o.xml").find(".//failure").text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "no claim is named 'nonsense'"),
        (["--implementation", "absent.py"], "no such file"),
        (["--implementation", "absent"], "ModuleNotFoundError"),
        (["--implementation", "broken.py"], "SyntaxError"),
        (["--implementation", "json"], "none of the known functions"),
        (["kappa1", "--implementation", "llpverify.reference"], "none of the chosen claims"),
        (["--replay", "{}"], "the id of one claim"),
        (["kappa1", "--replay", '{"p": 1}'], "does not fit kappa1"),
        (["--json", "."], "it is a directory"),
        (["--json", "broken.py/o.json"], "not a writable folder"),
        (["--json", "o", "--junit", "o"], "another output"),
        (["--implementation", "broken.py", "--json", "broken.py"], "also an input"),
        (["--implementation", "broken", "--json", "broken.py"], "is a Python module"),
        (["--implementation", "other.py", "--html", "broken.py"], "is a Python module"),
        (["--claims", "json"], "has no claim"),
        (["eta", "--replay", "[1]"], "must be a JSON object"),
    ],
)
def test_a_usage_error_exits_2_and_names_its_cause(arguments, cause, capsys):
    Path("broken.py").write_text("def (")
    assert main(["verify", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_claims_lists_everything_and_explains_one(capsys):
    assert main(["claims"]) == 0
    listed = capsys.readouterr().out
    assert all(claim.id in listed for claim in select())
    assert main(["claims", "Lemma B.4"]) == 0
    assert "reconstructed" in capsys.readouterr().out


def test_a_report_on_standard_output_is_alone_there_and_keeps_what_came_before():
    if not Path("/dev/stdout").exists():
        pytest.skip("needs /dev/stdout")
    Path("all.txt").write_text("old\n")
    command = [sys.executable, "-m", "llpverify", "verify", "eta", "--json", "/dev/stdout"]
    with Path("all.txt").open("a") as stream:
        done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, check=True)
    assert json.loads(Path("all.txt").read_text().removeprefix("old\n"))["passed"]
    assert b"all as expected" in done.stderr
