"""The HTML report: what it says, and what it must never do."""

import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

from llpverify.claims.suite import PAPER
from llpverify.cli import main
from llpverify.engine.results import Result, Run, Topic
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import result_of
from llpverify.reports.verification.as_html import render
from llpverify.reports.verification.page.formula import typeset
from llpverify.reports.verification.page.outline import Outline, by_statement, pairs
from llpverify.reports.verification.page.plot import RED
from llpverify.verification import select, verify


class Tree(HTMLParser):
    """Parses a page into elements, and fails on a tag that is closed out of turn."""

    def __init__(self, page):
        super().__init__()
        self.builder = TreeBuilder()
        self.feed(page.strip())
        self.root = self.builder.close()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        if tag in ("meta", "link", "br"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        assert self.builder.end(tag).tag == tag

    def handle_data(self, data):
        self.builder.data(data)

    def text(self, id):
        return " ".join("".join(self.root.find(f".//*[@id='{id}']").itertext()).split())


@pytest.fixture(scope="module")
def run():
    return verify(["F8", "P3", "eta", "mean-of-a-bag", "definition-H.1", "lemma-D.3"], seed=7)


@pytest.fixture(scope="module")
def page(run):
    return Tree(render(run))


def changed(run, id, **fields):
    topics = {
        topic: [replace(r, **fields) if r.id == id else r for r in results]
        for topic, results in run.topics.items()
    }
    return Tree(render(replace(run, topics=topics)))


def test_the_page_needs_nothing_from_outside_and_every_link_lands(page):
    elements = list(page.root.iter())
    assert not [e for e in elements if e.tag == "script" or "src" in e.attrib]
    assert not re.search(r"url\(|@import", page.root.find(".//style").text)
    ids = [e.get("id") for e in elements if e.get("id")]
    assert len(ids) == len(set(ids))
    targets = {e.get("href") for e in elements if e.get("href")}
    assert targets <= {"data:,", *(f"#{id}" for id in ids)}


def test_each_claim_has_its_formula_plots_and_counterexample(run, page):
    for result in run.results:
        article = page.root.find(f".//article[@id='{result.id}']")
        assert result.statement in page.text(result.id)
        assert result.id in page.text("statements")
        assert (article.find(".//math") is not None) == bool(result.formula)
        assert len(article.findall(".//svg")) == len(result.evidence)
        rings = [e for e in article.iter("use") if RED in e.get("style")]
        assert len(rings) == (result.verdict == "refuted" and not result.proved)
        assert result.form in page.text(result.id)
        if result.counterexample:
            assert article.find(".//pre").text == result.counterexample.replay
    assert "detects" in page.text("mean-of-a-bag")
    assert re.search(r"tightness \S+ at \S+ = ", page.text("lemma-D.3"))
    assert "Certificate." in page.text("erratum-P3-gap")
    assert "The proof" in page.text("eta")
    assert "as printed" in page.text("lemma-E.6-printed")


def test_it_embeds_the_seed_settings_and_versions(run, page):
    settings = page.text("settings").replace(" ", "")
    for name, value in {"seed": 7, "level": "quick", **run.versions}.items():
        assert f"{name}{value}" in settings


def test_expected_refutations_are_errata_by_consequence_and_no_failures(page):
    assert "Every claim got its expected verdict" in page.text("top")
    assert page.root.find(".//*[@class='card unexpected']") is None
    assert "False" not in page.text("errata")
    assert re.search("Slips.*E.6-printed.*E.6-corrected", page.text("errata-slip"))
    assert "whole-bag-printed" in page.text("errata-gap")
    assert "The rows are independent, so the chance" in page.text("erratum-P3-gap")


def test_every_refuted_claim_of_the_catalogue_stands_beside_a_correction():
    results = [result_of(c, c.expected, c.expected) for c in select()]
    errata = Outline(Run(Settings(suite=PAPER), {Topic("", ""): results}, {}, 0)).errata
    rows = [row for found in errata.values() for claims in found.values() for row in pairs(claims)]
    paired = {printed.id for printed, *corrected in rows if corrected}
    assert paired >= {r.id for r in results if r.expected == "refuted"}


def test_an_inconclusive_claim_comes_first_with_its_reason(run):
    page = changed(run, "eta", verdict="inconclusive", reason="too little power")
    assert "1 claim did not get the expected verdict" in page.text("top")
    assert re.search("INCONCLUSIVE.*too little power", page.text("unexpected"))


def test_an_erratum_that_was_not_found_is_not_called_false(run):
    page = changed(run, "lemma-E.6-printed", verdict="holds", counterexample=None)
    assert "no counterexample was found" in page.text("unexpected")
    assert page.root.find(".//header//a[@href='#erratum-F8-slip']") is None


def test_a_users_text_stays_text_and_skipped_claims_are_only_named(tmp_path):
    module, report = tmp_path / "a&lt;b.py", tmp_path / "report.html"
    module.write_text("def eta(q, k):\n    raise KeyError('<b>`x`</b> {{ 1 }}')\n")
    names = ["eta", "lemma-D.3", "--jobs", "1"]
    assert main(["verify", *names, "--implementation", str(module), "--html", str(report)]) == 1
    page = Tree(report.read_text("utf-8"))
    assert "<b>`x`</b> {{ 1 }}" in page.text("unexpected")
    assert "a&lt;b.py" in page.text("settings")
    assert [article.get("id") for article in page.root.iter("article")] == ["eta"]
    assert "lemma-D.3" in page.text("set-aside")


def test_control_characters_are_spelled_out(run):
    page = Tree(
        render(replace(run, settings=Settings(implementation="a\x1b\udcff.py", suite=PAPER)))
    )
    assert r"a\x1b\udcff.py" in page.text("settings")


def test_the_index_follows_the_paper():
    order = ["Algorithm 2", "Section 1", "Theorem 1.3", "Lemma 4.4", "Appendix E", "Lemma E.9"]
    order += ["Lemma E.10", "Beyond the paper"]
    result = Result("x", ", ".join(sorted(order)), "holds", "holds", "", "", "", "ours", "", ())
    assert list(by_statement([result])) == order


@pytest.mark.parametrize("claim", [c for c in select() if c.formula], ids=lambda c: c.id)
def test_every_formula_of_the_catalogue_converts(claim):
    root = Tree(f"<div>{typeset(claim.formula)}</div>").root
    assert not re.search(r"[\\&$]", "".join(root.itertext()))
    assert all(len(piece) for piece in root.iter("math"))
    assert all(len(e) == 2 for e in root.iter() if e.tag in ("mfrac", "msub", "msup"))


def test_a_formula_breaks_only_outside_brackets_and_its_text_stays_text():
    formula = typeset(r"\Pr[a < b]^2 \le c,\quad \text{<i>}")
    root = Tree(f"<div>{formula}</div>").root
    pieces = [["".join(piece.itertext()) for piece in clause] for clause in root]
    assert pieces == [["Pr[a<b]2≤", "c,"], ["<i>"]]


def test_a_users_bad_latex_is_shown_as_text():
    assert typeset(r"\left( <b> a^") == r"<code>\left( &lt;b&gt; a^</code>"
