"""The catalogue in the terminal."""

import inspect
from itertools import groupby

from rich.markdown import Markdown
from rich.padding import Padding
from rich.text import Text

from llpverify.engine.declaration import Claim
from llpverify.engine.suite import CONSEQUENCES, Shelf, Suite
from llpverify.reports.sheets import Sheet, console, print_table
from llpverify.reports.verification.terminal import STYLES
from llpverify.reports.verification.words import FORMS


def show_catalogue(topics: Shelf) -> None:
    """Print a line for each claim, under its question and its topic."""
    out = console()
    widest = max(len(claim.id) for claims in topics.values() for claim in claims)
    for question, group in groupby(topics, lambda topic: topic.question):
        out.print(question.upper(), "", style="bold", sep="\n")
        for topic in group:
            rows = [
                (
                    Text(claim.id.ljust(widest)),
                    Text.assemble((claim.expected, STYLES[claim.expected]), f"\n{claim.form:13}"),
                    Text.assemble((f"{claim.statement}. ", "bold"), claim.title),
                )
                for claim in topics[topic]
            ]
            print_table(Sheet(topic.title, (), rows, "<<<"), out, wrap=True)
            out.print()
    out.print("The second column has the expected verdict, and the form that it is about.")
    out.print("`llpverify claims ID` explains a claim.")


def explain(suite: Suite, claims: list[Claim]) -> None:
    """Print what each claim says, and the source of its check."""
    out = console()
    for claim in claims:
        out.print(f"{claim.id}: {claim.statement}", style="bold underline")
        out.print(claim.text, "", sep="\n")
        erratum = suite.erratum_of(claim.erratum, claim.id)
        filed = f', under "{CONSEQUENCES[erratum.consequence]}"' if erratum else ""
        facts = {
            "Formula": claim.formula,
            "Form": FORMS[claim.form] if claim.expected != "skipped" else "",
            "Expected": claim.expected,
            "Level": "full only" if claim.level == "full" else "",
            "Erratum": claim.erratum + filed,
            "Exercises": ", ".join(claim.uses),
        }
        rows = [(Text(name, "bold"), Text(fact)) for name, fact in facts.items() if fact]
        print_table(Sheet("", (), rows, "<<"), out, wrap=True)
        for function in filter(None, [claim.proof, claim.check]):
            out.print(Padding(Text(inspect.getsource(function), "dim"), (1, 0, 0, 2)))
    for erratum in filter(None, dict.fromkeys(suite.erratum_of(c.erratum, c.id) for c in claims)):
        out.print(f"{erratum.id}. {erratum.place}: {erratum.summary}", style="bold underline")
        out.print(Markdown(erratum.derivation), "")
