"""Every public class and function explains its arguments and shows an example.

Public are the names that a package or module lists in ``__all__`` and the manual imports from, and
every name that the manual imports. pytest runs the examples as doctests.
"""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("llpverify", "theory")


def imports_of_the_manual():
    """Each module that a code block imports, and the names that it takes from there."""
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            for node in ast.walk(ast.parse(block)):
                if isinstance(node, ast.ImportFrom):
                    yield node.module, [alias.name for alias in node.names]
                elif isinstance(node, ast.Import):
                    yield from ((alias.name, []) for alias in node.names)


def public_objects():
    waiting = [each for each in imports_of_the_manual() if each[0].split(".")[0] in PACKAGES]
    found, seen = {}, set()
    while waiting:
        place, names = waiting.pop()
        module = import_module(place)
        if place not in seen:
            seen.add(place)
            names = [*names, *getattr(module, "__all__", [])]
        for name in names:
            thing = getattr(module, name, None)
            thing = import_module(f"{place}.{name}") if thing is None else thing
            if inspect.ismodule(thing):
                waiting.append((thing.__name__, []))
            elif inspect.isclass(thing) or inspect.isfunction(thing):
                found[f"{thing.__module__}.{thing.__name__}"] = thing
    return {name: found[name] for name in sorted(found) if name.startswith(PACKAGES)}


PUBLIC = public_objects()


def sections(thing):
    parts = re.split(
        r"^([A-Z][A-Za-z ]+)\n-{3,}\n", inspect.cleandoc(thing.__doc__ or ""), flags=re.M
    )
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_search_finds_names_of_each_kind():
    expected = {"eta", "LLPClassifier", "learn_general", "Problem", "BagKFold", "verify"}
    assert expected <= {name.rpartition(".")[2] for name in PUBLIC}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_its_sections_and_an_example(name):
    thing, missing = PUBLIC[name], []
    found = sections(thing)
    if ">>>" not in found.get("Examples", ""):
        missing.append("an example")
    described = "\n".join(found.get(title, "") for title in ("Parameters", "Attributes"))
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"^[^\s:][^:\n]*", described, re.M))))
    if inspect.isfunction(thing):
        returns = inspect.signature(thing).return_annotation not in (None, "None")
        if returns and not {"Returns", "Yields"} & found.keys():
            missing.append("what it returns")
    if inspect.isfunction(thing) or not issubclass(thing, BaseException):
        parameters = inspect.signature(thing).parameters
        missing += [each for each in parameters if each not in listed and each[0] != "_"]
    assert not missing, f"{name} does not describe: {', '.join(missing)}"
