import subprocess
import sys

import pytest

from llpverify.workers.loading import load_module


def test_a_file_sees_its_neighbours_and_loads_afresh_when_edited(tmp_path):
    (tmp_path / "a_neighbour_of_mine.py").write_text("base = 10")
    for step in (1, 2):
        (tmp_path / "m.py").write_text(f"from a_neighbour_of_mine import base\nx = base + {step}")
        assert load_module(str(tmp_path / "m.py")).x == 10 + step


@pytest.mark.parametrize(
    "files",
    [
        {"theory.py": "", "m.py": "from theory import eta"},
        {"theory.py": "", "m.py": "def f():\n    import theory"},
        {"theory.py": "", "m.py": "import importlib\nimportlib.import_module('theory')"},
        {"theory.py": "", "between.py": "import theory as t", "m.py": "import between"},
        {"theory/__init__.py": "", "m.py": "import theory.constants"},
        {"theory/constants.py": "", "m.py": "from theory import constants"},
    ],
)
def test_a_neighbour_whose_name_is_taken_is_refused_by_name(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=r"the name 'theory' would import .* and not your"):
        load_module(str(tmp_path / "m.py"))


def test_a_file_named_theory_is_theirs_and_a_module_of_that_name_is_refused(tmp_path, monkeypatch):
    (tmp_path / "theory.py").write_text("eta = 'theirs'")
    (tmp_path / "m.py").write_text("x = 1")
    monkeypatch.chdir(tmp_path)
    assert (load_module("theory.py").eta, load_module("m.py").x) == ("theirs", 1)
    with pytest.raises(ValueError, match="Give yours another name"):
        load_module("theory")


def test_their_theory_never_supplies_our_predictions(tmp_path):
    (tmp_path / "theory.py").write_text("def eta(q, k):\n    return 0")

    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert "needs its own package 'theory'" in python("-c", "import llpverify.verification").stderr
    assert python("-m", "llpverify", "verify", "eta").returncode == 0
