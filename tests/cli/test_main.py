"""What every command shares: exit codes, and output in any encoding."""

import os
import subprocess
import sys

import pytest

from llpverify.cli import main
from llpverify.errors import InputError


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (InputError("bad"), 2, "error: bad"),
        (ValueError("bug"), 3, "ValueError: bug"),
        (MemoryError(), 2, "out of memory"),
        (KeyError("slip"), 3, "KeyError: 'slip'"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_an_exception_never_looks_like_an_answer(error, code, words, monkeypatch, capsys):
    def run(arguments):
        raise error

    monkeypatch.setattr("llpverify.cli.claims.run", run)
    assert main(["claims"]) == code
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("encoding", "arguments"),
    [("cp1252", ["verify", "F6", "--jobs", "1"]), ("ascii", ["claims"])],
)
def test_output_need_not_be_utf_8(encoding, arguments):
    done = subprocess.run(
        [sys.executable, "-m", "llpverify", *arguments],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "offset-search-printed" in done.stdout.decode(encoding)
