"""The catalogue in the terminal."""

import inspect

from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from llpverify.reports.verification.terminal import STYLES, console
from llpverify.verification.declaration import Claim
from llpverify.verification.results import Topic

FORMS = {
    "printed": "as printed in the paper",
    "reconstructed": "reconstructed, since its display is missing from our copy of the paper",
    "corrected": "our correction of the paper",
    "ours": "our own; not in the paper",
}


def show_catalogue(topics: dict[Topic, list[Claim]]) -> None:
    out = console()
    widest = max(len(claim.id) for claims in topics.values() for claim in claims)
    for topic, claims in topics.items():
        columns = Column(width=widest), Column(width=7), Column()
        table = Table(*columns, box=None, show_header=False, pad_edge=False)
        for claim in claims:
            about = Text.assemble((f"{claim.statement}. ", "bold"), claim.title)
            table.add_row(claim.id, Text(claim.expected, STYLES[claim.expected]), about)
        out.print(topic.title, style="bold underline")
        out.print(table, "")
    out.print("The second column is the expected verdict. `llpverify claims ID` explains a claim.")


def explain(claims: list[Claim]) -> None:
    out = console()
    for claim in claims:
        out.print(f"{claim.id}: {claim.statement}", style="bold underline")
        out.print(claim.text, "", sep="\n")
        facts = Table(box=None, show_header=False, pad_edge=False)
        for name, fact in {
            "Formula": claim.formula,
            "Form": FORMS[claim.form] if claim.check else "",
            "Expected": claim.expected,
            "Erratum": claim.erratum and f"{claim.erratum} in docs/errata.md",
            "Exercises": ", ".join(claim.uses),
        }.items():
            if fact:
                facts.add_row(Text(name, "bold"), fact)
        out.print(facts)
        if claim.check:
            out.print(Padding(Text(inspect.getsource(claim.check), "dim"), (1, 0, 0, 2)))
