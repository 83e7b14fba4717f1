"""The map from the paper to the code names what exists, and every claim."""

import re
from pathlib import Path
from pkgutil import resolve_name

from llpverify.verification import select

PAGE = (Path(__file__).parents[2] / "docs" / "paper-to-code.md").read_text("utf-8")
ROWS = [line.split("|") for line in PAGE.splitlines() if line.startswith("| ")]


def test_each_function_exists():
    names = re.findall(r"`((?:theory|llpverify)\.[\w.]+)`", "".join(row[2] for row in ROWS))
    assert len(names) > 30
    assert all(resolve_name(name) for name in names)


def test_the_claims_are_those_of_the_catalogue():
    listed = select(re.findall(r"`(.+?)`", "".join(row[3] for row in ROWS)))
    assert [claim.id for claim in listed] == [claim.id for claim in select()]
