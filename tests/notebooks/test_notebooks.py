"""The notebooks run, keep their pictures, and leave the logic to the library."""

import ast
import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
pytestmark = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda p: p.stem)


def cells(path, kind):
    return [c for c in json.loads(path.read_text("utf-8"))["cells"] if c["cell_type"] == kind]


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def pictures(cells):
    return sum("image/png" in output.get("data", {}) for output in outputs(cells))


def test_it_runs_without_a_warning_and_draws_what_is_saved(path, tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    notebook = nbclient.execute(nbformat.read(path, as_version=4), cwd=str(FOLDER), timeout=300)
    assert not [output.text for output in outputs(notebook.cells) if output.get("name") == "stderr"]
    assert pictures(notebook.cells) == pictures(cells(path, "code")) > 0


def test_it_was_saved_after_one_clean_run(path):
    code = cells(path, "code")
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    for output in outputs(code):
        text = json.dumps(output.get("text") or output["data"]["text/plain"])
        assert not re.search(r"""[\s"'(]/\w+/|site-packages|[A-Z]:\\\\""", text), text


def test_it_holds_no_logic(path):
    logic = ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.For, ast.While, ast.If
    for cell in cells(path, "code"):
        source = "".join(line for line in cell["source"] if not line.startswith("%"))
        assert not any(isinstance(node, logic) for node in ast.walk(ast.parse(source))), source


def test_its_links_resolve(path):
    prose = "".join(line for cell in cells(path, "markdown") for line in cell["source"])
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert not [target for target in targets if not (FOLDER / target).exists()]
