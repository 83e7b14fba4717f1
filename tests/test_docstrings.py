"""The names that users call most explain their arguments and show an example.

Every other public name needs only a docstring. pytest runs the examples as doctests.
"""

import inspect
import re
from importlib import import_module
from pkgutil import resolve_name

import pytest

MOST_CALLED = [
    "llpverify:LLPClassifier",
    "llpverify.reference:estimate_moments",
    "llpverify.reference:learn_general",
    "llpverify.reference:sample_bags",
    "llpverify.verification:claim",
    "llpverify.verification:equal",
    "llpverify.verification:prove",
    "llpverify.verification:verify",
    "theory.sharp:plan",
]
PUBLIC_MODULES = [
    "llpverify",
    "llpverify.problems",
    "llpverify.reference",
    "llpverify.verification",
    "llpverify.verification.strategies",
    "theory",
]


@pytest.mark.parametrize("name", MOST_CALLED)
def test_a_much_called_name_describes_its_arguments_and_has_an_example(name):
    thing = resolve_name(name)
    parts = re.split(r"^([A-Z][A-Za-z ]+)\n-{3,}\n", inspect.getdoc(thing), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    listed = re.findall(
        r"\w+", " ".join(re.findall(r"^[^\s:][^:\n]*", sections["Parameters"], re.M))
    )
    assert set(inspect.signature(thing).parameters) <= set(listed)
    assert ">>>" in sections["Examples"]


@pytest.mark.parametrize("place", PUBLIC_MODULES)
def test_every_public_class_and_function_has_a_docstring(place):
    module = import_module(place)
    things = [getattr(module, name) for name in module.__all__]
    documented = [it for it in things if inspect.isclass(it) or inspect.isfunction(it)]
    assert documented
    assert not [it.__name__ for it in documented if not it.__doc__]
