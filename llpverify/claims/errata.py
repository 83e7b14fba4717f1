"""The faults found in the paper, read from ``errata.md``, which is their one source."""

import re
from functools import cache
from importlib.resources import files

from llpverify.engine.suite import CONSEQUENCES, Erratum

ENTRY = re.compile(r"^### (\w+)\. (.+?): (.+?)$(.*?)^Claims:(.*?)(?=^#|\Z)", re.M | re.S)


@cache
def read_errata() -> tuple[Erratum, ...]:
    """Each entry stands under the heading of its consequence, and ends by naming its claims."""
    page = files("llpverify.claims").joinpath("errata.md").read_text("utf-8")
    parts = dict(re.findall(r"^## (.+?)$(.*?)(?=^## |\Z)", page, re.M | re.S))
    return tuple(
        Erratum(id, kind, place, summary, tuple(re.findall(r"`(.+?)`", claims)), derivation.strip())
        for kind, heading in CONSEQUENCES.items()
        for id, place, summary, derivation, claims in ENTRY.findall(parts[heading])
    )
