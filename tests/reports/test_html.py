"""The HTML report: what it says, what it must never do, and the geometry of its plots."""

import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llpverify.cli import main
from llpverify.reports.verification.as_html import render
from llpverify.reports.verification.page import plot
from llpverify.reports.verification.page.formula import typeset
from llpverify.reports.verification.page.outline import Outline, by_statement
from llpverify.reports.verification.page.scales import number
from llpverify.verification import select, verify
from llpverify.verification.results import Counterexample, Entry, Evidence, Result, Run
from llpverify.verification.settings import Settings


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
    return verify(["F8", "P3", "eta", "mean-of-a-bag", "definition-H.1"], seed=7)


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
        assert len(article.findall(".//circle")) == (result.verdict == "refuted")
        if result.counterexample:
            assert article.find(".//pre").text == result.counterexample.replay
    assert "detects" in page.text("mean-of-a-bag")
    assert re.search(r"tightness \S+ at \S+ = ", page.text("lemma-E.6-corrected"))
    assert "as printed" in page.text("lemma-E.6-printed")


def test_it_embeds_the_seed_settings_and_versions(run, page):
    settings = page.text("settings").replace(" ", "")
    for name, value in {"seed": 7, "level": "quick", **run.versions}.items():
        assert f"{name}{value}" in settings


def test_expected_refutations_are_errata_and_no_failures(page):
    assert "Every claim got its expected verdict" in page.text("top")
    assert page.root.find(".//*[@class='card unexpected']") is None
    false, gaps = page.text("errata").split("Gaps in proofs")
    assert "lemma-E.6-corrected" in page.text("erratum-lemma-E.6-printed")
    assert "lemma-E.6-printed" in false
    assert "whole-bag-printed" in gaps


def test_every_erratum_of_the_catalogue_stands_beside_a_correction():
    results = [
        Result(c.id, c.statement, c.expected, c.expected, "", "", "", c.form, c.erratum, ())
        for c in select()
    ]
    outline = Outline(Run(Settings(), {"all": results}, {}, 0))
    paired = {e.printed.id for e in outline.false_statements + outline.gaps if e.corrected}
    assert paired == {r.id for r in results if r.expected == "refuted"}


def test_an_inconclusive_claim_comes_first_with_its_reason(run):
    page = changed(run, "eta", verdict="inconclusive", reason="too little power")
    assert "1 claim did not get the expected verdict" in page.text("top")
    assert re.search("INCONCLUSIVE.*too little power", page.text("unexpected"))


def test_an_erratum_that_was_not_found_is_not_called_false(run):
    page = changed(run, "lemma-E.6-printed", verdict="holds", counterexample=None)
    assert "no counterexample was found" in page.text("unexpected")
    assert page.root.find(".//header//a[@href='#erratum-lemma-E.6-printed']") is None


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
    page = Tree(render(replace(run, settings=Settings(implementation="a\x1b\udcff.py"))))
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


def drawn(relation, *points):
    return plot.draw(Evidence("x", relation, True, points=[Entry(*p) for p in points]), None)


def corners(path):
    return [(int(x), int(y)) for x, y in re.findall(r"[ML](-?\d+) (-?\d+)", path)]


def above(figure):
    """How far each dot lies above the line, from left to right."""
    (_, left), (width, right) = corners(figure.line)
    return [left + (right - left) * x / width - y for x, y in corners(figure.dots)]


@pytest.mark.parametrize("predicted", [(1, 2, 3), (1e-9, 1e-5, 0.1), (-900, -1, 2), (2, 2, 2)])
def test_a_dot_lies_on_the_side_of_the_line_that_it_should(predicted):
    measured = [p + sign * abs(p) / 2 for p, sign in zip(predicted, (-1, 0, 1), strict=True)]
    below, on, over = above(drawn("≤", *zip(predicted, measured, (0, 0, 0), strict=True)))
    assert below < -2
    assert abs(on) < 1.5
    assert over > 2


def test_the_allowed_side_is_shaded():
    assert drawn("≤", (1, 1, 0)).allowed.endswith(f"V{plot.HEIGHT}H0z")
    assert drawn("≥", (1, 1, 0)).allowed.endswith("V0H0z")
    assert not drawn("=", (1, 1, 0)).allowed


def test_tail_probabilities_spread_out_even_beside_a_zero():
    figure = drawn("≤", (1e-9, 0, 0), *((10.0**-n, 10.0**-n / 2, 0) for n in range(1, 9)))
    assert len({x // 20 for x, _ in corners(figure.dots)}) == 9
    assert "log" in figure.y_label


def test_bars_and_residuals_are_in_standard_errors():
    figure = drawn("=", (0, 0, 0.5), (2, 1, 0.25))
    ticks = {label: y for y, label in figure.y_ticks}
    assert f" {ticks['−1']}V{ticks['1']}" in figure.bars
    assert figure.reach == 4
    assert [y for _, y in corners(figure.residuals)] == [plot.STRIP // 2, plot.STRIP]


VALUES = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0, 1, 1e-16, 1.001])


@given(st.lists(st.tuples(VALUES, VALUES, VALUES.map(abs)), min_size=1), st.sampled_from("=≤≥"))
def test_any_finite_values_fit_in_the_frame(points, relation):
    example = Counterexample({}, "", "", None, "x", relation, points[0][1], points[0][0], 0)
    figure = plot.draw(Evidence("x", relation, True, points=[Entry(*p) for p in points]), example)
    for x, y in [*corners(figure.dots), figure.ring]:
        assert 0 < x < plot.WIDTH
        assert 0 < y < plot.HEIGHT
    labels = [label for _, label in figure.y_ticks]
    assert len(set(labels)) == len(labels) > 0


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.25, "0.25"), (-1e-4, "−10⁻⁴"), (2.5e-7, "2.5·10⁻⁷"), (1e5, "10⁵")],
)
def test_numbers_are_short(value, text):
    assert number(value) == text
